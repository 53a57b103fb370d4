import type { CatalogDataset } from '../../model/catalog';
import type { Dataset, Identity } from '../../model/dataset';
import type { ConfigurationChange, Fix } from '../../model/fix';
import { addressOf, compareNamespaces, type Likeness } from '../../naming/likeness';
import { showLocation } from '../../naming/location';
import { inCase, showName, type LetterCase } from '../../naming/rules';

export interface NearMiss {
  theirs: Identity;
  /** Completes "They differ in …". */
  reason: string;
  /** Whether the cause is the connection, and not the table or the path. */
  isInNamespace: boolean;
  /** The widest rule that undoes no match comes first. */
  fixes: Fix[];
}

export interface Ours extends Identity {
  uses: Dataset[];
}

interface Difference {
  reason: string;
  /** The lower, the likelier that they are one dataset. */
  doubt: number;
  /** Missing where no general rule is safe. */
  change?: ConfigurationChange;
}

const DOUBTS: Record<Likeness['kind'], number> = {
  spelling: 1,
  'short-host': 1,
  'misspelt-host': 2,
  port: 2,
  'unknown-host': 3,
  'other-host': 4,
};
/** From here on, the two may as well be an original and its copy. */
const WEAK = 4;
const MAX_DOUBT = 5;

/** The candidate that is likeliest to be our dataset under another name, if any is likely at all. */
export function findNearMiss(ours: Ours, candidates: CatalogDataset[], joined: Joined): NearMiss | undefined {
  if (ours.name.startsWith('unresolved/')) return undefined;
  const rated = candidates.flatMap((candidate) => {
    const isOurServer = candidate.isHostUnknown && addressOf(ours.namespace).family === candidate.namespace;
    if (candidate.isHostUnknown && !isOurServer) return [];
    const theirs = { namespace: isOurServer ? ours.namespace : candidate.namespace, name: candidate.name };
    const differences = differencesOf(ours, theirs, joined);
    const doubt = differences?.reduce((sum, each) => sum + each.doubt, 0) ?? Infinity;
    const isCopy = differences?.some((each) => each.doubt >= WEAK) && joined.has(theirs);
    return differences && doubt <= MAX_DOUBT && !isCopy ? [{ theirs, differences, doubt }] : [];
  });
  const [best] = rated.sort((a, b) => a.doubt - b.doubt || (showName(a.theirs) < showName(b.theirs) ? -1 : 1));
  if (!best) return undefined;
  const { theirs, differences } = best;
  return {
    theirs,
    reason: differences.map(({ reason }) => reason).join(', and in '),
    isInNamespace: ours.namespace !== theirs.namespace,
    // No rule outranks `datasetNamespace`.
    fixes: ours.uses[0]?.spelling?.overridden ? [] : fixesOf(ours, theirs, differences),
  };
}

/** The dataset joins, and its columns do not. */
export function columnMiss(ours: Identity, columns: string[], theirs: CatalogDataset): NearMiss | undefined {
  const own = new Set(columns);
  const spellings = new Map(columns.map((name) => [name.toLowerCase(), name]));
  const missed = (theirs.columns ?? []).filter((name) => !own.has(name) && spellings.has(name.toLowerCase()));
  const [example] = missed;
  if (example === undefined) return undefined;
  const letterCase = caseOf((theirs.columns ?? []).filter((name) => spellings.has(name.toLowerCase())).join(' '));
  const changes = letterCase ? [{ key: 'columnCase', entry: ours.namespace, value: letterCase }] : [];
  return {
    theirs: { namespace: ours.namespace, name: ours.name },
    reason: `the case of their columns (${example} there, ${spellings.get(example.toLowerCase())} here)`,
    isInNamespace: false,
    fixes: changes.map((change) => ({ title: titleOf(change), changes: [change] })),
  };
}

function differencesOf(ours: Ours, theirs: Identity, joined: Joined): Difference[] | undefined {
  const isFile = ours.uses[0]?.kind === 'file';
  const likeness =
    ours.namespace === theirs.namespace ? undefined : compareNamespaces(ours.namespace, theirs.namespace);
  if (isFile && (ours.name !== theirs.name || ours.namespace === 'file')) return pathDifference(ours, theirs, joined);
  if (ours.namespace !== theirs.namespace && !likeness) return undefined;
  const isInUse = joined.hasAnyIn(ours.namespace);
  const alias = isInUse ? undefined : { key: 'namespaceAliases', entry: ours.namespace, value: theirs.namespace };
  const ofNamespace = likeness ? [{ reason: likeness.reason, doubt: DOUBTS[likeness.kind], change: alias }] : [];
  const ofName = ours.name === theirs.name ? [] : nameDifferences(ours, theirs, joined);
  return ofName && [...ofNamespace, ...ofName];
}

