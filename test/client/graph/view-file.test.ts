import path from 'node:path';
import { expect, test } from 'vitest';
import { readViewFile, writeViewFile, type SavedView } from '../../../client/src/graph/view-file';
import { cardId, DEFAULT_VIEW } from '../../../server/src/model/view';

const file = path.resolve('/home/me/repo/views/sales.talend-view.json');
const table = cardId('dataset', { namespace: 'postgres://db:5432', name: 'dw."a\nb"' });
const saved: SavedView = {
  source: { kind: 'export', folder: path.resolve('/home/me/repo/out') },
  view: {
    ...DEFAULT_VIEW,
    focus: cardId('job', { namespace: 'talend://P', name: 'Load' }),
    depth: 3,
    direction: 'upstream',
    selected: { card: table, row: 'total' },
    expanded: [{ card: table, direction: 'downstream', times: 2 }],
    unfolded: [table],
  },
};

test('a view comes back as it was saved, however an editor then saved the file', () => {
  const text = writeViewFile(file, saved);
  for (const variant of [text, `\uFEFF${text}`, text.replaceAll('\n', '\r\n'), text.trim()])
    expect(readViewFile(file, variant)).toEqual(saved);
});

test('it holds no path of this machine, and moves with its repository', () => {
  const text = writeViewFile(file, saved);
  expect(JSON.parse(text)).toMatchObject({ formatVersion: 1, folder: '../out' });
  expect(text).not.toContain('repo');
  expect(readViewFile(path.resolve('/team/views/v.json'), text).source).toEqual({
    kind: 'export',
    folder: path.resolve('/team/out'),
  });
});

test('a folder that was typed on Windows is found on any system', () => {
  const text = JSON.stringify({ formatVersion: 1, source: 'export', folder: '..\\out' });
  expect(readViewFile(file, text).source).toEqual(saved.source);
});

test('only the version is required, and unknown keys are passed over', () => {
  expect(readViewFile(file, '{"formatVersion": 1, "later": true}')).toEqual({
    view: { ...DEFAULT_VIEW, influences: true },
    source: { kind: 'workspace' },
  });
});

test.each([
  ['', 'it is empty'],
  ['{\n"formatVersion": 1,\n}', 'it is not valid JSON at line 3'],
  ['// ours\n{"formatVersion": 1}', 'it is not valid JSON at a "/"'],
  ['{"formatVersion": ', 'it is not valid JSON'],
  ['{\n<<<<<<< HEAD\n"depth": 1\n=======\n"depth": 2\n>>>>>>> main\n}', 'it has a merge conflict at line 2'],
  ['null', 'its content is null (expected object, received null)'],
  ['{}', 'its formatVersion is missing'],
  ['{"formatVersion": "1"}', 'its formatVersion is "1" (expected 1)'],
  ['{"formatVersion": 2}', 'its format 2 needs a newer version of Talend Lineage'],
  ['{"formatVersion": 1, "depth": 0}', 'its depth is 0 (expected number to be >=1)'],
  [
    '{"formatVersion": 1, "source": "Export"}',
    'its source is "Export" (expected one of "workspace"|"export"|"marquez")',
  ],
  ['{"formatVersion": 1, "focus": {"kind": "job"}}', 'its focus.name is missing'],
  ['{"formatVersion": 1, "source": "export"}', 'its folder is missing'],
])('%j is refused with the cause', (text, cause) => {
  expect(() => readViewFile(file, text)).toThrow(`sales.talend-view.json cannot be shown: ${cause}.`);
});
