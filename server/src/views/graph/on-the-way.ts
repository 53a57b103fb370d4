import { farEnd, type Direction, type GraphNode } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import { buildOutline } from './build';
import { GraphIndex } from './graph-index';
import { brokenChain } from './breaks';

/** The graph with as much explained as a trace from these nodes can reach. `outline` is that of the same jobs. */
export function graphOnTheWay(
  jobs: JobLineage[],
  outline: GraphIndex,
  starts: GraphNode[],
  direction: Direction,
): GraphIndex {
  const explained = new Set<string>();
  const reached = new Set(starts.map(({ dataset }) => dataset));
  for (const key of reached) {
    const isFile = outline.dataset(key).kind === 'file';
    // A file's readers say which of its writers' columns they mean.
    const readers = direction === 'downstream' || isFile ? outline.readersOf(key) : [];
    for (const { job } of [...readers, ...(direction === 'upstream' ? outline.writersOf(key) : [])])
      explained.add(job.id);
    // A break is shown at the component that reads.
    for (const { job } of brokenChain(outline, key, direction)) if (job) explained.add(job);
    for (const edge of outline.edges('datasets', key, direction)) reached.add(farEnd(edge, direction).id);
  }
  return new GraphIndex(buildOutline(jobs, explained));
}
