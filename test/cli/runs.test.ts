import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { RunEvent } from '../../server/src/model/event';
import { schemaErrors } from '../openlineage/validate';
import { execution } from '../runs/support';
import { startCollector } from '../support/collector';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { CLI, EXAMPLE, readExport, ROOT, run } from './run';

const SIGMA = path.join(ROOT, '../shared/corpus/veerauniphore__Sigma_automation');
const READ = ['--stats', 'stats.txt', '--time-zone', 'UTC'];

const outline = (events: RunEvent[]) => events.map(({ eventType, job }) => `${eventType} ${job.name}`);

async function send(folder: string, project: string, ...flags: string[]) {
  const collector = await startCollector();
  const result = await run(folder, ['runs', project, '--url', collector.url, ...flags]);
  const events = collector.received.map(({ event }) => event);
  expect(events.flatMap(schemaErrors)).toEqual([]);
  return { ...result, events };
}

function nightly(context: string) {
  const parent = execution('aaaaa1', 'NightlyLoad', { context });
  const child = execution('bbbbb2', 'LoadSales', { context, father: 'aaaaa1' });
  return {
    'stats.txt':
      parent.begin('10:00:00') +
      child.begin('10:00:00') +
      child.end('10:00:05', 'failure') +
      parent.end('10:00:05', 'failure'),
    'logs.txt': child.log('10:00:05', 'ERROR: duplicate key; see\nthe detail'),
  };
}

test.each(['Dev', 'Prod'])('runs in %s have the jobs and datasets of emit --nest in that context', async (context) => {
  const folder = temporaryFolder(nightly(context));
  const { status, events } = await send(folder, EXAMPLE, ...READ, '--logs', 'logs.txt');
  await run(folder, ['export', EXAMPLE, '--nest', '--context', context, '--out', 'design']);
  const designs = readExport(path.join(folder, 'design')).completed;

  expect([status, outline(events)]).toEqual([
    0,
    ['START NightlyLoad', 'START LoadSales', 'FAIL LoadSales', 'FAIL NightlyLoad'],
  ]);
  for (const { job, inputs, outputs, run } of events) {
    const design = designs.find((each) => each.job.name === job.name)!;
    expect({ job, inputs, outputs }).toEqual({ job: design.job, inputs: design.inputs, outputs: design.outputs });
    expect(run.facets.parent?.job).toEqual(design.run.facets.parent?.job);
    expect(run.facets.talend_export).toBeUndefined();
  }
  expect(events[2]).toMatchObject({
    eventTime: '2024-03-01T10:00:05.000Z',
    run: {
      facets: {
        parent: { run: { runId: events[0]!.run.runId } },
        errorMessage: { message: 'tMap_1: ERROR: duplicate key; see\nthe detail' },
        talend_execution: { source: 'log', context, pid: 'bbbbb2', durationMs: 1000 },
      },
    },
  });
});

test('a child without its parent stays on its nested job, and a stranger gets its run with a warning', async () => {
  const [child, stranger] = [execution('bbbbb2', 'LoadSales', { father: 'zzzzz9' }), execution('ccccc3', 'Gone')];
  const folder = temporaryFolder({
    'stats.txt': child.begin('10:00:00') + child.end('10:00:01') + stranger.begin('11:00:00'),
  });
  const { status, events, stderr } = await send(folder, EXAMPLE, ...READ);
  expect([status, outline(events).sort()]).toEqual([
    0,
    ['ABORT Gone', 'COMPLETE NightlyLoad.LoadSales', 'START Gone', 'START NightlyLoad.LoadSales'],
  ]);
  expect(events.at(-1)).toMatchObject({ job: { namespace: 'talend://retail_dw' }, inputs: [], outputs: [] });
  expect(stderr.match(/The job Gone of RETAIL_DW is not in the given paths/g)).toHaveLength(1);
});

