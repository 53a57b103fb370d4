import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { LineageChanges } from '../model/changes';
import { isWithin, nameOf } from '../model/paths';
import { rangeIn, type Place, type SourceRange } from '../model/place';
import { describeFinding, findingOf, hasErrors, isFileProblem } from '../model/problem';
import { Refusal } from '../model/refusal';
import type { JobSelection } from '../model/requests';
import { compareStates, type ComparedState } from '../views/diff/changes';
import { existingPath, normalisePath } from '../workspace/files/disk';
import { findCheckout, findCommit, GitError, type Checkout } from '../workspace/git';
import { addIgnoredFiles, writeRevision } from '../workspace/revision';
import type { ProjectSummary, Workspace, WorkspaceOptions } from '../workspace/workspace';
import { openWorkspace } from './open-workspace';
import { checkContext, jobsNamed, type Listener } from './selection';

export interface DiffOptions extends Omit<WorkspaceOptions, 'roots'>, Pick<JobSelection, 'job'> {
  showPath: (file: string) => string;
  listener: Listener;
}

/** A name is a path if there is one, else a git revision of the other side's path or of the working folder. */
export async function diffOf(
  oldName: string,
  newName: string,
  options: DiffOptions,
): Promise<{ changes: LineageChanges; hasUnreadFiles: boolean }> {
  const { listener, job } = options;
  const states = new ComparedStates(options, options.showPath, listener.progress('Analysing jobs'));
  try {
    const folder = [newName, oldName].find((name) => existsSync(name));
    const ofRevision = (name: string): Promise<ComparedState> =>
      states
        .ofRevision(name, [existingPath(folder ?? '.')], { facesWorkTree: folder !== undefined })
        .catch((error: unknown) => {
          throw error instanceof GitError ? new Refusal(`"${name}" is no file or folder. ${error.message}`) : error;
        });
    const revision = existsSync(oldName) ? undefined : await ofRevision(oldName);
    const current = existsSync(newName)
      ? await states.ofFolder(newName, existingPath(newName))
      : await ofRevision(newName);
    const old = revision ?? (await states.ofFolderLike(oldName, existingPath(oldName), current));

    const findings = [old, current].flatMap(({ label, workspace, locate }) => {
      const own = workspace
        .fileProblems()
        .filter(isFileProblem)
        .map((problem) => findingOf(problem, locate));
      for (const finding of own) listener.tell(`In ${label}: ${describeFinding(finding)}`);
      return own;
    });
    const jobs = [...old.workspace.jobs(), ...current.workspace.jobs()];
    if (jobs.length === 0) throw new Refusal(`No Talend job was found in ${old.label} or in ${current.label}.`);
    checkContext(current.workspace.jobs().length > 0 ? current.workspace : old.workspace);
    const wanted = new Set(job ? jobsNamed(jobs, job) : jobs);
    return { changes: compareStates(old, current, (each) => wanted.has(each)), hasUnreadFiles: hasErrors(findings) };
  } finally {
    await states.close();
  }
}

/** An indexed workspace as it stands, unsaved text included, against a revision of its folders. */
export async function changesSince(
  workspace: Workspace,
  revision: string,
  showPath: DiffOptions['showPath'],
): Promise<LineageChanges> {
  const states = new ComparedStates(workspace.options, showPath);
  try {
    const old = await states.ofRevision(revision, workspace.options.roots, { facesWorkTree: true });
    await workspace.index();
    return compareStates(old, states.of('the workspace', workspace));
  } finally {
    await states.close();
  }
}

/** Opens the states to compare, and removes the copies that it made for them when it is closed. */
class ComparedStates {
  private readonly folders: string[] = [];
  private readonly workspaces: Workspace[] = [];

  /** `spell` gives the form in which a file's path is shown. */
  constructor(
    private readonly options: Omit<WorkspaceOptions, 'roots'>,
    private readonly spell: (file: string) => string,
    private readonly onProgress?: (done: number, total: number) => void,
  ) {}

  /** A workspace that is open already. It stays open. */
  of(label: string, workspace: Workspace): ComparedState {
    return this.side(label, workspace, new Map());
  }

  async ofFolder(label: string, root: string): Promise<ComparedState> {
    return this.of(label, await this.open([root]));
  }

  /** The roots as a revision has them. Roots outside a repository stay as they are, unless all of them are. */
  async ofRevision(
    revision: string,
    roots: string[],
    { facesWorkTree }: { facesWorkTree: boolean },
  ): Promise<ComparedState> {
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
  async ofFolderLike(label: string, root: string, other: ComparedState): Promise<ComparedState> {
    const side = await this.ofFolder(label, root);
    const [own, wanted] = [onlyProject(side), onlyProject(other)];
    const extension = /\.zip$/i.exec(root)?.[0] ?? '';
    const isNamedByFolder =
      own?.root === side.workspace.fileOf(normalisePath(root)) && own.name + extension === nameOf(own.root);
    if (!wanted || !isNamedByFolder || own.name === wanted.name) return side;
    const copy = await this.newFolder(wanted.name.replace(/[\\/]|^\.+$/g, '_') + extension);
    await cp(await realpath(root), copy, { recursive: true, filter: (file) => path.basename(file) !== '.git' });
    return this.side(label, await this.open([copy]), new Map([[normalisePath(copy), normalisePath(root)]]));
  }

  async close(): Promise<void> {
    await Promise.all(this.workspaces.map((workspace) => workspace.close()));
    await Promise.all(this.folders.map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
  }

  /** A place in a copy is shown in the file that it was copied from. */
  private side(label: string, workspace: Workspace, originals: Map<string, string>): ComparedState {
    const locate = (place: Place): SourceRange => {
      const file = workspace.pathOf(place.file);
      const [copy = '', original = ''] = [...originals].find(([folder]) => isWithin(file, folder)) ?? [];
      return rangeIn(this.spell(original + file.slice(copy.length)), workspace.rangeOf(place));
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

function onlyProject({ workspace }: ComparedState): ProjectSummary | undefined {
  const projects = workspace.projects();
  return projects.length === 1 ? projects[0] : undefined;
}
