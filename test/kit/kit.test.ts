import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { openWorkspace } from '../../server/src/api/open-workspace';
import { CALLS, PROJECT, studioItems } from '../../server/src/kit/items';
import { buildSidecars, type Sidecar } from '../../server/src/kit/sidecar';
import { buildEvents } from '../../server/src/openlineage/events';
import { exampleWith, run } from '../cli/run';
import { job, type JobBuilder } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';

const LOAD = 'SHOP/process/Load_0.1.item';

const copy = (values: Record<string, string> = { host: 'db', dir: '/in' }, query = '"select id from orders"') =>
  job()
    .context(values)
    .node('tMysqlInput_1', { HOST: 'context.host', DBNAME: '"shop"', PASS: 'context.pass', QUERY: query }, 'id')
    .node('tFileOutputDelimited_1', { FILENAME: 'context.dir + "/orders.csv"' }, 'id')
    .flow('tMysqlInput_1', 'row1', 'tFileOutputDelimited_1');

async function index(root: string) {
  const workspace = await openWorkspace({ roots: [root.replaceAll('\\', '/')] });
  await workspace.index();
  return workspace;
}

async function sidecarOf(builder: JobBuilder, files: Record<string, string> = {}) {
  const folder = temporaryFolder({ [LOAD]: builder.xml(), ...files });
  expect(await run(folder, ['kit', '.', '--out', 'kit'])).toMatchObject({ status: 0 });
  const text = readFileSync(path.join(folder, 'kit/sidecars/SHOP/Load.sidecar.json'), 'utf8');
  const { variants, ...sidecar } = JSON.parse(text) as Sidecar;
  const names = variants.map(({ inputs, outputs }) =>
    [...inputs, ...outputs].map(({ dataset }) => `${dataset.namespace} ${dataset.name}`),
  );
  return { ...sidecar, variants, names, text };
}

test('the items are well formed, and every reference in them leads somewhere', () => {
  const items = studioItems();
  for (const [file, text] of Object.entries(items).filter(([, text]) => text.startsWith('<?xml'))) {
    expect(XMLValidator.validate(text)).toBe(true);
    for (const [, target, id] of text.matchAll(/href="([^#]+)#([^"]*)"/g)) {
      const referred = items[path.posix.join(path.posix.dirname(file), target!)];
      expect(referred).toContain(id!.startsWith('/') ? '' : `xmi:id="${id}"`);
    }
    for (const [, id] of text.matchAll(/ (?:item|property|state|author)="([^"]+)"/g))
      expect(text).toContain(`xmi:id="${id}"`);
  }
});

test('the archive loads as a project, and is the same each time', async () => {
  const folder = exampleWith();
  for (const out of ['a', 'b']) await run(folder, ['kit', 'RETAIL_DW', '--out', out]);
  const archive = path.join(folder, 'a/openlineage-kit.zip').replaceAll('\\', '/');
  expect(readFileSync(archive)).toEqual(readFileSync(path.join(folder, 'b/openlineage-kit.zip')));

  const workspace = await index(archive);
  const group = workspace.view(`${archive}/${PROJECT}/context/OpenLineage_0.1.item`);
  const joblet = workspace.view(`${archive}/${PROJECT}/joblets/jl_OpenLineage_0.1.item`);
  expect(
    group?.kind === 'context-group' && group.group.contexts[0]!.variables.map(({ name, type }) => `${name} ${type}`),
  ).toEqual(['ol_url String', 'ol_namespace String', 'ol_api_key Password', 'ol_enabled Boolean']);
  expect(joblet).toMatchObject({
    standing: 'joblet',
    lineage: { gaps: [], links: { length: 3 }, components: { length: 6 } },
  });
  expect(workspace.textOf(`${archive}/${PROJECT}/code/routines/OpenLineageUtil_0.1.item`)).toMatch(
    /^package routines;/,
  );
  expect(workspace.problems()).toEqual([]);
});

test.each([
  ['the joblet', () => copy().node('jl_OpenLineage_1', { FAMILY: 'Joblets' })],
  [
    'the three calls',
    () =>
      copy()
        .node('tPrejob_1')
        .node('tJava_1', { CODE: CALLS.start })
        .node('tLogCatcher_1', {}, 'type origin message')
        .node('tJavaRow_1', { CODE: CALLS.error })
        .node('tPostjob_1')
        .node('tJava_2', { CODE: CALLS.end })
        .trigger('tPrejob_1', 'COMPONENT_OK', 'tJava_1')
        .flow('tLogCatcher_1', 'row2', 'tJavaRow_1')
        .trigger('tPostjob_1', 'COMPONENT_OK', 'tJava_2'),
  ],
])('a job with %s keeps its lineage, and gets no gap or problem', async (_, build) => {
  const items = Object.entries(studioItems()).filter(([file]) => !file.endsWith('talend.project'));
  const imported = Object.fromEntries(items.map(([file, text]) => [file.replace(PROJECT, 'SHOP'), text]));
  const before = await index(temporaryFolder({ [LOAD]: copy().xml() }));
  const after = await index(temporaryFolder({ [LOAD]: build().xml(), ...imported }));
  const [was, is] = [before, after].map((workspace) => buildEvents(workspace.jobs())[0]!);
  expect([is!.inputs, is!.outputs]).toEqual([was!.inputs, was!.outputs]);
  expect(after.jobs()[0]!.components.length).toBeGreaterThan(7);
  expect([after.jobs()[0]!.gaps, after.problems()]).toEqual([[], []]);
});

