import type { ChangeKind, Difference } from '../../model/changes';
import { append, distinct } from '../../model/collections';
import { identityKey } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import {
  DYNAMIC_COLUMN,
  nodeOf,
  type GraphColumn,
  type GraphDataset,
  type GraphJob,
  type GraphNode,
} from '../../model/graph';
import { withViews, type JobLineage } from '../../model/job-lineage';
import { datasetNamer } from '../../model/names';
import type { Place } from '../../model/place';
import { compareText } from '../../model/text';
import { buildGraph } from '../graph/build';
import { GraphIndex } from '../graph/graph-index';
import { traceGraph } from '../graph/trace';
import { behaviourChanges } from './behaviour';
import { differences, FactFinder, type Facts } from './job-facts';
import { Signatures } from './signatures';

const MAX_CAUSES = 12;

/** What changed in the lineage between two states of the same jobs. */
export interface LineageDiff {
  jobs: JobChange[];
  datasets: DatasetChange[];
  breaks: Break[];
  affected: AffectedJob[];
  /** Why more jobs may be affected. */
  gaps: Gap[];
}

export interface JobChange {
  job: GraphJob;
  change: ChangeKind;
  differences: Difference[];
}

/** A dataset or column is there for as long as any job names it. */
export interface DatasetChange {
  dataset: GraphDataset;
  change: ChangeKind;
  addedColumns: string[];
  removedColumns: string[];
}

/** A column that no job writes any longer, though another job still reads it. */
export interface Break {
  dataset: GraphDataset;
  column: string;
  formerWriters: GraphJob[];
  readers: { job: GraphJob; place?: Place }[];
}

export interface AffectedJob {
  job: GraphJob;
  /** The nearest of the changed jobs that lie upstream of it. */
  causes: GraphJob[];
  hasMoreCauses: boolean;
  /** The datasets through which a change reaches it. */
  through: GraphDataset[];
}

/** `isWanted` narrows the jobs whose changes count. What they break or affect may lie in any job. */
export function diffLineage(
  oldJobs: JobLineage[],
  newJobs: JobLineage[],
  isWanted: (job: JobLineage) => boolean = () => true,
): LineageDiff {
  const [before, after] = [new GraphIndex(buildGraph(oldJobs)), new GraphIndex(buildGraph(newJobs))];
  const wanted = new Set(withViews([...newJobs, ...oldJobs].filter(isWanted)).map(({ job }) => identityKey(job)));
  const signatures = new Signatures();
  const finder = new FactFinder(signatures, datasetNamer([...before.graph.datasets, ...after.graph.datasets]));
  const [oldFacts, newFacts] = [oldJobs, newJobs].map(withViews).map((jobs) => {
    signatures.enter(jobs);
    return new Map(jobs.map((lineage) => [identityKey(lineage.job), finder.of(lineage)]));
  }) as [Map<string, Facts>, Map<string, Facts>];

  const [oldById, newById] = [byId(oldJobs), byId(newJobs)];
  const jobs = [...wanted].sort().flatMap((id): JobChange[] => {
    const [old, current] = [oldFacts.get(id), newFacts.get(id)];
    const [was, is] = [oldById.get(id), newById.get(id)];
    const found = [
      ...differences(old ?? new Map(), current ?? new Map()),
      ...(was && is ? behaviourChanges(was, is) : []),
    ];
    if (!current) return [{ job: { ...before.job(id), place: undefined }, change: 'removed', differences: found }];
    return old && found.length === 0
      ? []
      : [{ job: after.job(id), change: old ? 'changed' : 'added', differences: found }];
  });
  const touched = new Set(jobs.flatMap((each) => each.differences.flatMap(({ dataset }) => dataset?.key ?? [])));
  return {
    jobs,
    datasets: [...touched].sort().flatMap((key) => datasetChange(before.datasets.get(key), after.datasets.get(key))),
    breaks: [...touched].sort().flatMap((key) => breaksIn(key, before, after)),
    ...affectedBy(jobs, after),
  };
}

function byId(jobs: JobLineage[]): Map<string, JobLineage> {
  return new Map(jobs.map((lineage) => [identityKey(lineage.job), lineage]));
}

function datasetChange(old: GraphDataset | undefined, current: GraphDataset | undefined): DatasetChange[] {
  const onlyIn = (own?: GraphDataset, other?: GraphDataset): string[] => {
    const others = new Set(other?.columns.map(({ id }) => id));
    return (own?.columns ?? []).filter(({ id }) => !others.has(id)).map(({ name }) => name);
  };
  const [addedColumns, removedColumns] = [onlyIn(current, old), onlyIn(old, current)];
  if (old && current && addedColumns.length + removedColumns.length === 0) return [];
  const change = !old ? 'added' : !current ? 'removed' : 'changed';
  return [{ dataset: (current ?? old) as GraphDataset, change, addedColumns, removedColumns }];
}

