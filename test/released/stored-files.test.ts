import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readViewFile } from '../../client/src/graph/view-file';
import { readExport, run } from '../cli/run';
import { TestClient } from '../lsp/support/client';
import { startCollector } from '../support/collector';
import { projectWithStored, readJson, RELEASE, replaceIn, storedEvents } from './support';

const EXPORTED = ['RETAIL_DW', '--context', 'Prod', '--job', 'NightlyLoad', '--job', 'BuildMonthlyRevenue', '--nest'];

/** Every key with the type of its value, as in `.edges[].source: number`. */
function shapeOf(value: unknown, at = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => shapeOf(each, `${at}[]`));
  if (typeof value !== 'object' || value === null) return [`${at}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, each]) => shapeOf(each, `${at}.${key}`));
}

function expectEveryKeyOf(stored: string, today: { formatVersion: number }) {
  const kept = new Set(shapeOf(today));
  expect(shapeOf(readJson(RELEASE, stored)).filter((key) => !kept.has(key))).toEqual([]);
  expect(today.formatVersion).toBe(1);
}

test('an export is sent as it is, parents first, and stays', async () => {
  const [folder, collector] = [projectWithStored(), await startCollector()];
  expect(await run(folder, ['emit', 'export', '--url', collector.url])).toMatchObject({ status: 0 });
  const [childEnd, childStart, parentEnd, parentStart] = storedEvents('export');
  expect(collector.received.map(({ event }) => event)).toEqual([parentStart, parentEnd, childStart, childEnd]);
  expect(readdirSync(path.join(folder, 'export'))).toHaveLength(5);
});

test("a new export takes an old one's place, under the same names and with the summary's keys", async () => {
  const folder = projectWithStored();
  const args = ['export', 'RETAIL_DW', '--context', 'Prod', '--job', 'BuildMonthlyRevenue', '--out', 'export'];
  expect(await run(folder, args)).toMatchObject({ status: 0 });
  const stored = readdirSync(path.join(RELEASE, 'export'));
  expect(readdirSync(path.join(folder, 'export'))).toEqual(stored.filter((name) => !name.startsWith('NightlyLoad')));
  expectEveryKeyOf('export/export-summary.json', readExport(path.join(folder, 'export')).summary);
});

test('the events that emit and the routine kept are sent in order, and removed', async () => {
  const [folder, collector] = [projectWithStored(), await startCollector()];
  const kept = ['kept', 'kept-by-routine'];
  expect(await run(folder, ['emit', ...kept, '--url', collector.url])).toMatchObject({ status: 0 });
  expect(collector.received).toHaveLength(4);
  expect(collector.received.map(({ event }) => event)).toEqual(kept.flatMap(storedEvents));
  expect(kept.flatMap((name) => readdirSync(path.join(folder, name)))).toEqual([]);
});

test("emit's state skips the jobs whose events are as they were", async () => {
  const [folder, collector] = [projectWithStored(), await startCollector()];
  replaceIn(path.join(folder, 'sent.json'), { 'http://marquez.example.com': collector.url });
  const delivery = ['--url', collector.url, '--changed-only', '--state', 'sent.json'];
  const { status, stderr } = await run(folder, ['emit', ...EXPORTED, ...delivery, '--out', 'today']);
  expect(status).toBe(0);
  expect(stderr).not.toContain('warning');

  // The stored export holds the events that the state tells of. A release that says more of a job rightly sends it again.
  const content = (event: unknown) =>
    JSON.stringify(event, (key, value) =>
      /^(eventTime|runId|exportId|projectId|talend_lineage)$/.test(key) ? undefined : value,
    );
  const sentBefore = storedEvents('export').map(content);
  const { completed } = readExport(path.join(folder, 'today'));
  const hasChanged = completed.some((event) => !sentBefore.includes(content(event)));
  expect(collector.received.length > 0).toBe(hasChanged);
});

test('the state of runs delivers what waited, ends the open run under its id, and repeats nothing', async () => {
  const [folder, collector] = [projectWithStored(), await startCollector()];
  const stats = path.join(folder, 'stats_file.txt');
  replaceIn(path.join(folder, 'runs.state'), { '"/srv/etl/stats_file.txt"': JSON.stringify(stats) });
  appendFileSync(
    stats,
    '2024-03-01 05:00:00;open01;open01;open01;4242;RETAIL_DW;LoadCustomers;;0.1;Prod;;end;success;1\n',
  );
  const logs = ['--stats', 'stats_file.txt', '--time-zone', 'UTC', '--abort-after', '36500d'];
  const args = ['runs', 'RETAIL_DW', ...logs, '--url', collector.url, '--state', 'runs.state'];
  expect(await run(folder, args)).toMatchObject({ status: 0 });

  const { pending, reader } = readJson(RELEASE, 'runs.state');
  expect(collector.received.map(({ event }) => [event.eventType, event.job.name, event.run.runId])).toEqual([
    ['START', 'NightlyLoad', pending[0].id],
    ['FAIL', 'NightlyLoad', pending[0].id],
    ['COMPLETE', 'NightlyLoad.LoadCustomers', reader.open[0].id],
  ]);
});

test('a baseline silences its problem, which check still prints with the same keys and fingerprint', async () => {
  const folder = projectWithStored();
  const check = ['check', 'RETAIL_DW', '--job', 'ExportSubscribers', '--format', 'json'];
  const [all, fresh] = await Promise.all([run(folder, check), run(folder, [...check, '--baseline', 'baseline.json'])]);
  const [{ fingerprint }] = readJson(RELEASE, 'baseline.json').problems;
  expect([all.status, fresh.status]).toEqual([1, 0]);
  expect(all.stdout).toContain(fingerprint);
  expect(fresh.stdout).not.toContain('empty-context-variable');
  expectEveryKeyOf('check.json', JSON.parse(all.stdout));
});

test('a sidecar is current until its job changes', async () => {
  const folder = projectWithStored();
  const check = ['check', 'RETAIL_DW', '--job', 'BuildMonthlyRevenue', '--sidecars', 'sidecars'];
  expect(await run(folder, check)).toMatchObject({ status: 0, stdout: expect.not.stringContaining('stale-sidecar') });
  replaceIn(path.join(folder, 'RETAIL_DW/process/reporting/BuildMonthlyRevenue_0.1.item'), { units: 'pieces' });
  expect((await run(folder, check)).stdout).toContain(
    "BuildMonthlyRevenue.sidecar.json is older than the job's lineage",
  );
});

test('the JSON of trace and of diff has every key that it had', async () => {
  const folder = projectWithStored();
  cpSync(path.join(folder, 'RETAIL_DW'), path.join(folder, 'edited'), { recursive: true });
  replaceIn(path.join(folder, 'edited/process/warehouse/LoadCustomers_0.1.item'), {
    'name="full_name"': 'name="name"',
    'expression="crm.country"': 'expression="crm.country.trim()"',
  });
  const trace = await run(folder, ['trace', 'RETAIL_DW', 'dim_customer', 'email_hash', '--format', 'json']);
  expectEveryKeyOf('trace.json', JSON.parse(trace.stdout));
  const diff = await run(folder, ['diff', 'RETAIL_DW', 'edited', '--format', 'json']);
  expectEveryKeyOf('diff.json', JSON.parse(diff.stdout));
});

test('a view file opens the same view, which the server draws', async () => {
  const file = path.join(RELEASE, 'revenue.talend-view.json');
  const { source, view } = readViewFile(file, readFileSync(file, 'utf8'));
  const [revenue, sales] = ['monthly_revenue', 'fact_sales'].map((table) =>
    JSON.stringify(['dataset', 'postgres://warehouse.example.com:5432', `analytics.dw.${table}`]),
  );
  expect(source).toEqual({ kind: 'export', folder: path.join(RELEASE, 'export') });
  expect(view).toEqual({
    focus: revenue,
    inside: false,
    depth: 1,
    direction: 'upstream',
    influences: false,
    selected: { card: revenue, row: 'revenue_eur' },
    expanded: [{ card: sales, direction: 'upstream', times: 1 }],
    unfolded: [sales],
  });

  const client = new TestClient(path.join(projectWithStored(), 'RETAIL_DW'));
  await client.afterIndexing(() => client.start({ context: 'Prod' }));
  expect(await client.connection.sendRequest('talendLineage/graph/picture', { view })).toMatchObject({
    selected: view.selected,
    cards: expect.arrayContaining([
      expect.objectContaining({ id: revenue, isFocus: true }),
      expect.objectContaining({ id: sales, isUnfolded: true, isLit: true }),
      expect.objectContaining({ title: 'LoadSales' }),
    ]),
  });
});
