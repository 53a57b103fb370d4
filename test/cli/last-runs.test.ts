import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { schemaErrors } from '../openlineage/validate';
import { execution } from '../runs/support';
import { startCollector } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';
import { EXAMPLE, readExport, run } from './run';

async function exportWith(flags: string[], files: Record<string, string> = {}) {
  const folder = temporaryFolder(files);
  const result = await run(folder, ['export', EXAMPLE, '--out', 'out', ...flags]);
  const { completed } = readExport(path.join(folder, 'out'));
  expect(completed.flatMap(schemaErrors)).toEqual([]);
  const entries = completed.flatMap(({ job }) =>
    job.facets.talend_lastRun ? [[job.name, job.facets.talend_lastRun]] : [],
  );
  return { ...result, lastRuns: Object.fromEntries(entries) };
}

test('an export attaches the last runs from the logs', async () => {
  const [old, recent] = ['aaaaa1', 'bbbbb2'].map((pid) => execution(pid, 'LoadSales'));
  const stats =
    old!.begin('09:00:00') + recent!.begin('10:00:00') + recent!.end('10:00:01', 'failure') + old!.end('11:00:00');
  const { lastRuns } = await exportWith(['--stats', 'stats.txt', '--time-zone', 'UTC'], { 'stats.txt': stats });
  expect(lastRuns).toEqual({
    LoadSales: expect.objectContaining({ status: 'failed', startTime: '2024-03-01T10:00:00.000Z', durationMs: 1000 }),
  });
});

test("or from a server that answers in Marquez's form, where an export is no run", async () => {
  const runs = [
    { id: 'design', state: 'COMPLETED', startedAt: '2024-03-02T10:00:00Z', facets: { talend_export: {} } },
    {
      id: 'real',
      state: 'FAILED',
      startedAt: '2024-03-01T10:00:00Z',
      durationMs: 9,
      facets: { talend_execution: { rowCount: 7 } },
    },
  ];
  const known: Record<string, object[]> = { 'NightlyLoad.LoadSales': runs, LoadCustomers: runs.slice(0, 1) };
  const server = createServer((request, response) => {
    const found =
      known[/^\/api\/v1\/namespaces\/talend%3A%2F%2Fretail_dw\/jobs\/(.+)\/runs\?/.exec(request.url!)?.[1] ?? ''];
    response.writeHead(found ? 200 : 404).end(JSON.stringify({ runs: found }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { lastRuns } = await exportWith(['--last-runs-from', `127.0.0.1:${(server.address() as AddressInfo).port}`]);
  expect(lastRuns).toEqual({
    LoadSales: expect.objectContaining({ runId: 'real', status: 'failed', durationMs: 9, rowCount: 7 }),
  });
});

test('and succeeds without them when neither can be read', async () => {
  const { url, stop } = await startCollector();
  await stop();
  const { status, stderr, lastRuns } = await exportWith(['--stats', 'none.txt', '--last-runs-from', url]);
  expect([status, lastRuns]).toEqual([0, {}]);
  expect(stderr).toMatch(/none.txt: warning: It cannot be read[^]*warning: Last runs are not attached/);
});
