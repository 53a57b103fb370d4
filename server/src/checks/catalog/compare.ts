import type { CatalogContents, CatalogDataset, StoredEdge } from '../../model/catalog';
import { groupBy } from '../../model/collections';
import type { Dataset, Identity } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import { lastPart } from '../../model/names';
import { addressOf } from '../../naming/likeness';
import { showName } from '../../naming/rules';
import { writtenNamesIn } from '../../openlineage/datasets';
import { DatasetSpellings } from '../../openlineage/spellings';
import { columnMiss, findNearMiss, Joined, type NearMiss } from './near-miss';

export interface Comparison {
  source: string;
  /** Sorted by namespace and name. */
  datasets: ComparedDataset[];
  staleEdges: StaleEdge[];
  /** The catalog names no server, so only names were compared. */
  isByNameOnly: boolean;
  faults: string[];
}

/** The name is the one that events carry. */
export interface ComparedDataset extends Identity {
  status: 'matched' | 'near-miss' | 'absent';
  /** Absent for other tools: the catalog has it only because it was emitted from here. */
  isOnlyOurs?: boolean;
  nearMiss?: NearMiss;
  uses: { dataset: Dataset; lineage: JobLineage }[];
}

export interface StaleEdge extends StoredEdge {
  target: Identity;
  /** A job that writes the target. */
  writer: { dataset: Dataset; lineage: JobLineage };
}

/** Compares the datasets of `jobs` with a catalog. `allJobs` decide their spelling, and which of its jobs are ours. */
export function compareWithCatalog(jobs: JobLineage[], allJobs: JobLineage[], contents: CatalogContents): Comparison {
  const spelling = new DatasetSpellings(allJobs);
  const isOurJob = ourJobs(allJobs);
  // What we emitted ourselves is in the catalog under any name, right or wrong, and proves nothing.
  const isTheirs = ({ jobs: users = [], isOurs }: CatalogDataset): boolean =>
    users.length > 0 ? !users.every(isOurJob) : !isOurs;
  const theirs = groupBy(contents.datasets.filter(isTheirs), ({ name }) => lastPart(name));
  const candidatesFor = ({ name }: Identity): CatalogDataset[] => theirs.get(lastPart(name)) ?? [];
  const matchOf = (ours: Identity): CatalogDataset | undefined =>
    candidatesFor(ours).find((each) => isSame(ours, each));

  const all = datasetsOf(allJobs, spelling);
  const joined = new Joined();
  for (const ours of all.filter(matchOf))
    joined.add(
      ours,
      ours.uses.map(({ dataset }) => dataset),
    );
  const stored = new Map(contents.datasets.map((each) => [showName(each), each]));
  const datasets = (jobs === allJobs ? all : datasetsOf(jobs, spelling)).map((ours): ComparedDataset => {
    const match = matchOf(ours);
    const uses = ours.uses.map(({ dataset }) => dataset);
    const nearMiss = match
      ? columnMiss(ours, columnsOf(ours, spelling), match)
      : findNearMiss({ ...ours, uses }, candidatesFor(ours), joined);
    if (nearMiss) return { ...ours, status: 'near-miss', nearMiss };
    return match
      ? { ...ours, status: 'matched' }
      : { ...ours, status: 'absent', isOnlyOurs: stored.has(showName(ours)) };
  });

  const shown = new Set(datasets.map(showName));
  const staleEdges = all.flatMap((ours) => {
    const { edges = [], jobs: users = [] } = stored.get(showName(ours)) ?? {};
    const hasOtherWriter = users.some((job) => job.writes && !isOurJob(job));
    return edges.length === 0 || hasOtherWriter || !shown.has(showName(ours))
      ? []
      : staleEdgesOf(ours, edges, spelling);
  });
  const isByNameOnly = contents.datasets.some(({ isHostUnknown }) => isHostUnknown);
  return { source: contents.source, datasets, staleEdges, isByNameOnly, faults: contents.faults };
}

type OurDataset = Omit<ComparedDataset, 'status'>;

/** Writers come first among a dataset's uses. */
function datasetsOf(jobs: JobLineage[], spelling: DatasetSpellings): OurDataset[] {
  const byKey = new Map<string, OurDataset>();
  for (const side of ['outputs', 'inputs'] as const) {
    for (const lineage of jobs) {
      for (const { dataset } of lineage[side]) {
        const { namespace, name } = spelling.identity(dataset);
        const use = { dataset, lineage };
        if (!byKey.get(dataset.key)?.uses.push(use)) byKey.set(dataset.key, { namespace, name, uses: [use] });
      }
    }
  }
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, ours]) => ours);
}

/** A nested job, or one target's share of a job, has the job's name among the dotted parts of its own. */
function ourJobs(jobs: JobLineage[]): (job: Identity) => boolean {
  const names = new Set(jobs.map(({ job }) => showName(job)));
  return ({ namespace, name }) =>
    namespace.startsWith('talend://') || name.split('.').some((part) => names.has(showName({ namespace, name: part })));
}

function isSame(ours: Identity, theirs: CatalogDataset): boolean {
  const namespace = theirs.isHostUnknown ? addressOf(ours.namespace).family : ours.namespace;
  return ours.name === theirs.name && namespace === theirs.namespace;
}

function columnsOf({ uses }: OurDataset, spelling: DatasetSpellings): string[] {
  return uses.flatMap(({ dataset, lineage }) =>
    [...lineage.outputs, ...lineage.inputs]
      .filter((each) => each.dataset === dataset)
      .flatMap(({ columns }) => columns.map(({ name }) => spelling.field({ dataset, column: name }).name)),
  );
}

function staleEdgesOf({ uses, ...target }: OurDataset, edges: StoredEdge[], spelling: DatasetSpellings): StaleEdge[] {
  const keyOf = ({ column, source }: StoredEdge): string => `${column}\n${showName(source)}\n${source.column}`;
  const writes = uses.flatMap(({ dataset, lineage }) =>
    lineage.outputs.flatMap((output) =>
      output.dataset === dataset ? { output, namesOf: writtenNamesIn(lineage.inputs) } : [],
    ),
  );
  const [writer] = uses;
  if (!writer || writes.length === 0) return [];
  const stale = new Map(edges.map((edge) => [keyOf(edge), edge]));
  const fieldOf = (dataset: Dataset, column: string): string => spelling.field({ dataset, column }).name;
  for (const { output, namesOf } of writes) {
    for (const { name, origins } of output.columns) {
      const column = fieldOf(output.dataset, name);
      for (const origin of origins) {
        const source = spelling.identity(origin.dataset);
        for (const from of namesOf(origin))
          stale.delete(keyOf({ column, source: { ...source, column: fieldOf(origin.dataset, from) } }));
      }
    }
  }
  return [...stale].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, edge]) => ({ ...edge, target, writer }));
}
