import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import yauzl from 'yauzl';
import { version } from '../../package.json';
import { buildReport } from '../../server/src/views/report/report';
import { ReportScope } from '../../server/src/views/report/scope';
import { mapping, passing, projectOf, statement } from '../graph/support';
import { commitAll } from '../support/repository';
import { folderOf, indexed, running, type Files } from '../workspace/support';
import { exampleWith, run } from './run';

async function csvOf(folder: string, ...flags: string[]): Promise<Record<string, string>[]> {
  expect((await run(folder, ['report', '.', '--out', 'out/mapping.csv', ...flags])).status).toBe(0);
  return parse(readFileSync(path.join(folder, 'out/mapping.csv')), { bom: true, columns: true });
}

async function tablesOf(files: Files): Promise<Record<string, string[]>> {
  const { workspace, folder } = await indexed(files);
  const stamp = { commit: '', context: '', program: '', time: '' };
  const { tables } = await buildReport(new ReportScope(workspace, workspace.jobs(), [folder]), stamp);
  return Object.fromEntries(
    tables.map(({ name, rows }) => [name, rows.map((row) => row.filter((cell) => cell !== '').join(' | '))]),
  );
}

async function partsOf(file: string): Promise<Record<string, string>> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, { autoClose: false });
  const entries: yauzl.Entry[] = [];
  await new Promise((resolve) => zip.on('entry', (entry) => entries.push(entry)).on('end', resolve));
  const openEntry = promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip) as never);
  const parts = await Promise.all(
    entries.map(async (entry) => [entry.fileName, String(await buffer(await openEntry(entry)))]),
  );
  zip.close();
  return Object.fromEntries(parts);
}

test('the mapping has a row for each source of each column, stamped with the commit', async () => {
  const folder = exampleWith({ '.gitignore': 'out\n' });
  const commit = commitAll(folder);
  const rows = await csvOf(folder, '--context', 'Prod');
  expect(rows.find((row) => row['Source column'] === 'email')).toMatchInlineSnapshot(
    {
      Commit: expect.any(String),
      'Made by': expect.any(String),
    },
    `
    {
      "Commit": Any<String>,
      "Component": "tDBInput_1",
      "Context": "Prod",
      "Expression": "SHA2(c.email, 256)",
      "Job": "LoadCustomers",
      "Joins and filters": "join (inner): n.code = c.country_code; filter: c.deleted_at IS NULL",
      "Kind": "transformation, masked",
      "Load action": "insert or update by customer_id",
      "Location": "RETAIL_DW/process/warehouse/LoadCustomers_0.1.item:105",
      "Made by": Any<String>,
      "Notes": "",
      "Overrides": "",
      "Project": "RETAIL_DW",
      "Source column": "email",
      "Source dataset": "crm.customers",
      "Source system": "mysql://crm.example.com:3306",
      "Source type": "",
      "Status": "traced",
      "Tags": "",
      "Target column": "email_hash",
      "Target dataset": "analytics.dw.dim_customer",
      "Target system": "postgres://warehouse.example.com:5432",
      "Target type": "VARCHAR",
    }
  `,
  );
  expect(rows.filter((row) => row['Target column'] === 'amount_eur')).toHaveLength(3);
  expect(rows.find((row) => row['Target column'] === 'loaded_at')).toMatchObject({
    Kind: 'constant',
    'Source dataset': '',
  });
  expect(rows[0]).toMatchObject({ Commit: commit, 'Made by': `talend-lineage ${version}` });

  appendFileSync(path.join(folder, 'RETAIL_DW/process/NightlyLoad_0.1.item'), '\n');
  expect((await csvOf(folder))[0]!.Commit).toBe(`${commit}, with uncommitted changes`);
});

test('the file that a report replaces is no uncommitted change', async () => {
  const folder = exampleWith({});
  const commit = commitAll(folder);
  await csvOf(folder);
  expect((await csvOf(folder))[0]!.Commit).toBe(commit);
});