test('a sidecar has the exact names, then names with holes, and no secret', async () => {
  const sidecar = await sidecarOf(copy({ host: 'db', dir: '/in', 'pass:Password': 'hunter2' }));
  expect(sidecar).toMatchObject({
    formatVersion: 1,
    secretVariables: ['pass'],
    variants: [{ when: { host: 'db', dir: '/in' } }, { when: {} }],
  });
  expect(sidecar.names).toEqual([
    ['mysql://db:3306 shop.orders', 'file /in/orders.csv'],
    ['mysql://{{host:lower}}:3306 shop.orders', 'file {{dir}}/orders.csv'],
  ]);
  expect(sidecar.text).not.toContain('hunter2');
});

test('an alias holds while the value that it applies to does', async () => {
  const configuration = {
    'talend-lineage.yaml': 'namespaceAliases:\n  mysql://db:3306: mysql://shop.example.com:3306\n',
  };
  const { variants, names } = await sidecarOf(copy(), configuration);
  expect(variants[1]!.when).toEqual({ host: 'db' });
  expect(names[1]).toEqual(['mysql://shop.example.com:3306 shop.orders', 'file {{dir}}/orders.csv']);
});

test('a variable that holds a query is no hole, and one in a condition does not matter', async () => {
  const values = { host: 'db', dir: '/in', query: 'select id from orders', since: '5' };
  const { variants } = await sidecarOf(copy(values, 'context.query + " where id > " + context.since'));
  expect(variants.at(-1)!.when).toEqual({ query: 'select id from orders' });
});

const warehouse = (values: Record<string, string>, columns = 'id') =>
  job()
    .context({ host: 'dw', port: '5433', db: 'sales', schema: 'core', ...values })
    .node('tPostgresqlInput_1', { ...CONNECTION, QUERY: `"select ${columns} from orders"` }, columns)
    .node('tPostgresqlOutput_1', { ...CONNECTION, TABLE: '"orders"' }, columns)
    .flow('tPostgresqlInput_1', 'row1', 'tPostgresqlOutput_1');
const CONNECTION = { HOST: 'context.host', PORT: 'context.port', DBNAME: 'context.db', SCHEMA_DB: 'context.schema' };
const WITH_HOLES = 'postgres://{{host:lower}}:{{port}} {{db}}.{{schema}}.orders';

test.each([
  ['public', {}],
  ['main', { 'talend-lineage.yaml': 'defaultSchemas: { "postgres://*": main }' }],
])(
  'an empty port and schema take their defaults (%s), also in a table that is read and written',
  async (schema, files) => {
    const { variants, names } = await sidecarOf(warehouse({}), files);
    expect(names.at(-1)).toEqual([WITH_HOLES, WITH_HOLES]);
    expect(variants.at(-1)!.holes).toMatchObject({ '{{port}}': { blank: '5432' }, '{{schema}}': { blank: schema } });
  },
);

test("a placeholder for a host is a hole, and a database's options may differ", async () => {
  const { variants, names } = await sidecarOf(warehouse({ host: '#{node[db]}', db: 'sales?ssl=true' }));
  expect(names.at(-1)).toEqual([WITH_HOLES, WITH_HOLES]);
  const pattern = new RegExp(`^${variants.at(-1)!.holes['{{db}}']!.pattern}$`);
  const live = ['crm', 'crm?loginTimeout=5', 'crm?currentSchema=x'];
  expect(live.map((value) => pattern.exec(value)?.[1])).toEqual(['crm', 'crm', undefined]);
});

test("names with holes do not get the columns of another project's table", async () => {
  const other = { 'CRM/process/Other_0.1.item': warehouse({ db: 'crm' }, 'email').xml() };
  const { variants } = await sidecarOf(warehouse({}), other);
  expect(variants.at(-1)!.outputs[0]!.dataset.facets.schema!.fields.map(({ name }) => name)).toEqual(['id']);
});

test('a value that chooses a column does so beside holes too, in each context', async () => {
  const keep = 'globalMap.put("net", input_row.net); globalMap.put("gross", input_row.gross);';
  const chooser = job()
    .context({ dir: '/dev', mode: 'net' })
    .context({ dir: '/prod', mode: 'gross' }, 'Prod')
    .node('tFileInputDelimited_1', { FILENAME: 'context.dir + "/in.csv"' }, 'net gross')
    .node('tJavaRow_1', { CODE: `${keep} output_row.x = globalMap.get(context.mode);` }, 'x')
    .node('tFileOutputDelimited_1', { FILENAME: 'context.dir + "/out.csv"' }, 'x')
    .flow('tFileInputDelimited_1', 'row1', 'tJavaRow_1')
    .flow('tJavaRow_1', 'row2', 'tFileOutputDelimited_1');
  const { variants } = await sidecarOf(chooser);
  const sources = variants.map(({ outputs }) =>
    outputs[0]!.dataset.facets.columnLineage!.fields.x!.inputFields.map(({ field }) => field),
  );
  expect(sources).toEqual([['net'], ['net'], ['gross'], ['gross']]);
});

