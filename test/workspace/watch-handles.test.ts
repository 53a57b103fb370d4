import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { copying, folderOf, inputsOf, item, open, write, type Files } from './support';

/** Puts `watch` in the place of `fs.watch`, and starts watching as on that platform. */
async function watching(files: Files, platform: string, watch: (...args) => unknown) {
  const folder = folderOf(files);
  const workspace = await open(folder);
  await workspace.index();
  const spy = vi.spyOn(fs, 'watch').mockImplementation(watch as never);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  const failures: Error[] = [];
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  const ready = workspace.watch(
    () => void workspace.index(),
    (error) => failures.push(error),
  );
  Object.defineProperty(process, 'platform', { value: real });
  await ready;
  const names = () => workspace.jobs().map(({ job }) => job.name);
  const until = (expected: unknown, read: () => unknown = names) =>
    expect.poll(() => workspace.isCurrent && read(), { timeout: 30_000 }).toEqual(expected);
  const watched = () => spy.mock.calls.map(([each]) => path.relative(folder, String(each)).replaceAll(path.sep, '/'));
  return { folder, workspace, failures, until, watched };
}

const systemError = (code: string) => Object.assign(new Error(code), { code, syscall: 'watch' });
const realWatch = fs.watch;

describe('with a handle for each folder', () => {
  test('none is spent on what Studio builds', async () => {
    const built = ['P/poms/a/x', 'P/target/x', 'P/temp/x', '.metadata/x'];
    const files = {
      'P/process/temp/A_0.1.item': copying('/0').xml(),
      ...Object.fromEntries(built.map((each) => [each, ''])),
    };
    const { watched } = await watching(files, 'linux', realWatch);
    expect(watched().sort()).toEqual(['', 'P', 'P/process', 'P/process/temp']);
  });

  test.each([
    ['at the start', 'ENOSPC', 5],
    ['at the start', 'EMFILE', 0],
    ['later', 'ENOSPC', 15],
  ])('running out %s (%s) is told once, frees them all and leaves the index at work', async (_, code, allowed) => {
    const jobs = (prefix: string, count: number): Files =>
      Object.assign({}, ...Array.from({ length: count }, (_, at) => item(`P/process/f${at}/${prefix}${at}_0.1`)));
    const held = new Set<fs.FSWatcher>();
    const { folder, workspace, failures } = await watching(jobs('A', 10), 'linux', (...args) => {
      if (held.size >= allowed) throw systemError(code);
      const watcher = realWatch(...(args as [string]));
      held.add(watcher.on('close', () => held.delete(watcher)));
      return watcher;
    });
    const written = write(folder, jobs('B', 20));
    await expect.poll(() => [failures.length, held.size], { timeout: 30_000 }).toEqual([1, 0]);

    // As the editor's own watcher does from here on.
    workspace.filesChanged(written);
    await workspace.index();
    expect([workspace.jobs().length, failures.map(({ message }) => message)]).toEqual([30, [code]]);
  });
});

describe('on Windows', () => {
  async function onWindows() {
    const handle = Object.assign(new EventEmitter(), { close: vi.fn(), ref() {}, unref() {} });
    const files = { ...item('P/process/old/A_0.1', copying('/0').xml()), 'P/poms/x': '' };
    const state = await watching(files, 'win32', (path, options, listener) => {
      return options.recursive ? handle.on('change', listener) : realWatch(path, options, listener);
    });
    const tell = (event: string, name: string | null) => handle.emit('change', event, name && path.normalize(name));
    return { ...state, handle, tell };
  }

  test('only the root is held, and a renamed folder and a saved job are followed', async () => {
    const { folder, workspace, watched, tell, until } = await onWindows();
    expect(watched()).toEqual(['']);
    fs.renameSync(`${folder}/P/process/old`, `${folder}/P/process/new`);
    tell('rename', 'P/process/old');
    tell('rename', 'P/process/new');
    await until(['process/new'], () => workspace.jobs().map(({ job }) => job.folder));
    write(folder, { 'P/process/new/A_0.1.item': copying('/saved').xml() });
    tell('change', 'P/process/new/A_0.1.item');
    await until(['/saved/in.csv'], () => inputsOf(workspace, 'A'));
  });

  test('changes that overflow the buffer are found all the same', async () => {
    const { folder, workspace, tell, until } = await onWindows();
    write(folder, { ...item('P/process/old/A_0.1', copying('/switched').xml()), ...item('P/process/x/B_0.1') });
    tell('change', null);
    await until(['A', 'B']);
    expect(inputsOf(workspace, 'A')).toEqual(['/switched/in.csv']);
  });

  test('the loss of that handle ends watching, with the index up to date', async () => {
    const { folder, handle, failures, until } = await onWindows();
    write(folder, item('P/process/B_0.1'));
    handle.emit('error', systemError('EPERM'));
    await expect.poll(() => failures.length, { timeout: 30_000 }).toBe(1);
    await until(['A', 'B']);
    expect(handle.close).toHaveBeenCalledOnce();
  });
});
