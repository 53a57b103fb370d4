import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CALLS } from '../../server/src/kit/items';
import type { RunEvent } from '../../server/src/model/event';
import { EXAMPLE, readExport, run } from '../cli/run';
import { schemaErrors } from '../openlineage/validate';
import { startCollector } from '../support/collector';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import {
  asProperties,
  compiledRoutine,
  exampleValues,
  keptEvents,
  NIGHTLY_STEPS,
  writeKit,
  writeMessage,
} from './program';

const runJob = compiledRoutine();
const PARENT = '0190f3a2-7c1e-7abc-8def-0123456789ab';
const OTHER = '0190f3a2-7c1e-7abc-8def-0123456789ac';
const NIGHTLY_ORDER = [
  'START NightlyLoad',
  'START LoadCustomers',
  'COMPLETE LoadCustomers',
  'START LoadSales',
  'FAIL LoadSales',
  'FAIL NightlyLoad',
];

const outline = (events: RunEvent[]) => events.map(({ eventType, job }) => `${eventType} ${job.name}`);
const datasets = ({ inputs, outputs }: RunEvent) =>
  [inputs, outputs].map((side) =>
    side
      .map((each) => ({ ...each, outputFacets: undefined }))
      .sort((a, b) => (a.namespace + a.name).localeCompare(b.namespace + b.name)),
  );

async function setUp(answer?: Parameters<typeof startCollector>[0]) {
  const folder = temporaryFolder();
  const collector = await startCollector(answer);
  writeMessage(folder, 'boom');
  return {
    folder,
    collector,
    values: { ol_url: collector.url },
    events: () => collector.received.map(({ event }) => event),
  };
}

async function designs(folder: string, project: string, ...flags: string[]) {
  await run(folder, ['export', project, '--nest', '--out', 'design', ...flags]);
  return readExport(path.join(folder, 'design')).completed;
}

test('the program makes the very calls that the joblet makes', () => {
  const source = readFileSync(path.join(__dirname, 'GeneratedJob.java'), 'utf8');
  for (const call of Object.values(CALLS)) expect(source).toContain(call);
});

test.each(['Dev', 'Prod'])('a parent and its children in %s repeat what emit --nest says', async (context) => {
  const { folder, collector, values, events } = await setUp();
  await writeKit(folder);
  const result = await runJob(folder, {
    job: 'NightlyLoad',
    context,
    values: { ...exampleValues(context), ...values, ol_api_key: 'k3y-k3y' },
    steps: NIGHTLY_STEPS,
  });

  expect(result).toMatchObject({ status: 1, warnings: [] });
  expect(outline(events())).toEqual(NIGHTLY_ORDER);
  expect(events().flatMap(schemaErrors)).toEqual([]);
  expect(collector.received[0]).toMatchObject({
    path: '/api/v1/lineage',
    headers: { authorization: 'Bearer k3y-k3y' },
  });
  const designed = await designs(folder, EXAMPLE, '--context', context);
  for (const event of events()) {
    const design = designed.find(({ job }) => job.name === event.job.name)!;
    expect(datasets(event)).toEqual(datasets(design));
    // That facet names datasets, which the routine could not keep in step with live values.
    expect(event.job).toEqual({ ...design.job, facets: { ...design.job.facets, talend_lineage: undefined } });
    expect(event.run.facets.parent?.job).toEqual(design.run.facets.parent?.job);
  }
  const [start, , customers, , sales, end] = events() as [RunEvent, ...RunEvent[]];
  expect(new Set(events().map(({ run }) => run.runId)).size).toBe(3);
  expect(end!.run.runId).toBe(start.run.runId);
  expect(sales!.run.facets.parent).toMatchObject({
    run: { runId: start.run.runId },
    root: { run: { runId: start.run.runId } },
  });
  expect(customers!.outputs[0]!.outputFacets!.outputStatistics.rowCount).toBe(115);
  expect(sales!.outputs.map((each) => each.outputFacets?.outputStatistics.rowCount)).toEqual([0, undefined]);
  expect(sales!.run.facets.errorMessage!.message).toBe('tMap_1: java.lang.RuntimeException:boom');
  expect(keptEvents(folder)).toEqual([]);
  expect(readdirSync(path.join(folder, 'kept/.running'))).toEqual([]);
});