test('one analysis with markers serves all contexts of a plain job', async () => {
  const plain = warehouse({}).context({ host: 'live', port: '', db: 'sales', schema: 'core' }, 'Prod');
  const workspace = await index(temporaryFolder({ [LOAD]: plain.xml() }));
  const before = workspace.analysisCount;
  await buildSidecars(workspace, workspace.jobs(), () => undefined);
  // The other is the job in Prod.
  expect(workspace.analysisCount - before).toBe(2);
});

test("a writer in a loop has no count, since it keeps only the last round's", async () => {
  const looped = copy().node('tLoop_1').trigger('tLoop_1', 'ITERATE', 'tMysqlInput_1');
  const [plain, repeated] = await Promise.all([sidecarOf(copy()), sidecarOf(looped)]);
  expect([plain, repeated].map(({ variants }) => variants[0]!.outputs[0]!.writers)).toEqual([
    ['tFileOutputDelimited_1'],
    [],
  ]);
});

test("check reports a sidecar once its job's lineage has changed", async () => {
  const folder = temporaryFolder({ [LOAD]: copy().xml() });
  const check = async (...args: string[]) => (await run(folder, ['check', ...args])).stdout;
  await run(folder, ['kit', 'SHOP', '--out', 'kit']);
  cpSync(path.join(folder, 'kit/sidecars'), path.join(folder, 'deployed'), { recursive: true });
  writeFileSync(path.join(folder, LOAD), copy().node('tWarn_1').xml());
  expect(await check('.')).toBe('');

  writeFileSync(path.join(folder, LOAD), copy(undefined, '"select id from archive"').xml());
  expect(await check('.')).toMatch(
    /Load_0.1.item:2:1: warning: The sidecar .*Load.sidecar.json is older .* \[stale-sidecar\]/,
  );
  expect(await check('SHOP')).toBe('');
  expect(await check('SHOP', '--sidecars', 'deployed')).toContain('[stale-sidecar]');
});

test('jobs with one project and name each get a sidecar, and check tells them apart', async () => {
  const other = 'old/SHOP/process/Load_0.1.item';
  const folder = temporaryFolder({ [LOAD]: copy().xml(), [other]: copy(undefined, '"select id from old"').xml() });
  const { status, stderr } = await run(folder, ['kit', '.', '--out', 'kit']);
  expect([status, stderr]).toEqual([0, expect.stringContaining('Set its ol_sidecar_folder to sidecars/namesakes-1')]);
  const read = (name: string) =>
    readFileSync(path.join(folder, 'kit/sidecars', name, 'SHOP/Load.sidecar.json'), 'utf8');
  expect(read('')).toContain('shop.orders');
  expect(read('namesakes-1')).toContain('shop.old');

  const stale = async () => (await run(folder, ['check', '.'])).stdout.match(/^\S+(?=:\d+:\d+: .*stale-sidecar)/gm);
  expect(await stale()).toBeNull();
  writeFileSync(path.join(folder, other), copy(undefined, '"select id from older"').xml());
  expect(await stale()).toEqual([other]);
});

test('a child has the names that its caller passes in each context, whichever one is chosen', async () => {
  const folder = exampleWith();
  await run(folder, ['kit', '.', '--out', 'kit', '--context', 'Prod']);
  const text = readFileSync(path.join(folder, 'kit/sidecars/RETAIL_DW/LoadSales.sidecar.json'), 'utf8');
  const exact = (JSON.parse(text) as Sidecar).variants.filter(({ holes }) => Object.keys(holes).length === 0);
  expect(exact.map(({ context, outputs }) => `${context} ${outputs.at(-1)!.dataset.namespace}`)).toEqual([
    'Dev postgres://warehouse-dev.example.com:5432',
    'Prod postgres://warehouse.example.com:5432',
  ]);
});

test('turning to a context analyses only the jobs that have it', async () => {
  const parent = job()
    .context({ a: '1' })
    .context({ a: '2' }, 'Prod')
    .node('tRunJob_1', { PROCESS: 'Load', 'PROCESS:PROCESS_TYPE_CONTEXT': 'Default' });
  const child = copy().context({ host: 'other' }, 'Rare');
  const workspace = await index(temporaryFolder({ [LOAD]: child.xml(), 'SHOP/process/Top_0.1.item': parent.xml() }));
  const costOf = async (context: string) => {
    const before = workspace.analysisCount;
    await workspace.switchContext(context);
    return workspace.analysisCount - before;
  };
  expect([await costOf('Rare'), workspace.problems().map(({ code }) => code)]).toEqual([
    0,
    expect.not.arrayContaining(['context-not-found']),
  ]);
  expect(await costOf('Prod')).toBeGreaterThan(0);
});
