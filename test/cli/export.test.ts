import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { faultsOf } from '../../server/src/openlineage/faults';
import { schemaErrors } from '../openlineage/validate';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { EXAMPLE, exampleWith, readExport, run } from './run';

async function exported(folder: string, ...args: string[]) {
  const result = await run(folder, ['export', ...args, '--out', 'out']);
  const files = readExport(path.join(folder, 'out'));
  return { ...result, ...files, jobNames: files.completed.map((event) => event.job.name) };
}

function copyThrough(component: string, columns: string): string {
  return job()
    .node('tFileInputDelimited_1', { FILENAME: '"/in.csv"' }, columns)
    .node(component, {}, columns)
    .node('tFileOutputDelimited_1', { FILENAME: '"/out.csv"' }, columns)
    .flow('tFileInputDelimited_1', 'row1', component)
    .flow(component, 'row2', 'tFileOutputDelimited_1')
    .xml();
}

test("writes the example's events, all valid, and a summary", async () => {
  const { status, stdout, events, summary } = await exported(temporaryFolder(), EXAMPLE);
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(events).toHaveLength(10);
  expect([...events.flatMap(schemaErrors), ...events.flatMap(faultsOf)]).toEqual([]);
  expect(summary).toMatchObject({
    formatVersion: 1,
    context: null,
    counts: { jobs: 5, events: 10, datasets: 10, columns: 26, columnEdges: 28 },
    columns: { traced: 25, constant: 1, assumed: 0, unknown: 0, customComponent: 0 },
    gaps: [],
    errors: [],
  });
});

test("prints the example's lineage", async () => {
  const { status, stdout } = await run(temporaryFolder(), ['export', EXAMPLE, '--print']);
  expect(status).toBe(0);
  expect(stdout).toBe(readFileSync(path.join(__dirname, 'example-lineage.txt'), 'utf8'));
});

test("does not call a child's names those of a context whose values its caller replaced", async () => {
  const { stdout } = await run(temporaryFolder(), ['export', EXAMPLE, '--print', '--context', 'Prod']);
  expect(stdout).toContain("LoadSales (talend://retail_dw, context Dev under a caller's values)");
  expect(stdout).toContain('NightlyLoad (talend://retail_dw, context Prod)');
});

test('--context ignores case and reaches the children of the master job', async () => {
  const { completed } = await exported(temporaryFolder(), EXAMPLE, '--context', 'prod');
  const datasets = completed.flatMap((event) => [...event.inputs, ...event.outputs]);
  expect([...new Set(datasets.map((dataset) => dataset.namespace))].sort()).toEqual([
    'file',
    'mysql://crm.example.com:3306',
    'mysql://mailing.example.com:3306',
    'postgres://shop.example.com:5432',
    'postgres://warehouse.example.com:5432',
  ]);
});

test('--job selects by name or folder, and the events of the last export go', async () => {
  const folder = temporaryFolder();
  expect((await exported(folder, EXAMPLE, '--job', 'load*')).jobNames).toEqual(['LoadCustomers', 'LoadSales']);
  const second = await exported(folder, EXAMPLE, '--job', 'reporting/B*', '--job', 'process/NightlyLoad');
  expect(second.jobNames).toEqual(['BuildMonthlyRevenue', 'NightlyLoad']);
});

test('--nest gives a child its parent', async () => {
  const { completed, summary } = await exported(temporaryFolder(), EXAMPLE, '--nest', '--job', 'LoadSales');
  const [child, parent] = completed;
  expect(child!.run.facets.parent).toMatchObject({ run: { runId: parent!.run.runId }, job: { name: 'NightlyLoad' } });
  expect(summary.counts).toMatchObject({ jobs: 2, events: 4 });
});

test('--context-folder supplies a context file that is kept outside the project', async () => {
  const load = job()
    .context({ dir: '/stored' })
    .settings({
      IMPLICIT_TCONTEXTLOAD: true,
      FROM_FILE_FLAG_IMPLICIT_CONTEXT: true,
      IMPLICIT_TCONTEXTLOAD_FILE: '"/etc/etl/live.txt"',
      FIELDSEPARATOR: '"="',
    })
    .node('tFileInputDelimited_1', { FILENAME: 'context.dir + "/in.csv"' }, 'id')
    .node('tLogRow_1', {}, 'id')
    .flow('tFileInputDelimited_1', 'row1', 'tLogRow_1');
  const folder = temporaryFolder({ 'shop/process/Load_0.1.item': load.xml(), 'a/live.txt': 'dir=/live\n', 'b/x': '' });
  const { completed } = await exported(folder, 'shop', '--context-folder', 'a', '--context-folder', 'b');
  expect(completed[0]!.inputs).toMatchObject([{ name: '/live/in.csv' }]);
});

test('gaps are ranked by their cost, custom components apart, and do not fail the command', async () => {
  const folder = temporaryFolder({
    'shop/process/Own_0.1.item': copyThrough('iScrub_1', 'a'),
    'shop/process/Standard_0.1.item': copyThrough('tStandardizeRow_1', 'a b'),
  });
  const { status, summary } = await exported(folder, 'shop');
  expect(status).toBe(0);
  expect(summary.columns).toEqual({ traced: 0, constant: 0, assumed: 2, unknown: 0, customComponent: 1 });
  expect(summary.reasons).toMatchObject([
    { reason: 'unknown-component', columns: 2 },
    { reason: 'custom-component', columns: 1 },
  ]);
  expect(summary.gaps[0]).toMatchObject({ job: 'Own', component: 'iScrub_1', file: 'shop/process/Own_0.1.item' });
});

test('a broken file is named with its line, and the other jobs are written', async () => {
  const folder = exampleWith({ 'RETAIL_DW/process/Cut_0.1.item': copyThrough('tLogRow_1', 'a').slice(0, 700) });
  const { status, stderr, jobNames, summary } = await exported(folder, 'RETAIL_DW');
  expect(status).toBe(1);
  expect(stderr).toMatch(/^RETAIL_DW\/process\/Cut_0\.1\.item:\d+:\d+: error: .*\[unreadable-file\]$/m);
  expect(jobNames).toHaveLength(5);
  expect(summary.errors).toMatchObject([{ code: 'unreadable-file' }]);
});

test.each([
  [['nowhere'], '"nowhere" does not exist.'],
  [['empty'], 'No Talend job was found in empty.'],
  [['broken'], 'No job could be read.'],
  [[EXAMPLE, '--context', 'Prd'], 'No job has a context named "Prd". The contexts are: Dev, Prod.'],
  [[EXAMPLE, '--job', 'Lod*'], 'No job matches "Lod*". The jobs are: BuildMonthlyRevenue, '],
  [[EXAMPLE, '--config', 'empty'], '"empty" is not a file.'],
  [[EXAMPLE, '--context-folder', 'nowhere'], '"nowhere" does not exist.'],
  [[EXAMPLE, '--contxt', 'Prod'], 'Did you mean --context?'],
])('writes nothing and exits 2 on %j', async (args, message) => {
  const folder = temporaryFolder({ 'empty/notes.txt': '', 'broken/process/Cut_0.1.item': job().xml().slice(0, 350) });
  const result = await run(folder, ['export', ...args, '--out', 'out']);
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(existsSync(path.join(folder, 'out'))).toBe(false);
});

test.each([
  [[], 'Give --out DIR'],
  [['--out', 'taken'], 'Could not write to the folder "taken"'],
])('needs somewhere to write: %j', async (args, message) => {
  const result = await run(temporaryFolder({ taken: '' }), ['export', EXAMPLE, ...args]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
