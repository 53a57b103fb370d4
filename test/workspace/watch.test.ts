import { cpSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NAMES_PER_PART } from '../../server/src/workspace/files/watcher';
import { copying, folderOf, inputsOf, item, open, write, type Files } from './support';

async function watching(files: Files, roots?: string[]) {
  const folder = folderOf(files);
  const workspace = await open(folder, { roots });
  await workspace.index();
  await workspace.watch(() => void workspace.index());
  const until = (expected: unknown, read = () => workspace.jobs().map(({ job }) => `${job.folder}/${job.name}`)) =>
    expect.poll(() => workspace.isCurrent && read(), { timeout: 30_000 }).toEqual(expected);
  return { folder, workspace, until };
}

test.each([undefined, ['P/process/A_0.1.item']])(
  'sees saves in place, by renaming and by deleting (%j)',
  async (roots) => {
    const { folder, workspace, until } = await watching(item('P/process/A_0.1', copying('/0').xml()), roots);
    const name = 'P/process/A_0.1.item';
    const saved = (dir: string) => until([`${dir}/in.csv`], () => inputsOf(workspace, 'A'));

    write(folder, { [name]: '' });
    write(folder, { [name]: copying('/1').xml() });
    await saved('/1');
    write(folder, { [`${name}.tmp`]: copying('/2').xml() });
    renameSync(`${folder}/${name}.tmp`, `${folder}/${name}`);
    await saved('/2');
    rmSync(`${folder}/${name}`);
    write(folder, { [name]: copying('/3').xml() });
    await saved('/3');
    expect(workspace.problems()).toEqual([]);
  },
);

test('follows a folder that is renamed, written to and deleted', async () => {
  const { folder, until } = await watching({ ...item('P/process/old/A_0.1'), ...item('P/process/B_0.1') });
  renameSync(`${folder}/P/process/old`, `${folder}/P/process/temp`);
  await until(['process/temp/A', 'process/B']);
  write(folder, item('P/process/temp/C_0.1'));
  await until(['process/temp/A', 'process/B', 'process/temp/C']);
  rmSync(`${folder}/P/process/temp`, { recursive: true });
  await until(['process/B']);
});

test('survives a branch switch that replaces the project', async () => {
  const branch = (prefix: string): Files =>
    Object.assign({}, ...Array.from({ length: 500 }, (_, at) => item(`P/process/f${at % 20}/${prefix}${at}_0.1`)));
  const { folder, workspace, until } = await watching(branch('Old'));
  rmSync(`${folder}/P`, { recursive: true });
  write(folder, branch('New'));
  const names = () => workspace.jobs().map(({ job }) => job.name.slice(0, 3));
  await until(Array(500).fill('New'), names);
  write(folder, item('P/process/f3/Zed_0.1'));
  await until([...Array(500).fill('New'), 'Zed'], names);
});

test('follows a tree that is watched in parts, as they and the folders above them come and go', async () => {
  const padding = Object.fromEntries(
    Array.from({ length: NAMES_PER_PART }, (_, at) => [`P/code/f${at % 2}/${at}`, '']),
  );
  const { folder, until } = await watching({ ...padding, ...item('P/process/a/A_0.1') });
  const at = (path: string) => `${folder}/${path}`;
  write(folder, item('P/process/a/B_0.1'));
  await until(['process/a/A', 'process/a/B']);

  rmSync(at('P/process'), { recursive: true });
  await until([]);
  write(folder, item('P/process/a/C_0.1'));
  await until(['process/a/C']);

  renameSync(at('P'), at('.old'));
  cpSync(at('.old'), at('P'), { recursive: true });
  write(folder, item('P/process/a/D_0.1'));
  await until(['process/a/C', 'process/a/D']);
  write(folder, item('P/process/a/E_0.1'));
  await until(['process/a/C', 'process/a/D', 'process/a/E']);
});

test('catches up with what changed before it started', async () => {
  const folder = folderOf(item('P/process/A_0.1', copying('/old').xml()));
  const workspace = await open(folder);
  await workspace.index();
  write(folder, { ...item('P/process/A_0.1', copying('/newer').xml()), ...item('P/process/B_0.1') });
  let calls = 0;
  await workspace.watch(() => calls++);
  await workspace.index();
  expect([calls, workspace.jobs().length, inputsOf(workspace, 'A')]).toEqual([1, 2, ['/newer/in.csv']]);
});

test('what Studio builds and logs leaves the index current', async () => {
  const folder = folderOf({ ...item('P/process/A_0.1'), 'P/poms/x': '', 'P/run.log': '' });
  const workspace = await open(folder);
  await workspace.index();
  workspace.filesChanged(write(folder, { ...item('P/poms/process/A_0.1'), 'P/temp/y': '', 'P/run.log': 'more' }));
  expect(workspace.isCurrent).toBe(true);
});
