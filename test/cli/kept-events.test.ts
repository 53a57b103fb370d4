import { readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { typeOf } from '../../server/src/model/event';
import { buildEvents } from '../../server/src/openlineage/events';
import { lineage } from '../openlineage/lineage-builder';
import { startCollector, type Received } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';
import { EXAMPLE, exampleWith, run } from './run';

/** Without the times, and with run ids numbered as they first appear. */
function comparable(received: Received[]): string[] {
  const ids = new Map<string, number>();
  return received.map(({ event }) =>
    JSON.stringify(event, (key, value) => {
      if (key === 'runId') return ids.get(value) ?? ids.set(value, ids.size).get(value);
      return key === 'eventTime' ? undefined : value;
    }),
  );
}

const eventText = (name: string) => JSON.stringify(buildEvents([lineage(name)])[0]);
const namesIn = (received: Received[]) => received.map(({ event }) => event.job.name);

test.each([1, 4, 9])('a collector stopped after %i events gets the same as in an unbroken emit', async (limit) => {
  const [folder, unbroken] = [temporaryFolder(), await startCollector()];
  await run(folder, ['emit', EXAMPLE, '--nest', '--url', unbroken.url]);
  const first = await startCollector((_, response) => {
    if (first.received.length === limit) first.stopListening();
    response.writeHead(201, { connection: 'close' }).end();
  });
  const broken = await run(folder, ['emit', EXAMPLE, '--nest', '--url', first.url, '--retries', '1']);
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringContaining(`Sent ${limit} of 10`) });
  const kept = /run talend-lineage emit "(.*)"/.exec(broken.stderr)![1]!;

  const second = await startCollector(undefined, { port: first.port });
  expect((await run(folder, ['emit', kept, '--url', second.url])).status).toBe(0);
  expect(comparable([...first.received, ...second.received])).toEqual(comparable(unbroken.received));
  expect(readdirSync(kept)).toEqual([]);
  expect(await run(folder, ['emit', kept, '--url', second.url])).toMatchObject({ status: 0 });
});

test('two emits of one kept folder send each event once', async () => {
  const names = ['A', 'B', 'C', 'D', 'E', 'F'];
  const folder = temporaryFolder(Object.fromEntries(names.map((name) => [`${name}.json`, eventText(name)])));
  const { url, received } = await startCollector((_, response) => setTimeout(() => response.writeHead(201).end(), 300));
  const results = await Promise.all([1, 2].map(() => run(folder, ['emit', '.', '--url', url])));
  expect([namesIn(received), results.map(({ status }) => status), readdirSync(folder)]).toEqual([names, [0, 0], []]);
});

test('events that were kept for a wrong address are offered to the right one, and not sent unasked', async () => {
  const [wrong, right] = [await startCollector((_, response) => response.writeHead(404).end()), await startCollector()];
  const state = { XDG_STATE_HOME: temporaryFolder() };
  await run(EXAMPLE, ['emit', '.', '--job', 'LoadSales', '--url', wrong.url], state);
  const { stderr } = await run(EXAMPLE, ['emit', '.', '--job', 'NightlyLoad', '--url', right.url], state);
  const [, kept] = new RegExp(`2 events for 127.0.0.1:${wrong.port} .* emit "(.*)"`).exec(stderr)!;
  expect(namesIn(right.received.splice(0))).toEqual(['NightlyLoad', 'NightlyLoad']);
  await run(EXAMPLE, ['emit', kept!, '--url', right.url], state);
  expect(namesIn(right.received)).toEqual(['LoadSales', 'LoadSales']);
});

test('sends files in the order of their names, and removes only those that were accepted', async () => {
  const folder = temporaryFolder({
    '2.json': eventText('Refused'),
    '3.JSON': `\uFEFF${eventText('Third')}\r\n`,
    '1.json': eventText('First'),
    '4.json': eventText('Cut').slice(0, 90),
    '5.json': eventText('Odd').replaceAll('"inputs":[]', '"inputs":[7]'),
    'settings.json': '{"mine": true}',
    '6.json.draft': eventText('Draft'),
  });
  writeFileSync(`${folder}/0.json`, Buffer.from(`\uFEFF${eventText('Wide')}`, 'utf16le'));
  const { url, received } = await startCollector(({ event }, response) =>
    response.writeHead(event.job.name === 'Refused' ? 422 : 201).end(),
  );
  const { status, stderr } = await run(folder, ['emit', '.', '--url', url]);
  expect(namesIn(received)).toEqual(['Wide', 'First', 'Refused', 'Third']);
  expect(readdirSync(folder)).toEqual(['2.json', '4.json', '5.json', '6.json.draft', 'settings.json']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/settings\.json is no event.*4\.json cannot be sent: .*cut short.*5\.json .*inputs\.0/s);
});

test('an export is sent with parents first and each START before its end, and is never emptied', async () => {
  const [folder, direct, replayed] = [temporaryFolder(), await startCollector(), await startCollector()];
  const flags = ['--nest', '--kind', 'run,dataset', '--out', 'out'];
  await run(folder, ['emit', EXAMPLE, ...flags, '--url', direct.url]);
  const files = readdirSync(`${folder}/out`);
  expect((await run(folder, ['emit', 'out', '--url', replayed.url])).status).toBe(0);
  const [events, expected] = [replayed, direct].map(({ received }) => received.map(({ event }) => event));
  expect(new Set(events)).toEqual(new Set(expected));
  expect(events!.map(typeOf)).toEqual(expected!.map(typeOf));
  expect(events!.map((event) => event.run?.facets.parent)).toEqual(expected!.map((event) => event.run?.facets.parent));
  expect(readdirSync(`${folder}/out`)).toEqual(files);
});

test('a newer emit of a job replaces its kept events, so that they cannot undo it', async () => {
  const [folder, { url, port, stop }] = [temporaryFolder(), await startCollector()];
  const emit = (...args: string[]) =>
    run(folder, ['emit', EXAMPLE, '--url', url, '--keep', 'kept', '--retries', '0', ...args]);
  await stop();
  await emit();
  await emit();
  expect(readdirSync(`${folder}/kept`)).toHaveLength(10);
  await startCollector(undefined, { port });
  await emit('--job', 'Load*');
  expect(readdirSync(`${folder}/kept`).join()).not.toMatch(/-Load/);
  expect(readdirSync(`${folder}/kept`)).toHaveLength(6);
});

test('an event that lies beside projects is not taken for a kept one', async () => {
  const folder = exampleWith({ 'sample.json': eventText('Sample') });
  const { url, received } = await startCollector();
  await run(folder, ['emit', '.', '--url', url]);
  expect(namesIn(received)).toHaveLength(10);
  expect(readdirSync(folder)).toContain('sample.json');
});

test.each([
  [['--job', 'A'], '--job applies to projects'],
  [[EXAMPLE], 'not both'],
])('refuses a folder of events with %j', async (args, message) => {
  const { url } = await startCollector();
  const result = await run(temporaryFolder({ '1.json': eventText('A') }), ['emit', '.', ...args, '--url', url]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