test("jobs whose names give one file name each find their own sidecar, and never another's", async () => {
  const reading = (file: string) =>
    job()
      .node('tFileRowCount_1', { FILENAME: `"${file}"` })
      .xml();
  const folder = temporaryFolder({
    'SHOP/process/a/Load_0.1.item': reading('/upper.csv'),
    'SHOP/process/b/load_0.1.item': reading('/lower.csv'),
  });
  await writeKit(folder, 'SHOP');
  const sidecars = path.join(folder, 'kit/sidecars/SHOP');
  copyFileSync(path.join(sidecars, 'Load.sidecar.json'), path.join(sidecars, 'Other.sidecar.json'));
  for (const name of ['Load', 'load', 'Other']) await runJob(folder, { job: name, project: 'SHOP', values: {} });
  const ends = keptEvents(folder).filter(({ eventType }) => eventType === 'COMPLETE');
  expect(ends.map(({ inputs }) => inputs[0]?.name)).toEqual(['/upper.csv', '/lower.csv', undefined]);
});

describe('live values', () => {
  const project = job()
    .context({
      url: 'jdbc:postgresql://dev:5432/shop',
      host: '',
      port: '',
      table: 'sales.orders',
      dir: '/in',
      query: 'select a from t',
    })
    .node('tJDBCInput_1', { URL: 'context.url', QUERY: '"select id from " + context.table' }, 'id')
    .node('tMysqlOutput_1', { HOST: 'context.host', PORT: 'context.port', DBNAME: '"dw"', TABLE: '"orders"' }, 'id')
    .node('tFileOutputDelimited_1', { FILENAME: 'context.dir + "/out.csv"' }, 'id')
    .flow('tJDBCInput_1', 'row1', 'tMysqlOutput_1')
    .flow('tMysqlOutput_1', 'row2', 'tFileOutputDelimited_1');
  const stored = { url: 'jdbc:postgresql://dev:5432/shop', host: 'dw', port: '', table: 'sales.orders', dir: '/in' };

  async function runWith(live: Record<string, string>, builder = project, steps: string[] = []) {
    const { folder, values, events } = await setUp();
    mkdirSync(path.join(folder, 'SHOP/process'), { recursive: true });
    writeFileSync(path.join(folder, 'SHOP/process/Load_0.1.item'), builder.xml());
    writeFileSync(path.join(folder, 'out.csv'), '12345');
    writeFileSync(path.join(folder, 'late.properties'), asProperties({ dir: '/late', ...values }));
    await writeKit(folder, 'SHOP');
    const own = { ...stored, ...live };
    const execution = { job: 'Load', project: 'SHOP', context: 'Default', steps: { Load: steps } };
    const { warnings } = await runJob(folder, { ...execution, values: { ...values, ...own } });
    writeFileSync(path.join(folder, 'values.yaml'), JSON.stringify({ contextValues: own }));
    return { folder, warnings, events: events(), last: events().at(-1)! };
  }

  test.each<Record<string, string>>([
    { host: 'DW-Prod.Example.com', port: '3307', dir: 'C:\\data\\\\in\\' },
    { url: 'jdbc:postgresql://Prod.example.com:6432/Shop', table: 'Archive.Orders_2024' },
  ])('fill the holes as the naming rules would: %j', async (live) => {
    const { folder, last, warnings } = await runWith(live);
    const [design] = await designs(folder, 'SHOP', '--config', 'values.yaml');
    expect(warnings).toEqual([]);
    expect(datasets(last)).toEqual(datasets(design!));
  });

  test('that fit no hole cost their dataset and its edges, with a warning', async () => {
    const { last, warnings } = await runWith({ url: 'jdbc:oracle:thin:@prod:1521:X' });
    expect(last.inputs).toEqual([]);
    expect(last.outputs.map((each) => each.facets.columnLineage!.fields.id!.inputFields)).toEqual([[], []]);
    expect(warnings).toEqual([expect.stringContaining('no name follows from the value of context.url')]);
  });

  test('give a local file its size', async () => {
    const { last } = await runWith({ dir: '.' }, project, ['count tFileOutputDelimited_1_NB_LINE 2']);
    expect(last.outputs.find(({ name }) => name === 'out.csv')!.outputFacets!.outputStatistics).toMatchObject({
      rowCount: 2,
      size: 5,
    });
  });

  test('that the job loads itself, the address too, count from its end', async () => {
    const loading = job()
      .context({ dir: '/in' })
      .node('tFileInputDelimited_1', { FILENAME: '"/etc/job.conf"' }, 'key value')
      .node('tContextLoad_1', {}, 'key value')
      .node('tFileInputDelimited_2', { FILENAME: 'context.dir + "/a.csv"' }, 'id')
      .flow('tFileInputDelimited_1', 'row1', 'tContextLoad_1')
      .trigger('tFileInputDelimited_1', 'SUBJOB_OK', 'tFileInputDelimited_2');
    const { events } = await runWith({ ol_url: '' }, loading, ['load late']);
    expect(outline(events)).toEqual(['START Load', 'COMPLETE Load']);
    expect(events[0]!.inputs).toEqual([]);
    expect(events[1]!.inputs.map(({ name }) => name)).toContain('/late/a.csv');
  });
});

