import { expect, test } from 'vitest';
import { pathOf, uriOf } from '../../server/src/protocol/uris';
import { temporaryFolder } from '../support/temporary-folder';

test.each([
  ['file:///c%3A/Mes%20jobs/%C3%A9t%C3%A9.item', 'c:/Mes jobs/été.item'],
  ['file://server/share/a%23b.item', '//server/share/a#b.item'],
  ['file:///home/a/100%25.item', '/home/a/100%.item'],
])('%s is %s', (uri, path) => {
  expect(pathOf(uri)).toBe(path);
  expect(uriOf(path)).toBe(uri);
});

test('folds the drive letter, and leaves revisions alone', () => {
  expect(pathOf('file:///C:/a.item')).toBe('c:/a.item');
  expect(pathOf('git:/a.item?ref')).toBeUndefined();
});

test('tells an archive from a folder with such a name', () => {
  const root = temporaryFolder({ 'real.ZIP': '', 'unpacked.zip/a.item': '' });
  expect(uriOf(`${root}/real.ZIP/a.item`)).toMatch(/^talend-archive:/);
  expect(uriOf(`${root}/unpacked.zip/a.item`)).toMatch(/^file:/);
});
