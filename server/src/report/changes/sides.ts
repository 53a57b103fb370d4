import { cp, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isWithin, nameOf, normalisePath } from '../../workspace/files/paths';
import { openWorkspace } from '../../workspace/open';
import type { ProjectSummary, Workspace, WorkspaceOptions } from '../../workspace/workspace';
import { findCheckout, findCommit, GitError, type Checkout } from '../git';
import { locationOf, type Locate } from '../location';
import { addIgnoredFiles, writeRevision } from './revision';

/** One of the two states that are compared. Its workspace is indexed. */
export interface Side {
  /** As the user knows it: a folder, or a revision with its commit. */
  label: string;
  workspace: Workspace;
  locate: Locate;
  warnings: string[];
}

/** Opens sides, and removes the copies that it made for them when it is closed. */
export class Sides {
  private readonly folders: string[] = [];
  private readonly workspaces: Workspace[] = [];

  /** `spell` gives the form in which a file's path is shown. */
  constructor(
    private readonly options: Omit<WorkspaceOptions, 'roots'>,
    private readonly spell: (file: string) => string,
    private readonly onProgress?: (done: number, total: number) => void,
  ) {}

  /** A workspace that is open already. It stays open. */
  of(label: string, workspace: Workspace): Side {
    return this.side(label, workspace, new Map());
  }

  async ofFolder(label: string, root: string): Promise<Side> {
    return this.of(label, await this.open([root]));
  }

  /** The roots as a revision has them. Roots outside a repository stay as they are, unless all of them are. */
  async ofRevision(revision: string, roots: string[], { facesWorkTree }: { facesWorkTree: boolean }): Promise<Side> {
    const checkouts = await Promise.all(roots.map((root) => findCheckout(root).catch((error: Error) => error)));
    const [first] = checkouts;
    if (checkouts.every((each) => each instanceof Error)) {
      throw new GitError(
        `${revision} cannot be read from ${roots.join(', ') || 'here'}: ${(first as Error | undefined)?.message}`,
      );
    }
    const [originals, commits, warnings] = [new Map<string, string>(), new Set<string>(), [] as string[]];
    const copyOf = async (checkout: Checkout): Promise<string> => {
      const commit = await findCommit(checkout.top, revision);
      if (!commit) throw new GitError(`The repository in ${checkout.top} has no revision "${revision}".`);
      // A project without `talend.project` is named after its folder.
      const folder = await this.newFolder(path.basename(checkout.top));
      await mkdir(folder);
      warnings.push(...(await writeRevision(checkout, commit, folder)));
      if (facesWorkTree) await addIgnoredFiles(checkout, folder);
      originals.set(normalisePath(folder), normalisePath(checkout.top));
      commits.add(commit.slice(0, 7));
      return path.join(folder, checkout.path);
    };
    const copies: string[] = [];
    for (const [at, each] of checkouts.entries())
      copies.push(each instanceof Error ? (roots[at] as string) : await copyOf(each));
    const ids = [...commits].join(', ');
    const label = revision.startsWith(ids) ? ids : `${revision} (${ids})`;
    return { ...this.side(label, await this.open(copies), originals), warnings };
  }

  /** Without `talend.project`, the folders `old` and `new` would be two projects, with no job in common. */
  async ofFolderLike(label: string, root: string, other: Side): Promise<Side> {
    const side = await this.ofFolder(label, root);
    const [own, wanted] = [onlyProject(side), onlyProject(other)];
    const extension = /\.zip$/i.exec(root)?.[0] ?? '';
    const isNamedByFolder = own?.root === normalisePath(root) && own.name + extension === nameOf(own.root);
    if (!wanted || !isNamedByFolder || own.name === wanted.name) return side;
    const copy = await this.newFolder(wanted.name.replace(/[\\/]|^\.+$/g, '_') + extension);
    await cp(await realpath(root), copy, { recursive: true, filter: (file) => path.basename(file) !== '.git' });
    return this.side(label, await this.open([copy]), new Map([[normalisePath(copy), own.root]]));
  }

  async close(): Promise<void> {
    await Promise.all(this.workspaces.map((workspace) => workspace.close()));
    await Promise.all(this.folders.map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
  }

  /** A place in a copy is shown in the file that it was copied from. */
  private side(label: string, workspace: Workspace, originals: Map<string, string>): Side {
    const locate: Locate = (place) => {
      const [copy = '', original = ''] = [...originals].find(([folder]) => isWithin(place.file, folder)) ?? [];
      return { ...locationOf(workspace, place), file: this.spell(original + place.file.slice(copy.length)) };
    };
    return { label, workspace, locate, warnings: [] };
  }

  private async open(roots: string[]): Promise<Workspace> {
    const workspace = await openWorkspace({ ...this.options, roots });
    this.workspaces.push(workspace);
    await workspace.index(this.onProgress);
    return workspace;
  }

  private async newFolder(name: string): Promise<string> {
    const parent = await realpath(await mkdtemp(path.join(tmpdir(), 'talend-lineage-')));
    this.folders.push(parent);
    return path.join(parent, name || 'repository');
  }
}

function onlyProject({ workspace }: Side): ProjectSummary | undefined {
  const projects = workspace.projects();
  return projects.length === 1 ? projects[0] : undefined;
}
