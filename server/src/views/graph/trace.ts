import { distinct } from '../../model/collections';
import { gapKey, type Gap } from '../../model/gap';
import { farEnd, type Direction, type Edge, type GraphNode } from '../../model/graph';
import { EdgeFinder } from './edge-finder';
import type { GraphIndex } from './graph-index';
import { readsColumn } from './positions';
import { gapsAt } from './trace-gaps';

export interface TraceOptions {
  direction: Direction;
  /** Also follows the joins, filters and other clauses that decide rows. */
  rows: boolean;
  /** How many jobs far to go. */
  depth?: number;
}

/** Everything upstream or downstream of some nodes. Each node is in it once, so cycles end. */
export interface GraphTrace {
  direction: Direction;
  starts: GraphNode[];
  /** By id, nearest first. The starts are among them. */
  stops: Map<string, TraceStop>;
  /** Why the answer may be incomplete. Empty if nothing speaks for that. */
  gaps: Gap[];
}

export interface TraceStop extends GraphNode {
  /** Those that lead on from here. */
  edges: Edge[];
  gaps: Gap[];
  /** Downstream: the jobs that read it and hand it to no dataset. They still break when it goes. */
  readers: string[];
}

/** From a dataset, follows datasets. From a column, follows columns, and with `rows` the datasets whose rows it decides. */
export function traceGraph(index: GraphIndex, starts: GraphNode[], options: TraceOptions): GraphTrace {
  const { direction, rows, depth = Infinity } = options;
  const finder = new EdgeFinder(index, direction);
  const followsInfluences = rows && starts.some((start) => start.column !== undefined);
  // What decides a dataset's rows bears on each of its columns.
  const ownRows = followsInfluences && direction === 'upstream' ? starts.map(rowsOf) : [];
  const written = ownRows.filter(({ dataset }) => index.writersOf(dataset).length > 0);
  const allStarts = distinct([...starts, ...written], (node) => node.id);

  const stops = new Map<string, TraceStop>();
  const pending = new Map(allStarts.map((node) => [node.id, node]));
  const distances = new Map<string, number>();
  for (const node of pending.values()) {
    const influences = finder.influences(node);
    const [values, tables] = [finder.values(node), finder.tables(node)];
    // A source that is named with its deciding columns is named again only if more lies behind it.
    const isNews = ({ source }: Edge): boolean =>
      index.writersOf(source.dataset).length > 0 || !influences.some((edge) => edge.source.dataset === source.dataset);
    const edges = followsInfluences ? [...values, ...influences, ...tables.filter(isNews)] : [...values, ...tables];
    const readers = direction === 'downstream' ? idleReaders(index, node, [...values, ...influences, ...tables]) : [];
    const distance = distances.get(node.id) ?? 0;
    if (distance >= depth && edges.length > 0) {
      const message = `The trace stops at the depth that was asked for, ${depth}, and more lies beyond.`;
      stops.set(node.id, {
        ...node,
        edges: [],
        readers: [],
        gaps: [{ status: 'unknown', reason: 'limit', message, component: '' }],
      });
      continue;
    }
    stops.set(node.id, { ...node, edges, readers, gaps: gapsAt(index, node, edges, direction) });
    for (const next of edges.map((edge) => farEnd(edge, direction)).filter(({ id }) => !pending.has(id))) {
      pending.set(next.id, next);
      distances.set(next.id, distance + 1);
    }
  }
  const gaps = distinct(
    [...stops.values()].flatMap((stop) => stop.gaps),
    gapKey,
  );
  return { direction, starts: allStarts, stops, gaps };
}

/** The ids of the jobs on a trace's way, nearest first. */
export function jobsOf({ stops }: GraphTrace): string[] {
  return [...new Set([...stops.values()].flatMap((stop) => [...stop.edges.map((edge) => edge.job), ...stop.readers]))];
}

function rowsOf({ dataset }: GraphNode): GraphNode {
  return { id: dataset, dataset };
}

function idleReaders(index: GraphIndex, node: GraphNode, edges: Edge[]): string[] {
  const busy = new Set(edges.map((edge) => edge.job));
  return index
    .readersOf(node.dataset)
    .filter(({ job, read }) => !busy.has(job.id) && (node.column === undefined || readsColumn(index, read, node)))
    .map(({ job }) => job.id);
}