test('any text makes correct JSON, and no secret leaves', async () => {
  const { folder, values, events } = await setUp();
  const text = 'a"b\\c\n\t\u0001 é 日本 😀 \u2028 $1';
  writeMessage(folder, `${text} \0\ud800 hunter22 jdbc:x://me:pa55@h/d?password=abc&x=1`);
  const { warnings } = await runJob(folder, {
    job: 'Lone',
    values: { ...values, db_password: 'hunter22' },
    steps: { Lone: ['throw message.txt'] },
  });
  expect(events()[1]!.run.facets.errorMessage!.message).toBe(
    `tMap_1: java.lang.RuntimeException:${text} \uFFFD\uFFFD ••• jdbc:x://•••@h/d?password=•••&x=1`,
  );
  expect(events()[1]).toMatchObject({
    job: { namespace: 'talend://retail_dw', name: 'Lone' },
    inputs: [],
    outputs: [],
  });
  expect(events().flatMap(schemaErrors)).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('Lone is sent without datasets')]);
});

test.each(['{"formatVersion": 1, "variants": [', '{"formatVersion": 2}'])(
  'a sidecar such as %s costs only the datasets',
  async (text) => {
    const { folder, values, events } = await setUp();
    mkdirSync(path.join(folder, 'kit/sidecars/RETAIL_DW'), { recursive: true });
    writeFileSync(path.join(folder, 'kit/sidecars/RETAIL_DW/Lone.sidecar.json'), text);
    expect(await runJob(folder, { job: 'Lone', values })).toMatchObject({
      status: 0,
      warnings: [expect.stringContaining('Lone.sidecar.json')],
    });
    expect(outline(events())).toEqual(['START Lone', 'COMPLETE Lone']);
  },
);

test('a child that runs alone stays on its nested job, and one in its own process finds its parent', async () => {
  const { folder, values, events } = await setUp();
  await writeKit(folder);
  const all = { ...exampleValues('Dev'), ...values, ol_namespace: 'talend://mine' };
  await runJob(folder, { job: 'LoadSales', values: all });
  await runJob(folder, { job: 'NightlyLoad', values: all, steps: { NightlyLoad: ['fork LoadCustomers'] } });
  expect(events()[0]!.job).toMatchObject({ namespace: 'talend://mine', name: 'NightlyLoad.LoadSales' });
  expect(events()[0]!.run.facets.parent).toBeUndefined();
  const [parent, child] = ['NightlyLoad', 'LoadCustomers'].map((name) =>
    events().find(({ job }) => job.name === name)!,
  );
  expect(child!.run.facets.parent).toMatchObject({ run: { runId: parent!.run.runId }, job: { name: 'NightlyLoad' } });
});

const TASK = { run: { runId: PARENT }, job: { namespace: 'airflow://prod', name: 'dag.task' } };
const DAG = { run: { runId: OTHER }, job: { namespace: 'airflow://prod', name: 'dag' } };
test.each([
  [{ OPENLINEAGE_PARENT_ID: `airflow://prod/dag.task/${PARENT}` }, TASK],
  [{ OPENLINEAGE_CONTEXT: JSON.stringify({ parent: { ...TASK, root: DAG } }) }, DAG],
])('takes the parent from a scheduler: %j', async (variables, root) => {
  const { folder, values, events } = await setUp();
  await runJob(folder, { job: 'Top', values, variables, steps: { Top: ['call Child'] } });
  expect(events()[0]!.run.facets.parent).toMatchObject({ ...TASK, root });
  expect(events()[1]!.run.facets.parent).toMatchObject({ job: { name: 'dag.task.Top' }, root });
  expect(events().flatMap(schemaErrors)).toEqual([]);
});

