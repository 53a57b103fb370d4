import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadJavaParser } from '../../server/src/java/parser';
import { analyseJob, type AnalysedJob } from '../../server/src/lineage/analyse';
import { sameData } from '../../server/src/model/same-data';
import { normalisePath } from '../../server/src/workspace/files/disk';
import { workspaceWith } from '../workspace/support';
import { job, type JobBuilder, type Row } from '../support/job-builder';
import { datasets, edges, from, into, reading, through } from '../support/lineage';
import { folderOf, item } from '../workspace/support';

/** The kinds of value inside it that are not plain data. */
function impurities(root: unknown): string[] {
  const plain = [Object.prototype, Array.prototype, Map.prototype, Set.prototype];
  const found = new Set<string>();
  const values = new Set([root]);
  for (const value of values) {
    if (typeof value === 'function' || typeof value === 'symbol') found.add(typeof value);
    if (typeof value !== 'object' || value === null) continue;
    if (!plain.includes(Object.getPrototypeOf(value))) found.add(String(value.constructor?.name));
    for (const property of Object.values(Object.getOwnPropertyDescriptors(value))) {
      if (property.get) found.add('getter');
      values.add(property.value);
    }
    if (value instanceof Map || value instanceof Set) for (const entry of value.entries()) values.add(entry);
  }
  return [...found];
}

/** By job name. `copy` is applied to whatever enters or leaves an analysis, as it would be for a worker. */
async function analysed(folder: string, copy = <T>(value: T) => value) {
  await loadJavaParser();
  const results: Record<string, AnalysedJob> = {};
  const workspace = workspaceWith({ roots: [folder] }, function* (identity, jobItem, invocations, host) {
    const result = yield* analyseJob(identity, jobItem, invocations.map(copy), host);
    return (results[identity.name] = { lineage: copy(result.lineage), childCalls: copy(result.childCalls) });
  });
  await workspace.index();
  await workspace.close();
  return results;
}

async function survivesCloning(folder: string) {
  const [original, cloned] = [await analysed(folder), await analysed(folder, (value) => structuredClone(value))];
  const facts = (results: typeof original) =>
    Object.values(results).flatMap(({ lineage }) => [...datasets(lineage), ...edges(lineage)]);
  expect(impurities(original)).toEqual([]);
  expect(facts(cloned)).toEqual(facts(original));
  expect(sameData(cloned, original)).toBe(true);
  return cloned;
}

function projectOf(jobs: Record<string, JobBuilder>): string {
  const items = Object.entries(jobs).map(([name, builder]) => item(`process/${name}_0.1`, builder.xml()));
  return folderOf(Object.assign({}, ...items));
}

const calling = (values: Row) => ({
  PROCESS: 'Child',
  'PROCESS:PROCESS_TYPE_PROCESS': '_Child',
  TRANSMIT_WHOLE_CONTEXT: true,
  CONTEXTPARAMS: Object.entries(values).map(([name, value]) => ({
    PARAM_NAME_COLUMN: name,
    PARAM_VALUE_COLUMN: value,
  })),
});

test('the example survives cloning', async () => {
  const { LoadSales } = await survivesCloning(normalisePath(path.resolve('examples/RETAIL_DW')));
  expect(edges(LoadSales!.lineage).length).toBeGreaterThan(5);
});

