import { expect, test } from 'vitest';
import { buildEvents } from '../../server/src/openlineage/events';
import type { SendResult } from '../../server/src/transport/send';
import { lineage } from '../openlineage/lineage-builder';
import { startCollector } from '../support/collector';
import { sendEvents } from './send-events';

const events = buildEvents(['A', 'B', 'C'].map((name) => lineage(name)));
const one = events.slice(0, 1);
const apiKey = 'k3y/with+"odd"=parts';
const statuses = (results: SendResult[]) => results.map((result) => result.status).join(' ');

test('posts each event in order, with the key', async () => {
  const { url, received } = await startCollector();
  const results = await sendEvents(events, { url, apiKey: ` ${apiKey}\r\n` });
  expect(results).toEqual(events.map((event) => ({ event, status: 'sent' })));
  expect(received.map(({ event }) => event)).toEqual(events);
  expect(received[0]).toMatchObject({
    path: '/api/v1/lineage',
    headers: { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' },
  });
});

test('a refusal says why and does not stop the rest', async () => {
  const { url, received } = await startCollector(({ event }, response) =>
    event.job.name === 'B' ? response.writeHead(422).end('jobType\nmust not be null') : response.writeHead(201).end(),
  );
  const results = await sendEvents(events, { url, apiKey: '' });
  expect(statuses(results)).toBe('sent sent refused refused sent sent');
  expect(results[2]!.reason).toBe('HTTP 422: jobType must not be null.');
  expect(received[0]!.headers.authorization).toBeUndefined();
});

test('an event that would harm Marquez is held back', async () => {
  const { url, received } = await startCollector();
  const results = await sendEvents(buildEvents([lineage('A', {}, 'talend://a b'), lineage('B')]), { url });
  expect(statuses(results)).toBe('invalid invalid sent sent');
  expect(received.map(({ event }) => event.job.name)).toEqual(['B', 'B']);
});

test.each([301, 302, 307, 308])('a %i redirect is not followed', async (status) => {
  const elsewhere = await startCollector();
  const location = `${elsewhere.url}/login?key=${encodeURIComponent(apiKey)}`;
  const { url } = await startCollector((_, response) => response.writeHead(status, { location }).end());
  const [result] = await sendEvents(one, { url, apiKey });
  expect(result!.reason).toContain(`redirected to ${elsewhere.url}/login. Redirects are not followed`);
  expect(elsewhere.received).toEqual([]);
});

test('a key that the server repeats stays out of the reason', async () => {
  const { url } = await startCollector(({ path, headers }, response) => {
    response
      .writeHead(401)
      .end(`${apiKey} ${encodeURIComponent(apiKey)} ${JSON.stringify(headers.authorization)} ${path}`);
  });
  const [result] = await sendEvents(one, { url: `${url}?code=query-secret`, apiKey });
  expect(result!.reason).toBe('HTTP 401: ••• ••• "Bearer •••" /api/v1/lineage?code=•••. Check the API key.');
});

test('a key that no header can hold is refused without being repeated', async () => {
  const { url } = await startCollector();
  await expect(sendEvents(one, { url, apiKey: 'hunter2\nmore' })).rejects.toThrow(/^(?!.*hunter2).*line break/);
});

test('a web page is no acceptance', async () => {
  const { url } = await startCollector((_, response) => response.end('<!DOCTYPE html><title>Sign in</title>'));
  expect(await sendEvents(one, { url })).toMatchObject([
    { status: 'denied', reason: expect.stringContaining('web page') },
  ]);
});

test('an endless answer is cut short', async () => {
  const { url } = await startCollector((_, response) => response.writeHead(500).write('x'.repeat(100_000)));
  expect((await sendEvents(one, { url }))[0]!.reason).toMatch(/^HTTP 500: x{300}…\.$/);
});

test('a server that is down is given up on, and no event overtakes another', async () => {
  const { url, stop } = await startCollector();
  await stop();
  const results = await sendEvents(events, { url, backoffMs: 1 });
  expect(statuses(results)).toBe('unanswered skipped skipped skipped skipped skipped');
  expect(results[0]!.reason).toBe(`No answer from ${url}/api/v1/lineage: the connection was refused.`);
});

test('a connection that breaks now and then costs nothing', async () => {
  const { url, received } = await startCollector((_, response) =>
    received.length % 2 === 1 ? response.destroy() : response.writeHead(201).end(),
  );
  expect(statuses(await sendEvents(events, { url, backoffMs: 1 }))).toBe('sent '.repeat(6).trim());
});

test.each([
  [429, '', '', 'unanswered skipped', 3],
  [503, '', '', 'unanswered skipped', 3],
  [500, '/hook', '{}', 'unanswered skipped', 3],
  [500, '', '<html>No route', 'unanswered skipped', 3],
  [500, '', '{}', 'refused refused', 2],
  [400, '', '', 'refused refused', 2],
  [401, '', '', 'denied skipped', 1],
  [404, '', '', 'denied skipped', 1],
])('%i at "%s" with "%s" gives %s, in %i requests', async (status, path, body, expected, requests) => {
  const { url, received } = await startCollector((_, response) => response.writeHead(status).end(body));
  expect(statuses(await sendEvents(events.slice(0, 2), { url: url + path, retries: 2, backoffMs: 1 }))).toBe(expected);
  expect(received).toHaveLength(requests);
});

test('waits as long as the server asks', async () => {
  const times: number[] = [];
  const { url } = await startCollector((_, response) =>
    response.writeHead(times.push(Date.now()) === 1 ? 429 : 201, { 'retry-after': '1' }).end(),
  );
  expect(statuses(await sendEvents(one, { url, backoffMs: 1 }))).toBe('sent');
  expect(times[1]! - times[0]!).toBeGreaterThan(900);
});

test('a named header carries the key, and the values of extra headers stay out of the reason', async () => {
  const { url, received } = await startCollector(({ headers }, response) =>
    response.writeHead(400).end(`${headers['x-api-key']} ${headers['x-token']} ${String(headers['x-token']).slice(6)}`),
  );
  const options = { url, apiKey, apiKeyHeader: 'X-API-Key', headers: { 'X-Token': 'Token second-secret' }, gzip: true };
  expect((await sendEvents(one, options))[0]!.reason).toBe('HTTP 400: ••• ••• •••.');
  expect(received).toMatchObject([{ event: one[0], headers: { 'x-api-key': apiKey, 'content-encoding': 'gzip' } }]);
  expect(received[0]!.headers.authorization).toBeUndefined();
});

test.each([{ 'Bad hunter2': 'x' }, { Good: 'hunter2\r\nHost: x' }, { Host: 'hunter2' }])(
  'refuses %j',
  async (headers) => {
    const { url } = await startCollector();
    await expect(sendEvents(one, { url, headers })).rejects.toThrow(/^(?!.*hunter2).*header/);
  },
);

test('a silent server times out', async () => {
  const { url } = await startCollector(() => {});
  expect((await sendEvents(one, { url, timeoutMs: 50, retries: 0 }))[0]!.reason).toContain('timed out after 0.05 s');
});

test('cancelling ends the request under way and sends no more', async () => {
  const cancellation = new AbortController();
  const { url, received } = await startCollector(({ event }, response) =>
    event.job.name === 'B' ? cancellation.abort() : response.writeHead(201).end(),
  );
  const results = await sendEvents(events, { url, signal: cancellation.signal });
  expect(statuses(results)).toBe('sent sent cancelled cancelled cancelled cancelled');
  expect(received).toHaveLength(3);
});
