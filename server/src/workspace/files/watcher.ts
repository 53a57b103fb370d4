import { watch, type FSWatcher } from 'chokidar';
import { runInSlices } from '../index/pace';
import { fileFrom, pathFrom } from './disk';
import type { FileTree } from './file-tree';

/** Studio saves an item in several writes, and git changes many files: wait for a pause, but not for ever. */
const QUIET_MS = 60;
const LONGEST_WAIT_MS = 1000;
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
  private watcher?: FSWatcher;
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
    await this.watcher?.close();
  }

  private async start(): Promise<void> {
    if (this.isClosed) return;
    const { tree } = this;
    const { base, areas } = tree.scope;
    this.watcher = watch(
      areas.map((area) => pathFrom(base, area.folder)),
      {
        backend: this.isRecursive ? 'native-recursive' : 'native',
        ignored: (path, stats) => tree.ignores(fileFrom(base, path), stats?.isDirectory() ?? false),
        ignoreInitial: true,
        // On Windows, a tree's handle fails with EPERM.
        ignorePermissionErrors: !this.isRecursive,
        followSymlinks: false,
        atomic: false,
      },
    );
    this.watcher.on('all', (_, path) => this.note(fileFrom(base, path)));
    this.watcher.on('error', (error) => this.fail(error as NodeJS.ErrnoException));
    await new Promise<void>((resolve) => {
      this.stopWaiting = resolve;
      this.watcher?.once('ready', resolve);
    });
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