function breaksIn(key: string, before: GraphIndex, after: GraphIndex): Break[] {
  const dataset = after.datasets.get(key);
  return (dataset?.columns ?? []).flatMap((column): Break[] => {
    if (!dataset || writersOf(after, dataset, column).length > 0) return [];
    // In a file that is read by position, a new name breaks nothing, but another column in its place does.
    const [earlier = [], now = []] = [before, after].map((index) =>
      index.readersOf(key).flatMap(({ read }) => read.writtenAs?.[column.id] ?? []),
    );
    const hasMoved = (name: string): boolean =>
      !earlier.includes(name) && before.writersOfColumn(nodeOf(dataset, name).id).length > 0;
    if (now.length > 0 && !now.some(hasMoved)) return [];
    const formerWriters =
      earlier.length > 0 ? before.writersOf(key).map(({ job }) => job) : writersOf(before, dataset, column);
    const isOther = (reader: GraphJob): boolean => formerWriters.some(({ id }) => id !== reader.id);
    const readers = after
      .readersOf(key)
      .filter(({ job, read }) => read.columns.includes(column.id) && isOther(job))
      .map(({ job, read }) => ({ job, place: read.place ?? job.place }));
    return readers.length > 0 ? [{ dataset, column: column.name, formerWriters, readers }] : [];
  });
}

/** A job also writes a column inside a `*`, or by copying a file. A reader's `*` is met by any writer. */
function writersOf(index: GraphIndex, dataset: GraphDataset, column: GraphColumn): GraphJob[] {
  const copies = index.edges('datasets', dataset.key, 'upstream').filter((edge) => edge.isCopy);
  const writers =
    column.name === DYNAMIC_COLUMN
      ? index.writersOf(dataset.key)
      : [column.id, nodeOf(dataset, DYNAMIC_COLUMN).id].flatMap((id) => index.writersOfColumn(id));
  return distinct([...writers.map(({ job }) => job), ...copies.map(({ job }) => index.job(job))], ({ id }) => id);
}

/** One trace serves all changes. Each stop learns of the nearest few, or a chain of changes would cost their square. */
function affectedBy(changes: JobChange[], after: GraphIndex): Pick<LineageDiff, 'affected' | 'gaps'> {
  const arrivals = changes.flatMap(({ job: cause, differences: found }) => {
    const changed = new Set(found.map(({ dataset }) => dataset?.key));
    return found.flatMap((difference) => changedNodes(difference, changed, after)).map((node) => ({ node, cause }));
  });
  const trace = traceGraph(
    after,
    arrivals.map(({ node }) => node),
    { direction: 'downstream', rows: true },
  );
  const causesAt = new Map<string, Set<GraphJob>>();
  for (const { node, cause } of arrivals) {
    const known = causesAt.get(node.id) ?? new Set<GraphJob>();
    // One more than is shown, and one for the job that reads what it changed itself.
    if (known.has(cause) || known.size > MAX_CAUSES + 1) continue;
    causesAt.set(node.id, known.add(cause));
    for (const { target } of trace.stops.get(node.id)?.edges ?? []) arrivals.push({ node: target, cause });
  }
  const reached = new Map<string, { cause: GraphJob; dataset: string }[]>();
  for (const { id: stop, edges, readers, dataset } of trace.stops.values()) {
    for (const id of new Set([...edges.map((edge) => edge.job), ...readers]))
      for (const cause of causesAt.get(stop) ?? []) if (id !== cause.id) append(reached, id, { cause, dataset });
  }
  const affected = [...reached]
    .sort(([a], [b]) => compareText(a, b))
    .map(([id, ways]) => {
      const causes = [...new Set(ways.map(({ cause }) => cause))];
      const through = [...new Set(ways.map(({ dataset }) => after.dataset(dataset)))];
      return {
        job: after.job(id),
        causes: causes.slice(0, MAX_CAUSES),
        hasMoreCauses: causes.length > MAX_CAUSES,
        through,
      };
    });
  return { affected, gaps: trace.gaps.filter(mayHideJobs) };
}

/** Other assumptions add to a trace, and take nothing from it. */
function mayHideJobs({ status, reason }: Gap): boolean {
  return status === 'unknown' || (reason !== 'copied-file' && reason !== 'file-mask');
}

function changedNodes(difference: Difference, changed: Set<string | undefined>, after: GraphIndex): GraphNode[] {
  const { subject, change, dataset, column, aspects, reaches = [] } = difference;
  if (subject === 'component') {
    // An edited query or block of code that shows in some columns affects only their readers.
    const isEdit = aspects.every(({ aspect }) => aspect !== 'setting');
    const isTold = (key: string): boolean => isEdit && changed.has(key);
    return reaches.flatMap((key) => (after.datasets.has(key) && !isTold(key) ? nodeOf(after.dataset(key)) : []));
  }
  const current = dataset && after.datasets.get(dataset.key);
  if (!current || subject === 'input') return [];
  // Where an output has columns, a new source shows in those that it feeds, and only their readers are affected.
  const isToldByColumns =
    subject === 'output' &&
    change === 'changed' &&
    aspects.every(({ aspect }) => aspect === 'sources') &&
    after.writersOf(current.key).every(({ write }) => write.columns.length > 0);
  return isToldByColumns ? [] : [nodeOf(current, column)];
}