test('a meter counts the datasets whose rows all pass it, and no others', async () => {
  const file = (name: string) => ({ FILENAME: `"/${name}.csv"` });
  const xml = job()
    .node('tFileInputDelimited_1', file('in'), 'id')
    .node('tFlowMeter_1', {}, 'id')
    .node('tFilterRow_1', {}, 'id')
    .node('tFileOutputDelimited_1', file('kept'), 'id')
    .node('tFileOutputDelimited_2', file('rejected'), 'id')
    .flow('tFileInputDelimited_1', 'row1', 'tFlowMeter_1')
    .flow('tFlowMeter_1', 'row2', 'tFilterRow_1')
    .flow('tFilterRow_1', 'kept', 'tFileOutputDelimited_1', { port: 'FILTER' })
    .flow('tFilterRow_1', 'rejected', 'tFileOutputDelimited_2', { port: 'REJECT' })
    .xml();
  const load = execution('aaaaa1', 'Load', { project: 'SHOP', context: 'Default' });
  const folder = temporaryFolder({
    'SHOP/process/Load_0.1.item': xml,
    'stats.txt': load.begin('10:00:00') + load.end('10:00:01'),
    'meter.txt':
      load.meter('10:00:01', 'tFlowMeter_1', 'my label', 10) + load.meter('10:00:01', 'vFlowMeter_kept', 'kept', 0),
  });
  const { inputs, outputs, run: last } = (await send(folder, 'SHOP', ...READ, '--meter', 'meter.txt')).events[1]!;
  expect(inputs[0]!.inputFacets!.inputStatistics.rowCount).toBe(10);
  expect(outputs.map((each) => each.outputFacets?.outputStatistics.rowCount)).toEqual([0, undefined]);
  expect(last.facets.talend_execution).toMatchObject({ rowCount: 0, meters: [{ count: 10 }, { count: 0 }] });
});

test.skipIf(!existsSync(SIGMA))('real logs become seven failed runs, and a second pass makes the same', async () => {
  const pass = () =>
    send(SIGMA, '.', '--stats', 'stats_file.txt', '--logs', 'logs_file.txt', '--time-zone', 'Asia/Kolkata');
  const { status, events } = await pass();
  const failed = events.filter(({ eventType }) => eventType === 'FAIL');
  expect([status, events.length, new Set(failed.map(({ run }) => run.runId)).size]).toEqual([0, 14, 7]);
  expect(events[0]!.eventTime).toBe('2023-06-27T05:55:15.000Z');
  expect(failed.map(({ run }) => run.facets.errorMessage!.message.split('\n').length)).toEqual([1, 1, 2, 2, 1, 2, 1]);
  expect(failed[0]!.outputs.length).toBeGreaterThan(0);
  expect((await pass()).events).toEqual(events);
});

test('lists the runs by default, and writes events that emit sends in order', async () => {
  const folder = temporaryFolder(nightly('Dev'));
  expect((await run(folder, ['runs', EXAMPLE, ...READ])).stdout).toMatch(
    /^2024-03-01T10:00:00Z {2}failed +NightlyLoad.LoadSales {2}Dev {2}1.0 s/,
  );
  await run(folder, ['runs', EXAMPLE, ...READ, '--out', 'out']);
  const collector = await startCollector();
  await run(folder, ['emit', 'out', '--url', collector.url]);
  expect(outline(collector.received.map(({ event }) => event))).toEqual([
    'START NightlyLoad',
    'START LoadSales',
    'FAIL LoadSales',
    'FAIL NightlyLoad',
  ]);
});

test('--context and --job choose runs by the job at their top', async () => {
  const folder = temporaryFolder(nightly('Dev'));
  expect((await send(folder, EXAMPLE, ...READ, '--context', 'Prod')).events).toEqual([]);
  expect((await send(folder, EXAMPLE, ...READ, '--job', 'Nightly*')).events).toHaveLength(4);
});

