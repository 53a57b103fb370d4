import { nameOf, parentOf } from '../../model/paths';
import type { FileTree } from '../files/file-tree';
import type { Cache } from './cache';

/** By a file's name: its signature, and what was found in it while it had that. */
type FolderFacts = Map<string, { signature: string; facts: Map<string, unknown> }>;

/**
 * Small things that were found in a file, such as its digest. They spare a second run the reading of files whose size,
 * inode and times are the same. A folder's facts are one entry of the cache, and must hold no secret.
 */
export class FileFacts {
  private readonly folders = new Map<string, { id: string; files: FolderFacts; hasChanged?: boolean }>();

  constructor(private readonly cache: Cache) {}

  /** `find` may depend only on the file's name and content. If it throws, nothing is kept. */
  of<T>(tree: FileTree, file: string, name: string, find: () => T): T {
    const signature = this.cache.isOnDisk ? tree.lastingSignature(file) : undefined;
    if (signature === undefined) return find();
    const folder = this.folderAt(tree, parentOf(file));
    let known = folder.files.get(nameOf(file));
    if (known?.signature !== signature) folder.files.set(nameOf(file), (known = { signature, facts: new Map() }));
    if (!known.facts.has(name)) {
      known.facts.set(name, find());
      folder.hasChanged = true;
    }
    return known.facts.get(name) as T;
  }

  *save(): Generator<void> {
    for (const [key, { id, files, hasChanged }] of this.folders) {
      this.folders.delete(key);
      if (hasChanged) yield this.cache.set(id, files);
    }
  }

  private folderAt(tree: FileTree, path: string): { files: FolderFacts; hasChanged?: boolean } {
    const key = `${tree.scope.base}\0${path}`;
    let folder = this.folders.get(key);
    if (!folder) {
      const id = this.cache.idOf('facts', key);
      const files = this.cache.get<FolderFacts>(id) ?? (new Map() as FolderFacts);
      for (const name of files.keys()) if (!tree.folder(path)?.files.has(name)) files.delete(name);
      this.folders.set(key, (folder = { id, files }));
    }
    return folder;
  }
}
