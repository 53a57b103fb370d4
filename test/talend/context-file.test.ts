import { expect, test } from 'vitest';
import { readContextLines, type ContextFileLayout } from '../../server/src/talend/context-file';
import { readReplacements } from '../../server/src/workspace/settings/read-replacements';
import { analyse } from '../support/lineage';
import { copying } from '../workspace/support';

const read = (text: string, layout: ContextFileLayout) =>
  Object.fromEntries(readContextLines(text, layout).map(({ key, value }) => [key, value]));

test.each([
  ['a=1\r\nb : 2\rc 3', { a: '1', b: '2', c: '3' }],
  ['a=/data/\\\r\n    in\nb=2', { a: '/data/in', b: '2' }],
  ['# C:\\\na=C\\:\\\\\nb=\\u00e9\\ x', { a: 'C:\\', b: 'é x' }],
  ['a=C:\\etl\\2024\nb=', { a: 'C:etl2024', b: '' }],
])('a properties file is read as Java reads it: %j', (text, values) => {
  expect(read(text, {})).toEqual(values);
});

test.each([
  ['"a";"1;2";note\r\n;;\r\nb;"say ""x""";\r\n\x1a', { a: '1;2', b: 'say "x"' }],
  ['a ; 5" disk;x\nb;"open', { a: '5" disk', b: '"open' }],
])('a delimited file may come from a spreadsheet: %j', (text, values) => {
  expect(read(text, { separator: ';', columns: [0, 1] })).toEqual(values);
});

test.each([
  ['dir,/data\n', [expect.stringMatching(/^No line of load\.csv .* separator, ";"/)]],
  ['# Nothing yet\n', []],
])('a file with another separator is not passed over in silence: %j', async (text, messages) => {
  const settings = { IMPLICIT_TCONTEXTLOAD: true, IMPLICIT_TCONTEXTLOAD_FILE: '"load.csv"', FIELDSEPARATOR: '";"' };
  const { problems } = await analyse(copying('/stored').settings(settings), { 'context/load.csv': text });
  expect(problems.map(({ message }) => message)).toEqual(messages);
});

test.each([
  ['/data  # checked', '/data'],
  ['"a # b" # checked', 'a # b'],
  ['TMP#1', 'TMP#1'],
  [' #tmp', '#tmp'],
])('contextReplacement.txt takes dir=%s as %s', (written, value) => {
  expect(readReplacements('f', `[*/*]\ndir=${written}\n`).values[0]?.values[0]?.value).toBe(value);
});