test.each([
  [['--stats', 'none.txt'], '"none.txt" does not exist'],
  [['--stats', '.'], '"." is not a file'],
  [['--stats', 'logs.txt'], 'logs.txt:1: warning: The row is left out'],
  [['--stats', 'stats.txt', '--time-zone', 'Mars'], '"Mars" is not a time zone'],
  [[...READ, '--abort-after', '5'], '"5" is not a length of time'],
  [[...READ, '--encoding', 'x'], '"x" is not an encoding'],
  [[...READ, '--state', 'logs.txt'], '"logs.txt" is not a state file'],
  [[...READ, '--state', 'newer.state'], 'written by a newer talend-lineage'],
])('%j is refused with its cause', async (flags, message) => {
  const folder = temporaryFolder({ ...nightly('Dev'), 'newer.state': '{"formatVersion": 2}' });
  expect(await run(folder, ['runs', EXAMPLE, ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('--state sets a refused run aside whole, and sends nothing twice', async () => {
  const folder = temporaryFolder(nightly('Dev'));
  const collector = await startCollector(({ event }, response) =>
    response.writeHead(event.job.name === 'LoadSales' ? 422 : 201).end(),
  );
  const pass = () => run(folder, ['runs', EXAMPLE, ...READ, '--state', 'a.state', '--url', collector.url]);
  expect([(await pass()).status, (await pass()).status]).toEqual([1, 0]);
  expect(outline(collector.received.map(({ event }) => event))).toEqual([
    'START NightlyLoad',
    'START LoadSales',
    'FAIL NightlyLoad',
  ]);
  expect(readdirSync(path.join(folder, 'a.state.refused')).map((name) => name.split('.')[1])).toEqual([
    'start',
    'fail',
  ]);
});

describe.skipIf(process.platform === 'win32')('--follow', () => {
  test('loses and repeats nothing through a rotation, an outage and restarts', async () => {
    const folder = temporaryFolder();
    const stats = path.join(folder, 'stats.txt');
    const now = () => new Date().toISOString().slice(0, 19).replace('T', ' ');
    const [first, second] = [execution('aaaaa1', 'NightlyLoad'), execution('bbbbb2', 'ExportSubscribers')];
    const accepted: RunEvent[] = [];
    let isDown = false;
    const collector = await startCollector(({ event }, response) => {
      if (!isDown) accepted.push(event);
      response.writeHead(isDown ? 503 : 201).end();
    });
    const until = (condition: () => unknown) => expect.poll(condition, { timeout: 40_000 }).toBeTruthy();
    const start = () => {
      const child = spawn(process.execPath, [CLI, 'runs', EXAMPLE, ...READ, '--follow', '--url', collector.url], {
        cwd: folder,
      });
      onTestFinished(() => void child.kill());
      return async () => (await Promise.all([once(child, 'exit'), child.kill()]))[0][0];
    };

    let stop = start();
    appendFileSync(stats, first.begin(now()));
    await until(() => accepted.length === 1);
    isDown = true;
    appendFileSync(stats, second.begin(now()));
    await until(() => collector.received.length > 2);
    expect(await stop()).toBe(0);
    expect(JSON.parse(readFileSync(path.join(folder, 'talend-lineage-runs.state'), 'utf8')).formatVersion).toBe(1);

    appendFileSync(stats, first.end(now()));
    renameSync(stats, `${stats}.1`);
    const seen = collector.received.length;
    stop = start();
    await until(() => collector.received.length > seen);
    isDown = false;
    appendFileSync(stats, second.end(now(), 'failure'));
    await until(() => accepted.length >= 4);
    await stop();
    expect(outline(accepted)).toEqual([
      'START NightlyLoad',
      'START ExportSubscribers',
      'COMPLETE NightlyLoad',
      'FAIL ExportSubscribers',
    ]);
    expect(new Set(accepted.map(({ run }) => run.runId)).size).toBe(2);
  });
});