test('two checkouts give the same lineage, with no path of the machine in it', async () => {
  const [first, second] = ['one', 'deep/er'].map((parent) => {
    const checkout = normalisePath(path.join(folderOf({}), parent, 'RETAIL_DW'));
    cpSync('examples/RETAIL_DW', checkout, { recursive: true });
    return checkout;
  });
  const lineage = await analysed(first!);
  expect(lineage.LoadSales!.lineage.job.file).toMatch(/^RETAIL_DW\/process\//);
  expect(sameData(lineage, await analysed(second!))).toBe(true);
});

test('queries, dynamic columns, gaps, problems and shared connections survive cloning', async () => {
  const server = { HOST: 'context.host', DBNAME: '"shop"' };
  const shared = { ...server, USE_SHARED_CONNECTION: true, SHARED_CONNECTION_NAME: '"main"' };
  const existing = { USE_EXISTING_CONNECTION: true, CONNECTION: 'tMysqlConnection_1' };
  const { Child, Custom, Dynamic } = await survivesCloning(
    projectOf({
      Parent: job()
        .context({ host: 'db', 'key:Password': 'x' })
        .node('tMysqlConnection_1', shared)
        .node('tMysqlRow_1', { ...existing, QUERY: '"use " + "dw"' })
        .node('tRunJob_1', calling({ table: '"t_" + context.host' }))
        .trigger('tMysqlConnection_1', 'SUBJOB_OK', 'tMysqlRow_1')
        .trigger('tMysqlRow_1', 'SUBJOB_OK', 'tRunJob_1'),
      Child: into(
        'tMysqlOutput',
        { ...existing, TABLE: 'context.table', TABLE_ACTION: 'CREATE' },
        'a',
        job().context({ table: '', host: '' }).node('tMysqlConnection_1', shared),
      ),
      Dynamic: from('tMysqlInput', { ...server, QUERY: '"select a, b + 1 c from t where d > 0"' }, 'all:Dynamic'),
      Statement: job().node('tOracleRow_1', { ...server, QUERY: '"insert into u select * from t; nonsense"' }),
      Custom: through('iOurMap', { FILENAME: '"/f"' }, 'a', 'a b'),
      Buffer: into('tBufferOutput', {}, 'a'),
      Returned: from('tRunJob', { PROCESS: 'Buffer' }, 'x'),
    }),
  );
  expect(datasets(Child!.lineage)).toContain('> mysql://db:3306 dw.t_db');
  expect(Custom!.lineage.problems[0]!.fixes).toHaveLength(3);
  expect(edges(Dynamic!.lineage)).toContain('out.c <- f(t.b)');
});

test('the rows that a caller lists reach its child through a clone', async () => {
  const { Child } = await survivesCloning(
    projectOf({
      Parent: job()
        .node('tFixedFlowInput_1', { USE_INTABLE: true, INTABLE: [{ path: '"/a"' }, { path: '"/b"' }] }, 'path')
        .node('tRunJob_1', calling({ path: 'row1.path' }))
        .flow('tFixedFlowInput_1', 'row1', 'tRunJob_1'),
      Child: from(
        'tFileInputRaw',
        { FILENAME: '(String) globalMap.get("paths.path")' },
        'x',
        reading('a').context({ path: '' }),
      )
        .map('tMap_1', { inputs: [{ name: 'row1' }], outputs: [{ name: 'paths', entries: { path: 'context.path' } }] })
        .node('tFlowToIterate_1')
        .flow('tFileInputDelimited_1', 'row1', 'tMap_1')
        .flow('tMap_1', 'paths', 'tFlowToIterate_1')
        .trigger('tFlowToIterate_1', 'ITERATE', 'tFileInputRaw_1'),
    }),
  );
  expect(datasets(Child!.lineage)).toEqual(['< file /a', '< file /b', '< file /in', '> file /out']);
});

test('a chain of 2,000 steps survives cloning, also on its way to a child', async () => {
  const CODE = `String text = input_row.a; ${'text = text.trim();'.repeat(2000)} output_row.a = text;`;
  const { Child } = await survivesCloning(
    projectOf({
      Parent: reading('a')
        .node('tJavaRow_1', { CODE }, 'a')
        .node('tRunJob_1', calling({ text: 'row2.a' }))
        .flow('tFileInputDelimited_1', 'row1', 'tJavaRow_1')
        .flow('tJavaRow_1', 'row2', 'tRunJob_1'),
      Child: from(
        'tFixedFlowInput',
        { VALUES: [{ SCHEMA_COLUMN: 'x', VALUE: 'context.text' }] },
        'x',
        job().context({ text: '' }),
      ),
    }),
  );
  expect(edges(Child!.lineage)).toEqual(['out.x <- f(in.a)']);
});
