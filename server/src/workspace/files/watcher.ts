import { watch, type FSWatcher } from 'chokidar';
import { sum } from '../../model/collections';
import { isWithin } from '../../model/paths';
import { runInSlices } from '../pace';
import { fileFrom, pathFrom } from './disk';
import type { FileTree, Folder } from './file-tree';

/** Studio saves an item in several writes, and git changes many files: wait for a pause, but not for ever. */
const QUIET_MS = 60;
const LONGEST_WAIT_MS = 1000;
/** With a handle for each folder, chokidar reads all that it is given at once, and nothing else runs meanwhile. */
export const NAMES_PER_PART = 1000;
const OUT_OF_HANDLES = ['ENOSPC', 'EMFILE', 'ENFILE', 'ENOMEM', 'ENOSYS'];

export interface WatchListeners {
  /** After the tree has taken changes in. */
  onChange(): void;
  /** Watching has ended, as when the system runs out of watch handles. */
  onFailure(error: Error): void;
}

/** Keeps a tree in step with the disk. */
export class Watcher {
  /** Settles once changes are seen, or watching has failed. */
  readonly ready: Promise<void>;
  /** Of all but the parts. */
  private main?: FSWatcher;
  /** The folders of a large tree that have a watcher to themselves, once their turn has come. */
  private readonly parts = new Map<string, FSWatcher | undefined>();
  /** One handle for a whole tree. On Windows, a handle on each folder would keep those above it from being renamed. */
  private readonly isRecursive = process.platform === 'win32' || process.platform === 'darwin';
  private readonly changed = new Set<string>();
  private timer?: NodeJS.Timeout;
  private firstChangeAt = 0;
  private isClosed = false;
  private stopWaiting?: () => void;

  constructor(
    private readonly tree: FileTree,
    private readonly listeners: WatchListeners,
  ) {
    // What to ignore is known only of folders that are listed.
    this.ready = tree
      .listRest()
      .then(() => this.start())
      .then(() => this.catchUp());
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.stopWaiting?.();
    await Promise.all([this.main, ...this.parts.values()].map(async (watcher) => watcher?.close()));
  }

  private async start(): Promise<void> {
    const areas = this.tree.scope.areas.map(({ folder }) => folder);
    for (const top of this.isRecursive ? [] : areas.flatMap((area) => this.tree.folder(area) ?? []))
      for (const part of divide(top).parts) this.parts.set(part, undefined);
    await this.watch(areas, (watcher) => (this.main = watcher));
    for (const part of this.parts.keys()) await this.watch([part], (watcher) => this.parts.set(part, watcher));
  }

  /** Leaves out the other parts. */
  private async watch(folders: string[], onStart: (watcher: FSWatcher) => void): Promise<void> {
    if (this.isClosed) return;
    const { base } = this.tree.scope;
    const isIgnored = (path: string, isFolder = false): boolean =>
      (this.parts.has(path) && !folders.includes(path)) || this.tree.ignores(path, isFolder);
    const watcher = watch(
      folders.map((folder) => pathFrom(base, folder)),
      {
        backend: this.isRecursive ? 'native-recursive' : 'native',
        ignored: (path, stats) => isIgnored(fileFrom(base, path), stats?.isDirectory()),
        ignoreInitial: true,
        // On Windows, a tree's handle fails with EPERM.
        ignorePermissionErrors: !this.isRecursive,
        followSymlinks: false,
        atomic: false,
      },
    );
    onStart(watcher);
    watcher.on('all', (_, path) => this.note(fileFrom(base, path)));
    watcher.on('unlinkDir', (path) => this.dropPartsBelow(fileFrom(base, path)));
    watcher.on('error', (error) => this.fail(error as NodeJS.ErrnoException));
    await new Promise<void>((resolve) => {
      this.stopWaiting = resolve;
      watcher.once('ready', resolve);
    });
  }

  /** They may have moved with the folder. Whatever takes their place is left to the watcher above. */
  private dropPartsBelow(folder: string): void {
    for (const [part, watcher] of this.parts) {
      if (part === folder || !isWithin(part, folder)) continue;
      this.parts.delete(part);
      void watcher?.close();
      // One that is closed while it starts would never be ready.
      this.stopWaiting?.();
    }
  }

  /** Files may have changed between their discovery and the start of watching. */
  private async catchUp(): Promise<void> {
    const { tree } = this;
    function* reconcileAll(): Generator<void> {
      for (const folder of tree.allFolders()) yield tree.reconcile(folder);
    }
    await runInSlices(reconcileAll(), () => !this.isClosed);
    if (!this.isClosed) this.listeners.onChange();
  }

  private note(path: string): void {
    if (this.changed.size === 0) this.firstChangeAt = performance.now();
    this.changed.add(path);
    if (performance.now() - this.firstChangeAt > LONGEST_WAIT_MS) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), QUIET_MS);
  }

  private flush(): void {
    this.tree.refresh([...this.changed]);
    this.changed.clear();
    this.listeners.onChange();
  }

  /** chokidar answers the loss of a tree's handle with one for each folder, so that ends watching too. */
  private fail(error: NodeJS.ErrnoException): void {
    const isFatal = OUT_OF_HANDLES.includes(error.code ?? '') || (this.isRecursive && error.syscall === 'watch');
    if (this.isClosed || !isFatal) return;
    void this.close();
    // Whatever was under way will not be reported any more.
    for (const { folder } of this.tree.scope.areas) this.changed.add(folder);
    this.flush();
    this.listeners.onFailure(error);
  }
}

/** The parts of a large folder are the largest folders below it that are small enough. */
function divide(folder: Folder): { size: number; parts: string[] } {
  const inner = [...folder.folders.values()]
    .filter((each) => !each.isInArchive)
    .map((each) => ({ ...divide(each), path: each.path }));
  const size = 1 + folder.files.size + sum(inner.map((each) => each.size));
  const parts = inner.flatMap((each) => (each.size > NAMES_PER_PART ? each.parts : each.path));
  return { size, parts: size > NAMES_PER_PART ? parts : [] };
}
