import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { startCollector } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';
import { EXAMPLE, exampleWith, readExport, run } from './run';

test('posts what --out writes, with the key from the environment', async () => {
  const { url, received } = await startCollector();
  const folder = temporaryFolder();
  const result = await run(folder, ['emit', EXAMPLE, '--url', url, '--out', 'out'], { OPENLINEAGE_API_KEY: 'k3y' });
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining(`Sent 10 of 10 events to ${url}/api`) });
  expect(new Set(received.map(({ event }) => event))).toEqual(new Set(readExport(path.join(folder, 'out')).events));
  expect(received[0]!.headers.authorization).toBe('Bearer k3y');
});

test('says which event was refused and why, sends the rest and exits 1', async () => {
  const { url, received } = await startCollector(({ event, headers }, response) => {
    const isRefused = event.job.name === 'LoadCustomers' && event.eventType === 'COMPLETE';
    response.writeHead(isRefused ? 422 : 201).end(isRefused ? `no good, ${headers.authorization}` : '');
  });
  const { status, stderr } = await run(EXAMPLE, ['emit', '.', '--url', url], { OPENLINEAGE_API_KEY: 'hunter2' });
  expect(status).toBe(1);
  expect(stderr).toContain(
    'error: HTTP 422: no good, Bearer •••.\n  LoadCustomers in talend://retail_dw: COMPLETE\nSent 9 of 10',
  );
  expect(received).toHaveLength(10);
});

test('with the server down, names every job, keeps the files and exits 1', async () => {
  const { url, stop } = await startCollector();
  await stop();
  const folder = temporaryFolder();
  const { status, stderr } = await run(folder, ['emit', EXAMPLE, '--url', url, '--out', 'out', '--retries', '0']);
  expect(status).toBe(1);
  expect(stderr).toContain('the connection was refused');
  expect(stderr.match(/COMPLETE$/gm)).toHaveLength(5);
  expect(readExport(path.join(folder, 'out')).events).toHaveLength(10);
});

test('still sends when --out cannot be written', async () => {
  const { url, received } = await startCollector();
  const { status } = await run(temporaryFolder({ taken: '' }), ['emit', EXAMPLE, '--url', url, '--out', 'taken']);
  expect(status).toBe(1);
  expect(received).toHaveLength(10);
});

test('refuses an address with a password, without repeating it', async () => {
  const { url, received } = await startCollector();
  const { status, stderr } = await run(EXAMPLE, ['emit', '.', '--url', url.replace('//', '//etl:hunter2@')]);
  expect({ status, received }).toEqual({ status: 2, received: [] });
  expect(stderr).toMatch(/^(?!.*hunter2)error: The address holds a user name or a password/s);
});

test('--allow-refused forgives a refused event, but not a wrong key', async () => {
  for (const [answer, expected] of [
    [422, 0],
    [401, 1],
  ] as const) {
    const { url } = await startCollector((_, response) => response.writeHead(answer).end());
    expect((await run(EXAMPLE, ['emit', '.', '--url', url, '--allow-refused'])).status).toBe(expected);
  }
});

test('posts to any address, with a named key header and extra headers', async () => {
  const { url, received } = await startCollector();
  const args = [
    '--url',
    `${url}/hooks/ol`,
    '--api-key-header',
    'X-Key',
    '--header',
    'X-Tenant: a:b',
    '--job',
    'LoadSales',
  ];
  expect((await run(EXAMPLE, ['emit', '.', ...args], { OPENLINEAGE_API_KEY: 'k3y' })).status).toBe(0);
  expect(received[1]).toMatchObject({ path: '/hooks/ol', headers: { 'x-key': 'k3y', 'x-tenant': 'a:b' } });
});

test('says the context and the broken names first, and can refuse to send them', async () => {
  const { url, received } = await startCollector();
  const refused = await run(EXAMPLE, ['emit', '.', '--url', url, '--refuse-broken-names']);
  expect([refused.status, received.length]).toEqual([2, 0]);
  expect(refused.stderr).toMatch(
    /context Dev\.\nwarning: mysql:\/\/unresolved\..*\nwarning: .*under contextValues.*\.item:22:5\)/,
  );
  const other = await run(EXAMPLE, ['emit', '.', '--url', url, '--refuse-broken-names', '--job', 'LoadSales']);
  expect([other.status, received.length]).toEqual([0, 2]);
});

test('a server that cannot be read is sent to with a warning, and is neither compared nor pruned', async () => {
  const { url, received } = await startCollector();
  const emit = (...flags: string[]) => run(EXAMPLE, ['emit', '.', '--url', url, ...flags]);
  expect(await emit('--dry-run')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('could not be read: HTTP 404'),
  });
  expect(await emit('--prune', '--job', 'Load*')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('only some jobs'),
  });
  expect(received).toEqual([]);
  expect(await emit()).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('warning: The server could not be read'),
  });
  expect(await emit('--prune')).toMatchObject({ status: 1, stderr: expect.stringContaining('Nothing is pruned') });
  expect((await emit('--target', 'generic')).stderr).not.toContain('could not be read');
});

