import { alg, Graph } from '@dagrejs/graphlib';
import { levelOf, type GraphJob } from '../../model/graph';
import type { GraphIndex } from '../graph/graph-index';

export interface Wave {
  /** From 1. */
  wave: number;
  /** The ids of the jobs that it calls, or whose values it takes. */
  after: string[];
  /** Those that it needs and that need it, so that they move together. */
  together: string[];
}

export const WAVE_RULE =
  'A job moves after the jobs that it calls, and after those whose values it copies into its own outputs. A dataset that it only ' +
  'filters or joins on, or that it writes itself, ties it to no job, so a shared watermark or log table does not hold everything together. ' +
  'Jobs that need each other move in one wave.';

/** By the id of a job. */
export function wavesOf(index: GraphIndex): Map<string, Wave> {
  const needs = new Map(index.graph.jobs.map((job) => [job.id, neededBy(job, index)]));
  const graph = new Graph();
  for (const [id, others] of needs) {
    graph.setNode(id);
    for (const other of others) graph.setEdge(id, other);
  }
  const waves = new Map<string, Wave>();
  // A circle comes after all that it needs.
  for (const circle of alg.tarjan(graph)) {
    const earlier = circle.flatMap((id) => needs.get(id) ?? []).map((id) => waves.get(id)?.wave ?? 0);
    const wave = 1 + earlier.reduce((a, b) => Math.max(a, b), 0);
    for (const id of circle)
      waves.set(id, { wave, after: needs.get(id) ?? [], together: circle.filter((other) => other !== id) });
  }
  return waves;
}

function neededBy({ id, calls, writes, edges }: GraphJob, index: GraphIndex): string[] {
  const own = new Set(writes.map(({ dataset }) => dataset));
  const taken = edges.filter(
    (edge) => (edge.isCopy || (levelOf(edge) === 'columns' && edge.kind)) && !own.has(edge.source.dataset),
  );
  const writers = taken.flatMap(({ source }) => {
    const named = index.writersOfColumn(source.id);
    // A copied file, a `*` or a file that is read by position may come from any of its writers.
    const isOpen = named.length === 0 || index.dataset(source.dataset).kind === 'file';
    return (isOpen ? index.writersOf(source.dataset) : named).map(({ job }) => job.id);
  });
  const all = new Set([...calls.map(({ job }) => job), ...writers]);
  return [...all].filter((other) => other !== id && index.jobs.has(other));
}