test('a malformed parent is ignored, with a warning', async () => {
  const { folder, values, events } = await setUp();
  const { warnings } = await runJob(folder, {
    job: 'Top',
    values,
    variables: { OPENLINEAGE_PARENT_ID: 'a/b/not-a-uuid' },
  });
  expect(events().map(({ run }) => run.facets.parent)).toEqual([undefined, undefined]);
  expect(warnings).toContainEqual(expect.stringContaining('OPENLINEAGE_PARENT_ID is ignored'));
});

test.skipIf(process.platform === 'win32')('a JVM that is told to stop aborts its runs, the child first', async () => {
  const { folder, values, events } = await setUp();
  await runJob(folder, {
    job: 'Top',
    values,
    steps: { Top: ['call Child'], Child: ['wait'] },
    onWaiting: (child) => child.kill(),
  });
  expect(outline(events())).toEqual(['START Top', 'START Child', 'ABORT Child', 'ABORT Top']);
  expect(events().flatMap(schemaErrors)).toEqual([]);
});

test('a tDie that ends the JVM is a failure, and keeps its exit code', async () => {
  const { folder, values, events } = await setUp();
  expect(await runJob(folder, { job: 'Top', values, steps: { Top: ['die'] } })).toMatchObject({ status: 4 });
  expect(events()[1]).toMatchObject({
    eventType: 'FAIL',
    run: { facets: { errorMessage: { message: 'tDie_1: the end is near' } } },
  });
});

test('ol_enabled=false sends and keeps nothing', async () => {
  const { folder, values, events } = await setUp();
  expect(await runJob(folder, { job: 'Top', values: { ...values, ol_enabled: 'false' } })).toMatchObject({
    status: 0,
    warnings: [],
  });
  expect([events(), keptEvents(folder)]).toEqual([[], []]);
});

describe('a collector that', () => {
  const faults: Record<string, Parameters<typeof startCollector>[0]> = {
    'refuses connections': undefined,
    hangs: () => undefined,
    'answers 500': (_, response) => response.writeHead(500).end(),
    'answers with a web page': (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>'),
  };

  test.each(Object.keys(faults))('%s costs one warning, and the events arrive later', async (fault) => {
    const { folder, collector, values } = await setUp(faults[fault]);
    if (!faults[fault]) await collector.stop();
    await writeKit(folder);
    const steps = { ...NIGHTLY_STEPS, NightlyLoad: ['call LoadCustomers', 'call LoadCustomers'] };
    const all = { ...exampleValues('Dev'), ...values, ol_api_key: 'k3y-k3y' };
    const result = await runJob(folder, { job: 'NightlyLoad', values: all, steps });

    expect(result).toMatchObject({ status: 0, warnings: [expect.stringContaining('They are kept in')] });
    expect(collector.received.length).toBeLessThanOrEqual(1);
    const kept = keptEvents(folder);
    const child = ['START LoadCustomers', 'COMPLETE LoadCustomers'];
    expect(outline(kept)).toEqual(['START NightlyLoad', ...child, ...child, 'COMPLETE NightlyLoad']);
    expect(JSON.stringify([kept, result])).not.toContain('k3y');

    const later = await startCollector();
    expect(await run(folder, ['emit', 'kept', '--url', later.url])).toMatchObject({ status: 0 });
    expect(later.received.map(({ event }) => event)).toEqual(kept);
    expect(keptEvents(folder)).toEqual([]);
  });

  test('is down is tried by one process of an execution only', async () => {
    const { folder, collector, values } = await setUp(faults['answers 500']);
    await writeKit(folder);
    const steps = { NightlyLoad: ['fork LoadCustomers', 'fork LoadSales', 'fork LoadCustomers'] };
    const { warnings } = await runJob(folder, {
      job: 'NightlyLoad',
      values: { ...exampleValues('Dev'), ...values },
      steps,
    });
    expect(warnings).toHaveLength(collector.received.length);
    expect(collector.received.length).toBeLessThanOrEqual(2);
    expect(keptEvents(folder)).toHaveLength(8);
    expect(readdirSync(path.join(folder, 'kept/.running'))).toEqual([]);
  });

  test('works needs no folder', async () => {
    const { folder, values, events } = await setUp();
    writeFileSync(path.join(folder, 'kept'), 'a file');
    expect(await runJob(folder, { job: 'Top', values })).toMatchObject({ status: 0 });
    expect(outline(events())).toEqual(['START Top', 'COMPLETE Top']);
  });
});
