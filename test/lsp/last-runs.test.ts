import { appendFileSync, existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { execution } from '../runs/support';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { openFiles, type TestClient } from './support/client';

const LOAD = 'SHOP/process/Load_0.1.item';
const xml = job()
  .node('tFileInputDelimited_1', { FILENAME: '"/in.csv"' }, 'id')
  .node('tFileOutputDelimited_1', { FILENAME: '"/out.csv"' }, 'id')
  .flow('tFileInputDelimited_1', 'row1', 'tFileOutputDelimited_1')
  .xml();

async function lastRun(client: TestClient) {
  return (await client.lenses(LOAD)).map(({ command }) => command!.title).find((title) => title.startsWith('Last run'));
}

test("a job's lens shows its last run from the logs, and keeps up with them", async () => {
  const [first, second] = ['aaaaa1', 'bbbbb2'].map((pid) =>
    execution(pid, 'Load', { project: 'SHOP', context: 'Prod' }),
  );
  const logs = temporaryFolder({
    'stats.txt': first!.begin('10:00:00') + first!.end('10:01:05', 'success', 65_000),
    'meter.txt': first!.meter('10:01:05', 'vFlowMeter_row1', 'row1', 1200),
  });
  const runs = { statsFiles: [path.join(logs, 'stats.txt')], meterFiles: [path.join(logs, 'meter.txt')] };
  const client = await openFiles({ [LOAD]: xml }, { runs });
  await expect.poll(() => lastRun(client)).toBe('Last run in Prod: completed 2024-03-01 10:00, 1 min 5 s, 1,200 rows');

  appendFileSync(runs.statsFiles[0]!, second!.begin('11:00:00') + second!.end('11:00:00', 'failure', 80));
  await expect
    .poll(() => lastRun(client), { timeout: 20_000 })
    .toBe('Last run in Prod: failed 2024-03-01 11:00, 80 ms');
});

test('or from Marquez, which the client asks', async () => {
  const client = await openFiles({ [LOAD]: xml }, { runs: { fromMarquez: true } });
  const asked: unknown[] = [];
  client.connection.onRequest('talendLineage/storedRun', (params) => {
    asked.push(params);
    return { runId: 'x', status: 'running', startTime: new Date(2024, 2, 1, 9, 30).toISOString() };
  });
  await expect.poll(() => lastRun(client)).toBe('Last run: running since 2024-03-01 09:30');
  expect(asked).toEqual([{ names: [{ namespace: 'talend://shop', name: 'Load' }] }]);
});

test('bad settings, files and servers cost a line in the log, and no lens', async () => {
  const logs = temporaryFolder({ 'stats.txt': 'garbage\n' });
  const client = await openFiles(
    { [LOAD]: xml },
    { runs: { statsFiles: [logs, path.join(logs, 'stats.txt')], fromMarquez: true } },
  );
  expect((await client.lenses(LOAD)).length).toBeGreaterThan(3);
  await client.until(() => client.log.filter((line) => line.startsWith('Last runs: ')).length === 3);
  expect(await lastRun(client)).toBeUndefined();
});

test('the server writes the kit', async () => {
  const client = await openFiles({ [LOAD]: xml });
  const folder = temporaryFolder();
  expect(await client.connection.sendRequest('talendLineage/kit', { folder })).toMatchObject({
    sidecarCount: 1,
    warnings: [],
  });
  expect(existsSync(path.join(folder, 'sidecars/SHOP/Load.sidecar.json'))).toBe(true);
});
