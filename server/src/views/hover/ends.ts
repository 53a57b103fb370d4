import { columnKey, identityKey, type ColumnRef, type Dataset } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import { farEnd, nodeOf, type Direction, type GraphNode } from '../../model/graph';
import type { InputDataset, JobLineage } from '../../model/job-lineage';
import { buildGraph } from '../graph/build';
import { GraphIndex } from '../graph/graph-index';
import { traceGraph } from '../graph/trace';
import type { UsedDataset } from '../navigation/dataset-uses';

/** A hover must not wait for a column that half of the workspace uses. */
const MAX_JOBS = 30;

/** Where a value first comes from, or ends up. */
export interface End {
  dataset: Dataset;
  /** Missing where only the dataset is known. */
  column?: string;
  /** The names of the jobs on the way, nearest first. */
  jobs: string[];
  gaps: Gap[];
  /** Upstream: the expression by which the farthest job makes it from no source column. */
  constant?: string;
}

export interface Ends {
  /** Nearest first. A start from which the value goes no further is among them. */
  ends: End[];
  /** More jobs are on the way than were followed, so there may be more ends. */
  isCut: boolean;
}

/** Follows some columns of a job through other jobs. It is `trace`, on a graph of only the jobs that are on the way. */
export function endsOf(
  datasets: Map<string, UsedDataset>,
  own: JobLineage,
  columns: ColumnRef[],
  direction: Direction,
): Ends {
  const starts = columns.map(({ dataset, column }) => nodeOf(dataset, column));
  const jobs = new Map([[identityKey(own.job), own]]);
  const missingAt = (node: GraphNode): JobLineage[] =>
    jobsAt(datasets.get(node.dataset), node, direction).filter(({ job }) => !jobs.has(identityKey(job)));
  let missing = starts.flatMap(missingAt);
  for (;;) {
    for (const lineage of missing) if (jobs.size < MAX_JOBS) jobs.set(identityKey(lineage.job), lineage);
    const reached = follow(new GraphIndex(buildGraph([...jobs.values()])), starts, direction);
    missing = reached.flatMap(({ node }) => missingAt(node));
    if (missing.length > 0 && jobs.size < MAX_JOBS) continue;
    const ends = reached.flatMap(({ node, goesOn, ...way }) => {
      const dataset = datasets.get(node.dataset)?.dataset;
      return dataset && !goesOn && missingAt(node).length === 0 ? [{ dataset, column: node.column, ...way }] : [];
    });
    return { ends, isCut: missing.length > 0 };
  }
}

interface Reached extends Pick<End, 'jobs' | 'gaps' | 'constant'> {
  node: GraphNode;
  goesOn: boolean;
}

/** Only along the edges that carry the value. */
function follow(index: GraphIndex, starts: GraphNode[], direction: Direction): Reached[] {
  const { stops } = traceGraph(index, starts, { direction, rows: false });
  const reached = new Map(
    starts.map((node): [string, Reached] => [node.id, { node, goesOn: false, jobs: [], gaps: [] }]),
  );
  for (const here of reached.values()) {
    const stop = stops.get(here.node.id);
    for (const edge of stop?.edges ?? []) {
      const node = farEnd(edge, direction);
      if (node.id === here.node.id || (edge.conditional && !edge.kind)) continue;
      here.goesOn = true;
      const jobs = [...new Set([...here.jobs, index.job(edge.job).name])];
      if (!reached.has(node.id))
        reached.set(node.id, { node, goesOn: false, jobs, gaps: [...here.gaps, ...edge.gaps] });
    }
    if (here.goesOn) continue;
    here.gaps.push(...(stop?.gaps ?? []));
    const writers = direction === 'upstream' ? index.writersOfColumn(here.node.id) : [];
    const setter = writers.find(({ write }) => write.status === 'constant');
    if (!setter) continue;
    here.jobs = [...new Set([...here.jobs, setter.job.name])];
    here.constant = setter.write.expression;
  }
  return [...reached.values()];
}

function jobsAt(entry: UsedDataset | undefined, node: GraphNode, direction: Direction): JobLineage[] {
  const uses = direction === 'upstream' ? entry?.writers : entry?.readers.filter(({ used }) => mayRead(used, node));
  return uses?.map(({ lineage }) => lineage) ?? [];
}

/** A file's column may be read by its position, under any name. */
function mayRead({ dataset, columns }: InputDataset, node: GraphNode): boolean {
  if (dataset.kind === 'file' || columns.length === 0 || node.column === undefined || node.column === '*') return true;
  return columns.some(({ name }) => name === '*' || columnKey({ dataset, column: name }) === node.id);
}
