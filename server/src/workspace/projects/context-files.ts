import { childOf, depthOf, foldName, isWithin, nameOf, parentOf, upwardsFrom } from '../../model/paths';
import { isItemName } from '../files/folder-names';
import type { Sources } from '../files/sources';
import type { Memos } from '../memo';
import type { Projects } from './projects';

/** Finds the file that a job loads its context from. The job's path is only ever compared, never opened. */
export class ContextFiles {
  private readonly named: (name: string) => string[];
  /** The projects, and every folder above one. */
  private readonly projectFolders: () => Set<string>;

  constructor(
    memos: Memos,
    private readonly sources: Sources,
    private readonly projects: Projects,
  ) {
    const byName = memos.derived(() => indexByName(sources));
    this.named = memos.derived((name) => byName().get(name)?.toSorted() ?? []);
    this.projectFolders = memos.derived(() => new Set(projects.roots().flatMap((root) => [...upwardsFrom(root)])));
  }

  /** Undefined also when different files match equally well, such as `dev/db.properties` and `prod/db.properties`. */
  find(root: string, path: string): string | undefined {
    const wanted = segmentsOf(path);
    const ranked = this.named(wanted[0] ?? '').flatMap((file) => {
      const rank = this.rank(file, root, wanted);
      return rank ? [{ file, rank }] : [];
    });
    const [best, ...others] = ranked.sort((a, b) => compareRanks(b.rank, a.rank));
    if (!best) return undefined;
    const rivals = others.filter(({ rank }) => compareRanks(rank, best.rank) === 0);
    const isClear = rivals.every(({ file }) => this.sources.read(file).text === this.sources.read(best.file).text);
    return isClear ? best.file : undefined;
  }

  /** Higher is better, and earlier numbers count first. */
  private rank(file: string, root: string, wanted: string[]): number[] | undefined {
    const { contextFolders, projectAreas } = this.sources.scope();
    const own = segmentsOf(this.sources.pathOf(file));
    const mismatch = own.findIndex((segment, at) => segment !== wanted[at]);
    const length = mismatch < 0 ? own.length : mismatch;
    const userFolder = contextFolders.findIndex((folder) => isWithin(file, folder));

    // A file belongs with the projects that are nearest to it, and to no others.
    const area = projectAreas.find(({ folder }) => isWithin(file, folder))?.folder;
    const above = area === undefined ? [] : [...upwardsFrom(parentOf(file))].filter((each) => isWithin(each, area));
    const home = above.find((folder) => this.projectFolders().has(folder));
    const isRelated = home === undefined || isWithin(root, home) || this.projects.reach(root).includes(home);
    const isInContextFolder = above.some((folder) => /^contexts?$/i.test(nameOf(folder)));
    const isFound = length > 1 || isInContextFolder || parentOf(file) === (home ?? area);
    if (userFolder < 0 && !(isRelated && isFound)) return undefined;

    const isOwn = home === root;
    return [length, Number(isOwn), userFolder < 0 ? 0 : contextFolders.length - userFolder, depthOf(home ?? '')];
  }
}

/** Leaves out items and their `.properties`, which are most of a workspace. */
function indexByName({ tree }: Sources): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  for (const folder of tree.allFolders()) {
    for (const name of folder.files.keys()) {
      if (isItemName(name) || folder.files.has(name.replace(/(?:properties|screenshot)$|$/, 'item'))) continue;
      const files = byName.get(foldName(name)) ?? [];
      files.push(childOf(folder.path, name));
      byName.set(foldName(name), files);
    }
  }
  return byName;
}

/** From the file's name upwards. */
function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of foldName(path.trim()).split(/[\\/]/)) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments.reverse();
}

function compareRanks(a: number[], b: number[]): number {
  return a.map((value, at) => value - (b[at] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
