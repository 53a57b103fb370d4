import { parentOf, upwardsFrom } from '../../model/paths';
import type { FileTree } from '../files/file-tree';
import { isArchiveName } from '../files/folder-names';
import type { Cache } from './cache';
import { toBytes, fromBytes } from './bytes';

/** By file: its signature, and what was found in it while it had that. */
type Facts = Map<string, { signature: string; facts: Record<string, unknown> }>;

interface ProjectFacts {
  id: string;
  files: Facts;
  hasChanged?: boolean;
}

/**
 * Small things that were found in a file, such as its digest. They spare a second run the reading of files whose size,
 * inode and times are the same. The facts of a project or an archive are one entry of the cache. They must hold no secret.
 */
export class FileFacts {
  private readonly projects = new Map<string, ProjectFacts>();
  private readonly byFolder = new Map<string, ProjectFacts>();
  private tree?: FileTree;

  constructor(private readonly cache: Cache) {}

  /** `find` may depend only on the file's name and content. If it throws, nothing is kept. */
  of<T>(tree: FileTree, file: string, name: string, find: () => T): T {
    const signature = this.cache.isOnDisk ? tree.lastingSignature(file) : undefined;
    if (signature === undefined) return find();
    const project = this.projectAt(tree, parentOf(file));
    let known = project.files.get(file);
    if (known?.signature !== signature) project.files.set(file, (known = { signature, facts: {} }));
    if (!(name in known.facts)) {
      known.facts[name] = find();
      project.hasChanged = true;
    }
    return known.facts[name] as T;
  }

  *save(): Generator<void> {
    for (const [root, { id, files, hasChanged }] of this.projects) {
      this.projects.delete(root);
      this.byFolder.clear();
      if (hasChanged) yield this.cache.set(id, toBytes(files));
    }
  }

  private projectAt(tree: FileTree, folder: string): ProjectFacts {
    if (tree !== this.tree) for (const known of [this.projects, this.byFolder]) known.clear();
    this.tree = tree;
    let project = this.byFolder.get(folder);
    if (!project) {
      const root =
        [...upwardsFrom(folder)].find((path) => tree.folder(path)?.isProject || isArchiveName(path)) ?? folder;
      project = this.projects.get(root) ?? this.load(tree, root);
      this.projects.set(root, project);
      this.byFolder.set(folder, project);
    }
    return project;
  }

  private load(tree: FileTree, root: string): ProjectFacts {
    const id = this.cache.idOf('facts', tree.scope.base, root);
    const bytes = this.cache.get(id);
    const files: Facts = bytes ? fromBytes(bytes) : new Map();
    if (tree.isListed) for (const file of files.keys()) if (tree.stampOf(file) === 0) files.delete(file);
    return { id, files };
  }
}
