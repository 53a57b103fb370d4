import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Results, TraceStart } from '../../../server/src/protocol/answers';
import { job } from '../../support/job-builder';
import { commitAll } from '../../support/repository';
import { openFiles, type TestClient } from '../support/client';
import { copyJob, LOAD, salesJob } from '../support/jobs';
import { cursor, ENTRIES, REPORT, SALES, shown } from './support';

const ask = <T>(client: TestClient, method: string, params: object) =>
  client.connection.sendRequest<T>(`talendLineage/${method}`, params);

async function tree(client: TestClient, method: string, params: object): Promise<string> {
  const { title, summary, entries } = await ask<Results>(client, method, params);
  const lines = (parent: number | undefined, indent: string): string[] =>
    entries.flatMap(({ kind, label, description, location, ...entry }, at) => {
      const line = `${indent}${kind} ${label}${description ? ` (${description})` : ''} @ ${shown(client, location)}`;
      return entry.parent === parent ? [line, ...lines(at, `${indent}  `)] : [];
    });
  return [title.replace(/\(\w{7}\)/, '(commit)'), summary, ...lines(undefined, '')].join('\n');
}

test('the cursor and a partial name both say where a trace starts', async () => {
  const client = await openFiles(SALES);
  const starts = async (params: object) =>
    (await ask<TraceStart[]>(client, 'traceStarts', params)).map(({ label }) => label);
  const at = (text: string, direction = 'upstream') => starts({ at: cursor(client, LOAD, text), direction });
  expect(await at('<mapperTableEntries name="to‸tal"')).toEqual(['sales.total']);
  expect(await at('order.q‸ty')).toEqual(['orders.qty']);
  expect(await at('Var.dou‸bled', 'downstream')).toEqual(['sales.total']);
  expect(await at('Var.dou‸bled', 'upstream')).toEqual(['orders.qty']);
  expect(await at('&quot;sa‸les')).toEqual(['sales']);
  expect(await at('Process‸Type')).toEqual([]);
  expect(await starts({ query: 'curr' })).toEqual(['orders.currency']);
});

test('every entry of a trace leads to its place', async () => {
  const client = await openFiles(SALES);
  const [{ ref }] = await ask<[TraceStart]>(client, 'traceStarts', { query: 'report.csv.total' });
  expect(await tree(client, 'trace', { ...ref, direction: 'upstream' })).toMatchInlineSnapshot(`
    "Upstream of report.csv › total
    6 columns and 3 datasets, through 2 jobs.
    column total in report.csv (/out/report.csv) @ Report tFileOutputDelimited_1: <column total>
      column total in sales (identity · Report) @ Report tPostgresqlInput_1: total from sales&quot;
        column rate in rates.csv (transformation · Load) @ Load tMap_1: Var.doubled * fx.rate
        column qty in orders (transformation · Load) @ Load tMap_1: Var.doubled * fx.rate
    file rows of report.csv (/out/report.csv) @ Report tFileOutputDelimited_1
      table rows of sales (Report) @ Report tFileOutputDelimited_1
        column code in rates.csv (join · Load) @ Load tMap_1: order.currency
        column currency in orders (join · Load) @ Load tMap_1: order.currency
        column id in orders (filter · Load) @ Load tMap_1: order.id &#62; 0"
  `);
  expect(await tree(client, 'trace', { dataset: 'sales', column: 'origin', direction: 'upstream', rows: false }))
    .toMatchInlineSnapshot(`
      "Upstream of sales.origin
      No dataset, through 1 job.
      column origin in sales (shop.public.sales · postgres://db:5432) @ Load tPostgresqlOutput_1: <column origin>
        constant Load (constant · "order.id is " + context.host) @ Load tPostgresqlOutput_1: <column origin>"
    `);
});