function nameDifferences(ours: Ours, theirs: Identity, joined: Joined): Difference[] | undefined {
  const namespaces = [ours.namespace, theirs.namespace];
  const [own, other] = [ours.name.split('.'), theirs.name.split('.')];
  const isEqual = (fromEnd: number): boolean => own.at(fromEnd)?.toLowerCase() === other.at(fromEnd)?.toLowerCase();
  if (ours.name.toLowerCase() === theirs.name.toLowerCase()) {
    const value = caseOf(theirs.name);
    const isSafe = value && namespaces.every((each) => joined.isAllIn(value, each));
    const change = isSafe ? { key: 'nameCase', entry: theirs.namespace, value } : undefined;
    return [{ reason: 'case', doubt: 1, change }];
  }
  if (ours.uses[0]?.kind !== 'table') return undefined;
  if (own.length !== other.length) {
    const [short = [], long = []] = [own, other]
      .map((parts) => parts.map((part) => part.toLowerCase()))
      .sort((a, b) => a.length - b.length);
    const isPart = short.length > 1 && short.every((part) => long.includes(part));
    return isPart ? [{ reason: 'a database or schema that one leaves out', doubt: 2 }] : undefined;
  }
  if (own.length !== 3) return undefined;
  if (isEqual(-2)) return [{ reason: 'the database', doubt: own[0] === '*' ? 2 : WEAK }];
  const isAssumed = (dataset: Dataset): boolean => dataset.spelling?.isSchemaAssumed === true;
  if (!isEqual(-3) || !ours.uses.every(isAssumed)) return undefined;
  const isSafe =
    own.with(1, other[1] ?? '').join('.') === theirs.name && !namespaces.some((each) => joined.assumesSchemaIn(each));
  const change = isSafe
    ? { key: 'defaultSchemas', entry: `${theirs.namespace} ${own[0]}`, value: other[1] ?? '' }
    : undefined;
  return [{ reason: 'the schema, which the job does not set', doubt: 2, change }];
}

/** The same file name in the same innermost folder, under another root. */
function pathDifference(ours: Ours, theirs: Identity, joined: Joined): Difference[] | undefined {
  const [own = [], other = []] = [ours, theirs].map((each) => showLocation(each).split('/'));
  if (own.join('/').toLowerCase() === other.join('/').toLowerCase()) {
    return [{ reason: own.join('/') === other.join('/') ? 'a leading slash' : 'case', doubt: 1 }];
  }
  const pathLength = (each: Identity): number => each.name.split('/').filter(Boolean).length;
  let shared = 0;
  while (shared < Math.min(pathLength(ours), pathLength(theirs)) && own.at(-shared - 1) === other.at(-shared - 1))
    shared++;
  if (shared < 2) return undefined;
  // The mapping keeps one shared folder, so that it never takes in a whole disk.
  const [entry = '', value = ''] = [own, other].map((parts) => parts.slice(0, 1 - shared).join('/'));
  const isSafe = !joined.hasAnyBelow(entry);
  return [
    { reason: 'where the folder is', doubt: WEAK, change: isSafe ? { key: 'pathMappings', entry, value } : undefined },
  ];
}

function fixesOf(ours: Identity, theirs: Identity, differences: Difference[]): Fix[] {
  const changes = differences.flatMap(({ change }) => change ?? []);
  const alone = { key: 'datasetAliases', entry: showName(ours), value: showName(theirs) };
  const general = changes.length === differences.length ? [{ title: changes.map(titleOf).join('; '), changes }] : [];
  return [...general, { title: `Use ${showName(theirs)} for this dataset alone`, changes: [alone] }];
}

function titleOf({ key, entry, value }: ConfigurationChange): string {
  if (key === 'defaultSchemas') return `Make ${String(value)} the default schema of ${entry}`;
  if (!key.endsWith('Case')) return `Use ${String(value)} in place of ${entry}`;
  return `Write the ${key === 'nameCase' ? 'names' : 'columns'} in ${entry} in ${String(value)} case`;
}

function caseOf(text: string): LetterCase | undefined {
  return (['lower', 'upper'] as const).find((each) => inCase(text, each) === text);
}

/** Our datasets that the catalog has already. A fix that would rename one of them is not offered. */
export class Joined {
  private readonly names = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly namespaces = new Map<string, { lower: boolean; upper: boolean; assumesSchema: boolean }>();

  add(ours: Identity, uses: Dataset[]): void {
    const { namespace, name } = ours;
    const { lower = true, upper = true, assumesSchema = false } = this.namespaces.get(namespace) ?? {};
    this.names.add(showName(ours));
    this.namespaces.set(namespace, {
      lower: lower && inCase(name, 'lower') === name,
      upper: upper && inCase(name, 'upper') === name,
      assumesSchema: assumesSchema || uses.some(({ spelling }) => spelling?.isSchemaAssumed),
    });
    const location = uses[0]?.kind === 'file' ? showLocation(ours) : '';
    for (const { index } of location.matchAll(/\//g)) this.folders.add(location.slice(0, index));
  }

  has(name: Identity): boolean {
    return this.names.has(showName(name));
  }

  hasAnyIn(namespace: string): boolean {
    return this.namespaces.has(namespace);
  }

  hasAnyBelow(folder: string): boolean {
    return this.folders.has(folder);
  }

  isAllIn(letterCase: LetterCase, namespace: string): boolean {
    return this.namespaces.get(namespace)?.[letterCase] ?? true;
  }

  assumesSchemaIn(namespace: string): boolean {
    return this.namespaces.get(namespace)?.assumesSchema ?? false;
  }
}