test('a formula, markup and quotes stay text in the CSV and the workbook', async () => {
  const entries = { first: '-in.x + "<b>\\"a\\";=2</b>_x0041_\u0001"', '@SUM(1)': 'in.x' };
  const xml = mapping('a', 'b', { reads: 'x', entries }).xml().replaceAll('"first"', '"=1+1"');
  const folder = folderOf(projectOf({ Load: xml }));
  const rows = await csvOf(folder);
  expect(rows.map((row) => row['Target column'])).toEqual(["'=1+1", "'@SUM(1)"]);
  expect(rows[0]!.Expression).toMatch(/^'-in\.x \+ "<b>\\"a\\";=2<\/b>/);

  await run(folder, ['report', '.', '--out', 'out/Mapping.XLSX']);
  const parts = await partsOf(path.join(folder, 'out/Mapping.XLSX'));
  const sheets = Object.entries(parts).flatMap(([name, xml]) => (/worksheets\/sheet\d+\.xml$/.test(name) ? xml : []));
  expect(sheets).toHaveLength(10);
  for (const xml of sheets) {
    expect(xml).toMatch(/<pane [^>]*state="frozen".*<\/sheetData><autoFilter ref="A1:[A-Z]+\d+"\/>/s);
    expect(xml).not.toContain('<f>');
  }
  expect(parts['xl/sharedStrings.xml']).toContain('-in.x + "&lt;b&gt;\\"a\\";=2&lt;/b&gt;_x005F_x0041_"');
  for (const xml of Object.values(parts)) expect(XMLValidator.validate(xml)).toBe(true);
});

test('the inventory has the call order, with circles, and what could not be traced', async () => {
  const tables = await tablesOf(
    projectOf({
      Alone: statement('call refresh()'),
      Main: running(['Part', 'Load', 'Part'])
        .trigger('tRunJob_1', 'SUBJOB_OK', 'tRunJob_2')
        .trigger('tRunJob_2', 'SUBJOB_ERROR', 'tRunJob_3'),
      Part: running(['Load']),
      Load: passing('a', 'b', 'id'),
      Ping: running(['Pong']),
      Pong: running(['Ping']),
    }),
  );
  expect(tables['Call order']).toMatchInlineSnapshot(`
    [
      "1 | Main",
      "1.1 | Part | Main | tRunJob_1 | Default",
      "1.1.1 | Load | Part | tRunJob_1 | Default",
      "1.2 | Load | Main | tRunJob_2 | after tRunJob_1 | Default",
      "1.3 | Part | Main | tRunJob_3 | on an error in tRunJob_2 | Default | Its own calls are under 1.1.",
      "2 | Alone",
      "3 | Ping",
      "3.1 | Pong | Ping | tRunJob_1 | Default",
      "3.1.1 | Ping | Pong | tRunJob_1 | Default | Its own calls are under 3.",
    ]
  `);
  expect(tables['Not traced']).toContainEqual(
    expect.stringMatching(
      /^Alone \| tPostgresqlRow_1 \| unknown \| procedure \| .* \| P\/process\/Alone_0\.1\.item:\d+$/,
    ),
  );
  expect(tables.Systems).toEqual(['file | file | 2 | 1 | 1 | 1 | Load']);
  expect(tables.Components![0]).toBe('tRunJob | 6 | 4 | 0 | Main, Part, Ping, Pong');
});

test('a statement that was not understood has its own row beside the columns that were', async () => {
  const tables = await tablesOf(
    projectOf({ Load: statement('insert into t (a) select a from s; update t nonsense nonsense') }),
  );
  expect(tables.Mapping).toEqual([
    expect.stringContaining('dw.public.t | a | dw.public.s | a | identity | unknown'),
    expect.stringContaining('dw.public.t | * | unknown'),
  ]);
});

test('every override that took effect is listed, without secrets', async () => {
  const load = mapping('a', 'b', {
    reads: 'x',
    entries: { y: 'Env.rate() + context.region', z: 'context.api_password + Env.token()' },
  })
    .context({ region: 'EU', api_password: '', zone: '' })
    .node('iLogger_1');
  const tables = await tablesOf({
    ...projectOf({ Load: load }),
    'talend-lineage.yaml':
      'contextValues: { region: US, api_password: hunter2, unknown: x }\ncomponents:\n  iLog*: { role: none }\n  iOther: { role: none }\n',
    'contextReplacement.txt': '[Load/Default]\nzone=west\n',
    'talendExpressionOverrides.csv':
      'job,component,expression,replacement\nLoad,,Env.rate(),2\nLoad,,Env.token(),"""hunter2"""\nLoad,,Env.never(),3\n',
  });
  expect(tables.Overrides).toMatchInlineSnapshot(`
    [
      "context value | context.region | US | Load | talend-lineage.yaml:1",
      "context value | context.api_password | ••• | Load | talend-lineage.yaml:1",
      "context value | context.zone | west | Load | contextReplacement.txt:2",
      "expression | Env.rate() | 2 | Load | talendExpressionOverrides.csv:2",
      "expression | Env.token() | "•••" | Load | talendExpressionOverrides.csv:3",
      "component description | iLog* | role: none | Load | talend-lineage.yaml",
    ]
  `);
  expect(JSON.stringify(tables)).not.toContain('hunter2');
});

test('a dataset that is given another name is an override', async () => {
  const config = 'pathMappings: { /in: "s3://lake/in" }\ndefaultSchemas: { "postgres://*": sales }\n';
  const tables = await tablesOf({ ...projectOf({ Load: passing('in/a', 'b', 'id') }), 'talend-lineage.yaml': config });
  expect(tables.Overrides).toEqual([
    'dataset name | /in/a.csv | s3://lake/in/a.csv | Load',
    'naming rule | defaultSchemas of postgres://* | sales | Load | talend-lineage.yaml',
  ]);
});

test('refuses a file of another kind, or one that cannot be written, and leaves nothing behind', async () => {
  const folder = exampleWith({ 'taken.csv/file': '' });
  const before = readdirSync(folder);
  const refusals = await Promise.all(
    ['mapping.pdf', 'taken.csv'].map((file) => run(folder, ['report', '.', '--out', file])),
  );
  expect(refusals).toMatchObject([
    { status: 2, stderr: expect.stringContaining('must end in .xlsx, .csv or .html') },
    { status: 2, stderr: expect.stringContaining('Could not write "taken.csv"') },
  ]);
  expect(readdirSync(folder)).toEqual(before);
});
