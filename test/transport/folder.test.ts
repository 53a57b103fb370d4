import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { AnyEvent } from '../../server/src/model/event';
import { PRODUCER } from '../../server/src/model/facets';
import { buildEvents } from '../../server/src/openlineage/events';
import { eventFileName } from '../../server/src/transport/event-files';
import { ExportFolder, SUMMARY_FILE } from '../../server/src/transport/folder';
import { lineage } from '../openlineage/lineage-builder';
import { temporaryFolder } from '../support/temporary-folder';

const eventsOf = (...names: string[]) => buildEvents(names.map((name) => lineage(name)));
const summary = { producer: PRODUCER };

function writeEvents(events: Iterable<AnyEvent>, folder: string, withSummary?: object) {
  const writer = new ExportFolder(folder);
  for (const event of events) writer.write(event);
  return writer.finish(withSummary);
}

test('writes each event, pretty-printed, into a folder that it makes', () => {
  const folder = path.join(temporaryFolder(), 'a', 'b');
  const events = eventsOf('Load');
  const { written } = writeEvents(events, folder, summary);
  expect(written).toEqual([
    expect.stringMatching(/^Load-\w{8}\.start\.json$/),
    expect.stringMatching(/complete\.json$/),
  ]);
  expect(readdirSync(folder).sort()).toEqual([...written, SUMMARY_FILE].sort());
  expect(readFileSync(path.join(folder, written[1]!), 'utf8')).toBe(`${JSON.stringify(events[1], undefined, 2)}\n`);
});

test('names are safe on Windows and differ in more than case', () => {
  const odd = ['Load', 'LOAD', 'CON', 'nul.x', '../up', 'a:b*?', 'a b', 'a_b', '売上', '在庫', 'x'.repeat(250)];
  const names = [...eventsOf(...odd), ...buildEvents([lineage('Load', {}, 'talend://other')])].map(eventFileName);
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(24);
  for (const name of names) expect(name).toMatch(/^[\w-]{1,80}-\w{8}\.\w+\.json$/);
});

test('a new export removes what the last one left, and nothing else', () => {
  const theirs = {
    'notes.txt': 'mine',
    'Other-0123abcd.start.json': JSON.stringify({ ...eventsOf('Other')[0], producer: 'https://other.example' }),
    'Broken-0123abcd.start.json': '{',
  };
  const folder = temporaryFolder({ ...theirs, 'Gone-0123abcd.start.json.42.talend-lineage-draft': '{' });
  const first = writeEvents(eventsOf('Gone', 'Kept'), folder, summary);
  const copy = `backup-${first.written[0]}`;
  copyFileSync(path.join(folder, first.written[0]!), path.join(folder, copy));

  const second = writeEvents(eventsOf('Kept'), folder);
  expect(second.removed.sort()).toEqual([...first.written.slice(0, 2), SUMMARY_FILE].sort());
  expect(readdirSync(folder).sort()).toEqual([...Object.keys(theirs), copy, ...second.written].sort());
});

test("someone else's summary is not overwritten", () => {
  const folder = temporaryFolder({ [SUMMARY_FILE]: '{"mine": true}' });
  expect(writeEvents(eventsOf('Load'), folder, summary).failed).toMatchObject([{ file: SUMMARY_FILE }]);
  expect(readFileSync(path.join(folder, SUMMARY_FILE), 'utf8')).toBe('{"mine": true}');
});

test('a file that cannot be written costs only itself and leaves no draft', () => {
  const events = eventsOf('A', 'B');
  const blocked = eventFileName(events[0]!);
  const folder = temporaryFolder({ [`${blocked}/inside.txt`]: '' });
  const { written, failed } = writeEvents(events, folder);
  expect(failed).toMatchObject([{ file: blocked }]);
  expect(written).toHaveLength(3);
  expect(readdirSync(folder)).toHaveLength(4);
});
