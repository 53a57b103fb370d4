import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../server/src/workspace/files/limits';
import { job } from '../support/job-builder';
import { complaints, copying, indexed, inputsOf, item, listing, projectXml, write, zip } from './support';

const exported = { 'SHOP/talend.project': projectXml('SHOP'), ...item('SHOP/process/Load_0.1', copying('/own').xml()) };

/** Respells names in place, since yazl writes only well-formed ones. */
function respell(archive: Buffer, from: string, to: string): Buffer {
  return Buffer.from(archive.toString('latin1').replaceAll(from, to), 'latin1');
}

test('an export is read in place', async () => {
  const { workspace, folder } = await indexed({ 'a.ZIP': await zip(exported) }, { roots: ['a.ZIP'] });
  const file = `${folder}/a.ZIP/SHOP/process/Load_0.1.item`;
  expect(workspace.jobs().map(({ job }) => workspace.pathOf(job.file))).toEqual([file]);
  expect(workspace.textOf(file)).toBe(copying('/own').xml());
});

test.each(['folder', 'zip'])('a %s holds exports beside the files that complete them', async (kind) => {
  const bundle = { 'jobs/a.zip': await zip(exported), 'contextReplacement.txt': '[Load/Default]\ndir=/manual' };
  const { workspace } = await indexed(kind === 'zip' ? { 'all.zip': await zip(bundle) } : bundle);
  expect(inputsOf(workspace, 'Load')).toEqual(['/manual/in.csv']);
});

test("backslashes, a Windows code page and macOS's twin files change nothing", async () => {
  const plain = await zip({
    'P/process/AnnXe_0.1.item': job().xml(),
    '__MACOSX/P/process/._A_0.1.item': '\0\x05',
    'P/process/._B_0.1.item': '\0\x05',
  });
  // The second step clears the flag that says that names are UTF-8.
  const archive = respell(
    respell(plain, 'P/process/AnnXe', 'P\\process\\Ann\x82e'),
    '\x00\x08\x08\x00',
    '\x00\x00\x08\x00',
  );
  const { workspace } = await indexed({ 'a.zip': archive });
  expect([listing(workspace), complaints(workspace)]).toEqual([['talend://p Année 0.1'], []]);
});

test('an entry that leads outside is left out', async () => {
  const archive = respell(await zip({ ...exported, 'XX/process/Out_0.1.item': job().xml() }), 'XX/', '../');
  const { workspace } = await indexed({ 'a.zip': archive });
  expect([listing(workspace), complaints(workspace)]).toEqual([
    ['talend://shop Load 0.1'],
    ['unreadable-file a.zip:1'],
  ]);
});

test('an entry that inflates past its stated size costs only itself', async () => {
  const archive = await zip({ ...exported, 'SHOP/process/Big_0.1.item': ' '.repeat(1_000_000) });
  archive.writeUInt32LE(100, archive.lastIndexOf('PK\x01\x02') + 24);
  const { workspace } = await indexed({ 'a.zip': archive });
  expect(listing(workspace)).toEqual(['talend://shop Load 0.1']);
  expect(workspace.problems()[0]?.message).toBe('Big_0.1.item cannot be read: its archive is damaged.');
});

test('an archive past the size limit is refused whole', async () => {
  const archive = await zip({ ...exported, a: '', b: '' });
  const last = archive.lastIndexOf('PK\x01\x02');
  for (const at of [last, archive.lastIndexOf('PK\x01\x02', last - 1)]) archive.writeUInt32LE(3e9, at + 24);
  const { workspace } = await indexed({ 'a.zip': archive });
  expect(workspace.problems()[0]?.message).toBe('a.zip cannot be read: it unpacks to more than the limit of 4 GB.');
});

test('an archive with too many entries is refused whole', async () => {
  const { archiveEntries } = LIMITS;
  onTestFinished(() => void (LIMITS.archiveEntries = archiveEntries));
  LIMITS.archiveEntries = 2;
  const archive = await zip({ ...item('P/process/A_0.1'), ...item('P/process/B_0.1') });
  const { workspace } = await indexed({ 'many.zip': archive, ...item('Q/process/C_0.1') });
  expect(workspace.problems().map(({ message }) => message)).toEqual([
    'many.zip cannot be read: it has more than the limit of 2 entries.',
  ]);
  expect(listing(workspace)).toEqual(['talend://q C 0.1']);
});

test('archives nest only so deep', async () => {
  let archive = await zip(exported);
  for (let depth = 0; depth < 3; depth++) archive = await zip({ 'inner.zip': archive });
  const { workspace } = await indexed({ 'a.zip': archive }, { roots: ['a.zip'] });
  expect(workspace.problems()[0]?.message).toContain('archives nest deeper than the limit of 3');
});

test('a truncated export is a problem, and an archive of data is none', async () => {
  const cut = (await zip(exported)).subarray(0, 400);
  const { workspace } = await indexed({
    'cut.zip': cut,
    'data.zip': await zip({ 'a.csv': '1' }),
    'lfs.zip': 'pointer',
  });
  expect(complaints(workspace)).toEqual(['unreadable-file cut.zip:1']);
});

test('an export that is replaced is read again', async () => {
  const { workspace, folder } = await indexed({ 'a.zip': await zip(exported) });
  workspace.filesChanged(write(folder, { 'a.zip': await zip(item('P/process/New_0.1')) }));
  expect(workspace.isCurrent).toBe(false);
  await workspace.index();
  expect(listing(workspace)).toEqual(['talend://p New 0.1']);
});
