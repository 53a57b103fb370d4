import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { normalisePath } from '../../server/src/workspace/files/disk';
import { pathOf, uriOf } from '../../server/src/protocol/uris';
import { shownUri } from '../../server/src/views/problems/sarif';
import { shownPath, spelledAsOnDisk } from '../../server/src/workspace/files/disk';
import { folderOf } from './support';

test.each([
  [String.raw`C:\Mes jobs\été.item`, 'file:///c%3A/Mes%20jobs/%C3%A9t%C3%A9.item'],
  [String.raw`c:\Mes jobs\été.item`, 'file:///C:/Mes%20jobs/été.item'],
  [String.raw`\\?\D:\R&D #1\100%.item`, 'file:/D:/R%26D%20%231/100%25.item'],
  [String.raw`\\NAS\Etl$\a.item`, 'file://nas/Etl%24/a.item'],
  [String.raw`\\nas\etl\a.item`, 'file://NAS/etl/a.item'],
  [String.raw`\\?\UNC\nas\etl\a.item`, 'file:////nas/etl/a.item'],
  [String.raw`\\wsl.localhost\Debian\home\a.item`, 'file://wsl.localhost/Debian/home/a.item'],
])('the disk and an editor agree on %s', (typed, uri) => {
  const path = normalisePath(typed, win32);
  expect(pathOf(uri)).toBe(path);
  expect(pathOf(uriOf(path))).toBe(path);
});

test.each([
  ['c:/Mes jobs/P/é #1.item', String.raw`C:\mes jobs`, 'P/é #1.item', 'P/%C3%A9%20%231.item'],
  ['c:/Mes jobs/a.item', String.raw`C:\Other`, 'c:/Mes jobs/a.item', 'file:///c:/Mes%20jobs/a.item'],
  ['d:/P/a.item', 'C:\\', 'd:/P/a.item', 'file:///d:/P/a.item'],
  ['//nas/etl/P/a.item', String.raw`\\NAS\etl`, 'P/a.item', 'P/a.item'],
  ['//nas/etl/P/a.item', String.raw`C:\Work`, '//nas/etl/P/a.item', 'file://nas/etl/P/a.item'],
])('the command line shows %s from %s', (file, from, shown, uri) => {
  expect(shownPath(file, from, win32)).toBe(shown);
  expect(shownUri(shown, win32)).toBe(uri);
});

test('a path that was typed in another case, or with composed accents, takes the spelling of the disk', () => {
  const name = 'Été/process/Load_0.1.item'.normalize('NFD');
  const folder = folderOf({ [name]: '' });
  expect(spelledAsOnDisk(`${folder}/été/PROCESS/load_0.1.item`)).toBe(`${folder}/${name}`);
});
