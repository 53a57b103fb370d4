import type { JobReference } from '../../components/host';
import { groupBy } from '../../model/collections';
import type { JobIdentity } from '../../model/job-lineage';
import { commonFolder, nameOf, parentOf, relativeTo } from '../../model/paths';
import { startOf } from '../../model/place';
import type { Problem } from '../../model/problem';
import { digestOf } from '../cache/digest';
import type { Sources } from '../files/sources';
import type { Memos } from '../memo';
import type { Settings } from '../settings/settings';
import type { Projects } from './projects';
import { compareDepth, newestOf, pickVersion, type ItemHead } from './versions';

export type Standing = 'current' | 'older-version' | 'recycled' | 'copy';

/** How a job stands towards the others that have its namespace and name. Most have none. */
type Claim = { copyOf: string; namespace?: undefined } | { copyOf?: undefined; namespace: string; problem: Problem };

/** Decides which items are the jobs, and gives each an identity of its own. */
export class Jobs {
  /** The files of a project's current jobs, sorted. */
  readonly currentIn: (root: string) => string[];
  /** Any item has one, so that old versions and joblets can be shown too. */
  readonly identity: (file: string) => JobIdentity;
  private readonly namespaceOf: (root: string) => string;
  private readonly claimsIn: (namespace: string) => Map<string, Claim>;
  /** The newest version of each job that is not in the recycle bin, by label. */
  private readonly claimantsIn: (namespace: string) => Map<string, string[]>;
  /** The same for copies that differ only in their encoding and line ends. */
  private readonly textDigest: (file: string) => string | undefined;

  constructor(
    memos: Memos,
    sources: Sources,
    private readonly projects: Projects,
    settings: Settings,
  ) {
    this.namespaceOf = memos.derived((root) => {
      return settings.configurationIn(root).jobNamespace ?? `talend://${storable(projects.label(root).toLowerCase())}`;
    });
    const rootsByNamespace = memos.derived(() => groupBy(projects.roots(), (root) => this.namespaceOf(root)));
    this.claimantsIn = memos.derived((namespace) => {
      const files = (rootsByNamespace().get(namespace) ?? []).flatMap((root) => this.newestIn(root));
      return groupBy(files, (file) => projects.head(file).label);
    });
    this.textDigest = memos.derived(
      (file) => sources.factOf(file, 'text', (text) => digestOf(text.replace(/\r\n?/g, '\n').trim())).fact,
    );
    this.claimsIn = memos.derived((namespace) => {
      const contested = [...this.claimantsIn(namespace).values()].filter((files) => files.length > 1);
      return new Map(contested.flatMap((files) => [...this.settle(namespace, files)]));
    });
    this.currentIn = memos.derived((root) => {
      const claims = this.claimsIn(this.namespaceOf(root));
      return this.newestIn(root).filter((file) => !claims.get(file)?.copyOf);
    });
    this.identity = memos.derived((file) => this.identify(file));
  }

  standing(file: string): Standing {
    const root = this.projects.rootOf(file);
    const versions = this.projects.shelves(root).job.byFile.get(file) ?? [];
    const [newest] = versions;
    const head = this.projects.head(file);
    if (head.isRecycled || newest?.isRecycled) return 'recycled';
    if (!newest || this.projects.isBuiltCopy(root) || this.claimOf(file)?.copyOf) return 'copy';
    if (newestOf(versions).some((each) => each.file === file)) return 'current';
    return newest.version === head.version ? 'copy' : 'older-version';
  }

  /** A tRunJob's project prefix is often left over from an import, so it only ranks the places to look. */
  find(root: string, { id, project, label, version }: JobReference): JobIdentity | undefined {
    const reach = this.projects.reach(root);
    const isNamed = (each: string): boolean => this.projects.label(each).toLowerCase() === project?.toLowerCase();
    const lookUp = (roots: string[], index: 'byId' | 'byLabel', key?: string): ItemHead[] | undefined =>
      key ? roots.map((each) => this.projects.shelves(each).job[index].get(key)).find(Boolean) : undefined;
    // Separate exports of one project refer to each other's jobs.
    const elsewhere = (): string[] =>
      [project ?? '', this.projects.label(root)].flatMap((name) => this.projects.labelled(name, root));
    const versions =
      lookUp([...reach.filter(isNamed), ...reach], 'byId', id) ??
      lookUp(reach, 'byLabel', label) ??
      lookUp(elsewhere(), 'byId', id);
    const file = pickVersion(versions, version)?.file;
    return file === undefined ? undefined : this.identity(this.claimOf(file)?.copyOf ?? file);
  }

  duplicateProblem(file: string): Problem | undefined {
    const claim = this.claimOf(file);
    return claim?.namespace === undefined ? undefined : claim.problem;
  }

  private claimOf(file: string): Claim | undefined {
    return this.claimsIn(this.namespaceOf(this.projects.rootOf(file))).get(file);
  }

  private newestIn(root: string): string[] {
    if (this.projects.isBuiltCopy(root)) return [];
    const { items } = this.projects.shelves(root).job;
    return items.flatMap((versions) => newestOf(versions).map(({ file }) => file)).sort();
  }

  private settle(namespace: string, files: string[]): Map<string, Claim> {
    const [keeper = '', ...others] = files.toSorted(compareDepth);
    const claims = new Map<string, Claim>();
    const distinct = [keeper];
    const taken = new Set([namespace]);
    for (const file of others) {
      const copyOf = distinct.find(
        (other) => this.textDigest(other) && this.textDigest(other) === this.textDigest(file),
      );
      if (copyOf) {
        claims.set(file, { copyOf });
        continue;
      }
      const shared = commonFolder(this.projects.rootOf(keeper), this.projects.rootOf(file));
      const wanted = `${namespace}/${storable(relativeTo(shared, parentOf(file)) || nameOf(file))}`;
      let own = wanted;
      for (let count = 2; taken.has(own); count++) own = `${wanted}/${count}`;
      taken.add(own);
      distinct.push(file);
      const message =
        `Another job is also called ${this.projects.head(file).label} in ${namespace}: ` +
        `${relativeTo(shared, keeper)}. This one is given the namespace ${own}. Rename or remove one of them.`;
      const related = [{ message: 'The job that keeps the name', place: startOf(keeper) }];
      claims.set(file, { namespace: own, problem: { code: 'duplicate-job', message, place: startOf(file), related } });
    }
    return claims;
  }

  private identify(file: string): JobIdentity {
    const root = this.projects.rootOf(file);
    const { label, id, version, purpose, description, authorId } = this.projects.head(file);
    const { users, studioVersion } = this.projects.details(root);
    return {
      file,
      name: label,
      namespace: this.claimOf(file)?.namespace ?? this.namespaceOf(root),
      project: this.projects.label(root),
      projectRoot: root,
      folder: relativeTo(root, parentOf(file)),
      id,
      version,
      purpose,
      description,
      author: users.get(authorId ?? '') || undefined,
      studioVersion,
    };
  }
}

/** Keeps to the characters that Marquez stores unchanged. Letters of other scripts stay distinct, as their codes. */
function storable(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .replace(/[^\w.:/@+-]/gu, (character) =>
      /\p{L}/u.test(character) ? `u${character.codePointAt(0)?.toString(16)}` : '_',
    )
    .slice(0, 400);
}
