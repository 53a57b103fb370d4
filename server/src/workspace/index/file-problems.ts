import type { JobLineage } from '../../model/job-lineage';
import { childOf, isWithin, nameOf } from '../../model/paths';
import { placeKey, startOf } from '../../model/place';
import type { Problem } from '../../model/problem';
import { readProperties } from '../../talend/properties';
import { readItem } from '../../talend/read-item';
import { problemOfFault, unreadable } from '../files/file-problems';
import { isArchiveName, isItemName } from '../files/folder-names';
import { isListed } from '../files/scope';
import type { ProjectSet } from '../project-set';
import type { Standing } from '../projects/jobs';
import { compareVersions, pickVersion } from '../projects/versions';
import { tagsAnything } from '../settings/tag-rules';

const WHY_NOT_CURRENT: Record<Exclude<Standing, 'current'>, string> = {
  'older-version': 'the job has a newer version',
  recycled: "the job is in Studio's recycle bin",
  copy: 'it is a copy of another job',
};

/** The problems that no job's analysis finds: those of the files around the jobs. */
export class FileProblems {
  private readonly ofTree: () => Problem[];
  private readonly ofProject: (root: string) => Problem[];
  /** The current joblets and context groups, which no job may happen to read. */
  private readonly sharedItemsIn: (root: string) => string[];
  private readonly ofItem: (file: string) => Problem | undefined;
  private readonly ofOrphan: (file: string) => Problem | undefined;

  constructor(private readonly projectSet: ProjectSet) {
    const { memos, sources, projects } = projectSet;
    this.sharedItemsIn = memos.derived((root) => {
      const shelves = projects.shelves(root);
      return [...shelves.joblet.items, ...shelves['context-group'].items]
        .flatMap((versions) => pickVersion(versions, 'Latest')?.file ?? [])
        .filter((file) => isListed(sources.scope(), file));
    });
    this.ofTree = memos.derived(() => [...this.findRefusals(), ...this.checkRoots()]);
    this.ofProject = memos.derived((root) => this.checkProject(root));
    this.ofItem = memos.derived((file) => {
      const { fact, problem } = sources.factOf(file, 'fault', (text) => readItem(file, text).fault);
      return fact ? problemOfFault(fact) : problem;
    });
    this.ofOrphan = memos.derived((file) => this.checkOrphan(file));
  }

  /** Yields wherever the work may be interrupted. */
  *collect(lineages: () => JobLineage[]): Generator<void, Problem[]> {
    const { projects } = this.projectSet;
    const lists = [this.ofTree(), this.findUnusedOverrides(lineages), this.findUnusedTags(lineages)];
    for (const root of projects.roots().filter((each) => !projects.isBuiltCopy(each))) {
      for (const file of this.sharedItemsIn(root)) yield void this.ofItem(file);
      lists.push(this.ofProject(root));
      yield;
    }
    return lists.flat();
  }

  private checkProject(root: string): Problem[] {
    const { projects, jobs, sources } = this.projectSet;
    const { items = [], orphans = [] } = projects.layout(root) ?? {};
    const listed = (file: string): boolean => isListed(sources.scope(), file);
    const heads = items.filter(({ file }) => listed(file)).map(({ file }) => projects.head(file));
    return [
      ...projects.details(root).problems,
      ...heads.map((head) => (head.kind === 'other' ? undefined : head.problem)),
      ...heads.map((head) => jobs.duplicateProblem(head.file)),
      ...this.sharedItemsIn(root).map((file) => this.ofItem(file)),
      ...orphans.filter(listed).map((file) => this.ofOrphan(file)),
    ].filter((problem) => problem !== undefined);
  }

  /** A `.properties` file without its item matters only when it would have been the current job. */
  private checkOrphan(file: string): Problem | undefined {
    const { projects, sources } = this.projectSet;
    const { properties } = readProperties(file, sources.read(file).text ?? '');
    if (properties?.type !== 'ProcessItem' || properties.isRecycled) return undefined;
    const { byId, byLabel } = projects.shelves(projects.rootOf(file)).job;
    const [newest] = byId.get(properties.id ?? '') ?? byLabel.get(properties.label) ?? [];
    if (newest && compareVersions(newest.version, properties.version ?? '0') >= 0) return undefined;
    const effect = newest ? `version ${newest.version} is used in its place` : 'the job is left out';
    const message = `${nameOf(file)} has no .item file beside it, so ${effect}. Restore the item, or delete this file.`;
    return { code: 'missing-item', message, place: startOf(file) };
  }

  /** A folder that cannot be listed matters where jobs could be expected in it. */
  private findRefusals(): Problem[] {
    const { tree } = this.projectSet.sources;
    return tree.allFolders().flatMap((folder) =>
      [...folder.refusals].flatMap(([name, cause]) => {
        const path = name ? childOf(folder.path, name) : folder.path;
        const matters = name !== '' || folder.isInArchive || folder.holdsItems || tree.scope.named.includes(path);
        const isOurs = tree.scope.named.some((named) => isWithin(path, named));
        return matters && isOurs ? [unreadable(path, cause)] : [];
      }),
    );
  }

  /** Says why a file that the user named gives no job. */
  private checkRoots(): Problem[] {
    const { sources, jobs, projects } = this.projectSet;
    const { tree } = sources;
    return tree.scope.roots.flatMap((root): Problem[] => {
      if (tree.folder(root)) return [];
      if (tree.stampOf(root) === 0) return [unreadable(root, 'it does not exist')];
      if (isArchiveName(root)) return [];
      if (!isItemName(root)) return [unreadable(root, 'it is no folder, .zip archive or .item file')];
      const standing = projects.head(root).kind === 'job' ? jobs.standing(root) : 'current';
      if (standing === 'current') return [];
      const message = `${nameOf(root)} is left out: ${WHY_NOT_CURRENT[standing]}.`;
      return [{ code: 'not-a-current-job', message, place: startOf(root) }];
    });
  }

  /** A misspelt entry would make an audit come out clean. A file above the roots serves other jobs too. */
  private findUnusedTags(lineages: () => JobLineage[]): Problem[] {
    const { settings, sources } = this.projectSet;
    const scope = sources.scope();
    const rules = settings
      .allTagRules()
      .filter(({ place: { file } }) => isListed(scope, file) || file === scope.configFile);
    const jobs = rules.length > 0 ? lineages() : [];
    const message =
      'This entry tags nothing: no job, dataset or column has such a name. Check its spelling with "find", or remove it.';
    return rules.flatMap(({ rule, place }) => (tagsAnything(rule, jobs) ? [] : { code: 'unused-tag', message, place }));
  }

  /** Only for a file inside the roots: one above them also serves jobs that were not analysed. */
  private findUnusedOverrides(lineages: () => JobLineage[]): Problem[] {
    const { settings, sources } = this.projectSet;
    const overrides = settings.allOverrides().filter(({ place }) => isListed(sources.scope(), place.file));
    const used = new Set(overrides.length > 0 ? lineages().flatMap((each) => each.usedOverrides.map(placeKey)) : []);
    const message =
      'This override matches no expression. Check its job, its component and the spelling of its expression, or remove it.';
    return overrides
      .filter(({ place }) => !used.has(placeKey(place)))
      .map(({ place }) => ({ code: 'unused-override', message, place }));
  }
}