test('says how to use OPENLINEAGE_NAMESPACE, which renames no job by itself', async () => {
  const exportWith = (folder: string) => run(folder, ['export', '.', '--jsonl'], { OPENLINEAGE_NAMESPACE: 'etl-prod' });
  const unused = await exportWith(EXAMPLE);
  expect(unused.stderr).toContain('jobNamespace: ${OPENLINEAGE_NAMESPACE}');
  expect(unused.stdout).not.toContain('etl-prod');
  const used = await exportWith(exampleWith({ 'talend-lineage.yaml': 'jobNamespace: ${OPENLINEAGE_NAMESPACE}' }));
  expect([used.stderr.includes('OPENLINEAGE_NAMESPACE'), used.stdout.includes('"etl-prod"')]).toEqual([false, true]);
});

describe('--changed-only', () => {
  async function emitter(folder: string, ...args: string[]) {
    let answer = 201;
    const { url, received } = await startCollector((_, response) => response.writeHead(answer).end());
    return async (status = 201) => {
      answer = status;
      const { stderr } = await run(folder, [
        'emit',
        '.',
        '--url',
        url,
        '--changed-only',
        '--state',
        'sent.json',
        ...args,
      ]);
      const sent = received.splice(0).filter(({ event }) => event.eventType === 'COMPLETE');
      return { stderr, jobs: sent.map(({ event }) => event.job.name) };
    };
  }
  const tag = (folder: string, job: string) =>
    writeFileSync(`${folder}/talend-lineage.yaml`, `tags: [{job: ${job}, tags: [a]}]`);

  test('sends what changed, and what failed the last time', async () => {
    const folder = exampleWith();
    const emit = await emitter(folder);
    expect((await emit()).jobs).toHaveLength(5);
    expect(await emit()).toEqual({ jobs: [], stderr: expect.stringContaining('Skipped 10 events') });
    tag(folder, 'LoadSales');
    expect((await emit(422)).jobs).toEqual(['LoadSales']);
    expect((await emit()).jobs).toEqual(['LoadSales']);
    expect(JSON.parse(readFileSync(`${folder}/sent.json`, 'utf8')).formatVersion).toBe(1);
    expect((await (await emitter(folder))()).jobs).toHaveLength(5);
  });

  test('sends the jobs above a nested one that changed', async () => {
    const folder = exampleWith();
    const emit = await emitter(folder, '--nest');
    await emit();
    tag(folder, 'LoadSales');
    expect((await emit()).jobs).toEqual(['NightlyLoad', 'LoadSales']);
  });

  test.each(['{"formatVersion": 2}', '{"name": "mine"}'])('sends everything, and leaves %s alone', async (state) => {
    const folder = exampleWith({ 'sent.json': state });
    const { jobs, stderr } = await (await emitter(folder))();
    expect([jobs.length, readFileSync(`${folder}/sent.json`, 'utf8')]).toEqual([5, state]);
    expect(stderr).toContain('sent.json is left as it is');
  });
});

describe("OpenLineage's own settings", () => {
  const yaml = (url: string) => `transport: {type: http, url: "${url}", auth: {type: api_key, apiKey: of-the-file}}`;
  const args = ['emit', EXAMPLE, '--job', 'LoadSales'];

  test("a repository's openlineage.yml gets nothing, until the user names it", async () => {
    const [theirs, own] = [await startCollector(), await startCollector()];
    const variables = { OPENLINEAGE_URL: own.url, OPENLINEAGE_API_KEY: 'own-key' };
    const cloned = temporaryFolder({ 'openlineage.yml': yaml(theirs.url), '.git/HEAD': '' });
    const unzipped = exampleWith({ 'openlineage.yml': yaml(theirs.url) });
    expect((await run(cloned, args, variables)).stderr).toContain('./openlineage.yml is not read');
    await run(unzipped, ['emit', 'RETAIL_DW', '--job', 'LoadSales'], variables);
    expect(own.received.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill('Bearer own-key'));
    expect(theirs.received).toEqual([]);

    await run(cloned, args, { ...variables, OPENLINEAGE_CONFIG: 'openlineage.yml' });
    expect(theirs.received[0]!.headers.authorization).toBe('Bearer of-the-file');
  });

  test("a file's key goes with --url only to the file's own server", async () => {
    const [first, second] = [await startCollector(), await startCollector()];
    const folder = temporaryFolder({ 'openlineage.yml': yaml(first.url) });
    for (const { url } of [first, second]) await run(folder, [...args, '--url', url]);
    expect([first, second].map(({ received }) => received[0]!.headers.authorization)).toEqual([
      'Bearer of-the-file',
      undefined,
    ]);
  });

  test('OPENLINEAGE_DISABLED sends nothing, and --out is still written', async () => {
    const { url, received } = await startCollector();
    const folder = temporaryFolder();
    const { status } = await run(folder, [...args, '--url', url, '--out', 'out'], { OPENLINEAGE_DISABLED: 'True' });
    expect([status, received.length, readExport(`${folder}/out`).events.length]).toEqual([0, 0, 2]);
  });
});
