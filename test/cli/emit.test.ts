import path from 'node:path';
import { expect, test } from 'vitest';
import { startCollector } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';
import { EXAMPLE, readExport, run } from './run';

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
  const { status, stderr } = await run(folder, ['emit', EXAMPLE, '--url', url, '--out', 'out']);
  expect(status).toBe(1);
  expect(stderr).toContain('the connection was refused');
  expect(stderr.match(/: START, COMPLETE$/gm)).toHaveLength(5);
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
