import { distinct } from '../model/collections';
import type { Direction } from '../model/graph';
import { caveatKey, caveatsAt, type Caveat } from './caveats';
import type { GraphIndex } from './graph-index';
import { farEnd, Hops, type GraphNode, type Hop } from './hops';

export interface TraceOptions {
  direction: Direction;
  /** Also follows the joins, filters and other clauses that decide rows. */
  rows: boolean;
}

/** Everything upstream or downstream of some spots. Each spot is in it once, so cycles end. */
export interface GraphTrace {
  direction: Direction;
  starts: GraphNode[];
  /** By id, nearest first. The starts are among them. */
  stops: Map<string, Stop>;
  /** Why the answer may be incomplete. Empty if nothing speaks for that. */
  caveats: Caveat[];
}

export interface Stop extends GraphNode {
  /** Those that lead on from here. */
  hops: Hop[];
  caveats: Caveat[];
  /** Downstream: the jobs that read it and hand it to no dataset. They still break when it goes. */
  readers: string[];
}

/** From a dataset, follows datasets. From a column, follows columns, and with `rows` the datasets whose rows it decides. */
export function traceGraph(index: GraphIndex, starts: GraphNode[], { direction, rows }: TraceOptions): GraphTrace {
  const finder = new Hops(index, direction);
  const followsInfluences = rows && starts.some((start) => start.column !== undefined);
  // What decides a dataset's rows bears on each of its columns.
  const ownRows = followsInfluences && direction === 'upstream' ? starts.map(rowsOf) : [];
  const written = ownRows.filter(({ dataset }) => index.writersOf(dataset).length > 0);
  const allStarts = distinct([...starts, ...written], (spot) => spot.id);

  const stops = new Map<string, Stop>();
  const pending = new Map(allStarts.map((spot) => [spot.id, spot]));
  for (const spot of pending.values()) {
    const influences = finder.influences(spot);
    const [values, tables] = [finder.values(spot), finder.tables(spot)];
    // A source that is named with its deciding columns is named again only if more lies behind it.
    const isNews = ({ source }: Hop): boolean =>
      index.writersOf(source.dataset).length > 0 || !influences.some((hop) => hop.source.dataset === source.dataset);
    const hops = followsInfluences ? [...values, ...influences, ...tables.filter(isNews)] : [...values, ...tables];
    const readers = direction === 'downstream' ? idleReaders(index, spot, [...values, ...influences, ...tables]) : [];
    stops.set(spot.id, { ...spot, hops, readers, caveats: caveatsAt(index, spot, hops, direction) });
    for (const next of hops.map((hop) => farEnd(hop, direction))) if (!pending.has(next.id)) pending.set(next.id, next);
  }
  const caveats = distinct(
    [...stops.values()].flatMap((stop) => stop.caveats),
    caveatKey,
  );
  return { direction, starts: allStarts, stops, caveats };
}

/** The ids of the jobs on a trace's way, nearest first. */
export function jobsOf({ stops }: GraphTrace): string[] {
  return [...new Set([...stops.values()].flatMap((stop) => [...stop.hops.map((hop) => hop.job), ...stop.readers]))];
}

function rowsOf({ dataset }: GraphNode): GraphNode {
  return { id: dataset, dataset };
}

function idleReaders(index: GraphIndex, spot: GraphNode, hops: Hop[]): string[] {
  const busy = new Set(hops.map((hop) => hop.job));
  return index
    .readersOf(spot.dataset)
    .filter(({ job, read }) => !busy.has(job.id) && (spot.column === undefined || read.columns.includes(spot.id)))
    .map(({ job }) => job.id);
}
