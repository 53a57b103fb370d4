import { alg, Graph } from '@dagrejs/graphlib';
import { distinct } from '../../model/collections';
import { levelOf, type GraphJob, type GraphNode } from '../../model/graph';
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
  const taken = edges.filter((edge) => levelOf(edge) === 'columns' && edge.kind && !own.has(edge.source.dataset));
  const sources = distinct(
    taken.map(({ source }) => source),
    (source) => source.id,
  );
  const all = new Set([...calls.map(({ job }) => job), ...sources.flatMap((source) => makersOf(source, index))]);
  // A child that takes what its caller made can still move first, as a part of that caller.
  const isCaller = (other: string): boolean => index.job(other).calls.some(({ job }) => job === id);
  return [...all].filter(
    (other) => other !== id && index.jobs.has(other) && (!isCaller(other) || calls.some(({ job }) => job === other)),
  );
}

/** The jobs that fill a column. One that only copies its file, as a shared upload job does, is looked past. */
function makersOf({ id, dataset }: GraphNode, index: GraphIndex): string[] {
  const named = index.writersOfColumn(id);
  if (named.length > 0 && index.dataset(dataset).kind !== 'file') return named.map(({ job }) => job.id);
  const files = new Set([dataset]);
  for (const file of files)
    for (const { isCopy, source } of index.edges('datasets', file, 'upstream')) if (isCopy) files.add(source.dataset);
  return [...files].flatMap((file) =>
    index.writersOf(file).flatMap(({ job, write }) => (write.columns.length > 0 ? job.id : [])),
  );
}