test('a cycle ends, and a gap is shown', async () => {
  const back = job()
    .node('tFileInputDelimited_1', { FILENAME: '"/out/copy.csv"' }, 'name')
    .node('tHomeMade_1', {}, 'name')
    .node('tFileOutputDelimited_1', { FILENAME: '"/in/a.csv"' }, 'name')
    .flow('tFileInputDelimited_1', 'row1', 'tHomeMade_1')
    .flow('tHomeMade_1', 'row2', 'tFileOutputDelimited_1');
  const client = await openFiles({ [LOAD]: copyJob('"/in/a.csv"').xml(), [REPORT]: back.xml() });
  const shownTree = await tree(client, 'trace', { dataset: 'a.csv', column: 'name', direction: 'downstream' });
  expect(shownTree).toMatch(/assumed name in a\.csv .*continues at its first mention/);
  expect(shownTree).toMatch(
    /This may be incomplete \(1 gap\).*\n {2}assumed Report · tHomeMade_1 .* @ Report tHomeMade_1/,
  );
});

test('a tag is followed, and an unknown name is refused with advice', async () => {
  const configuration = 'columnTags:\n  - { dataset: orders, column: qty, tags: [secret] }\n';
  const client = await openFiles({ ...SALES, 'talend-lineage.yaml': configuration });
  expect(await ask(client, 'tags', {})).toEqual(['secret']);
  expect(await tree(client, 'trace', { tag: 'secret', direction: 'downstream' })).toMatchInlineSnapshot(`
    "Downstream of #secret
    2 columns and 2 datasets, through 2 jobs. Columns reached: 2 not masked, 0 masked, 0 influence only.
    column qty in orders (#secret · shop.public.orders · postgres://db:5432) @ Load tPostgresqlInput_1: qty
      column total in sales (not masked · transformation · Load) @ Load tMap_1: Var.doubled * fx.rate
        column total in report.csv (not masked · identity · Report) @ Report tPostgresqlInput_1: total from sales&quot;"
  `);
  await expect(ask(client, 'trace', { dataset: 'salez', direction: 'upstream' })).rejects.toMatchObject({
    code: -32803,
    message: expect.stringContaining('shop.public.sales'),
  });
});

test('changes since HEAD take in unsaved text, and name what breaks', async () => {
  const client = await openFiles(SALES);
  await expect(ask(client, 'changes', { revision: 'HEAD' })).rejects.toMatchObject({ code: -32803 });
  commitAll(client.root);
  expect(await tree(client, 'changes', { revision: 'HEAD' })).toContain('The lineage has not changed.');
  await client.type(LOAD, salesJob({ id: 'order.id + 1', origin: ENTRIES.origin }).xml());
  expect(await tree(client, 'changes', { revision: 'HEAD' })).toMatchInlineSnapshot(`
    "Changes since HEAD (commit)
    1 job changed; 1 job affected downstream; 1 breaking change.
    group Breaking changes (1) @ nowhere
      breaking total in sales is no longer written by Load, but is still read by Report @ Report tPostgresqlInput_1
    group Jobs (1) @ nowhere
      changed Load was changed @ Load: <talendfile:ProcessType xmlns:xmi=
        changed column id in sales @ Load tMap_1: order.id + 1
          removed source id in orders (identity) @ Load tMap_1: order.id + 1
          added source id in orders (transformation) @ Load tMap_1: order.id + 1
          removed expression (none) @ Load tMap_1: order.id + 1
          added expression order.id + 1 @ Load tMap_1: order.id + 1
        removed column total in sales @ Load: <talendfile:ProcessType xmlns:xmi=
    group Affected downstream (1) @ nowhere
      job Report reads sales, downstream of Load @ Report tPostgresqlInput_1"
  `);
});

test('the mapping is written for the jobs in a scope', async () => {
  const client = await openFiles({ ...SALES, 'BI/process/Broken_0.1.item': SALES[REPORT].slice(0, 600) });
  const file = path.join(client.root, 'out', 'mapping.csv');
  await expect(ask(client, 'report', { file, uris: [client.uri('nothing')] })).rejects.toThrow('no current Talend job');
  await expect(ask(client, 'report', { file: `${file}.pdf` })).rejects.toThrow('must end in .xlsx, .csv or .html');
  expect(existsSync(file)).toBe(false);
  expect(await ask(client, 'report', { file, uris: [client.uri('BI')] })).toEqual({
    jobCount: 1,
    mappingRows: 2,
    summary: '2 rows',
    unreadCount: 1,
  });
  expect(readFileSync(file, 'utf8')).toContain('/out/report.csv');
});
