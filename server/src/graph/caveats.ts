import { distinct } from '../model/collections';
import {
  DYNAMIC_COLUMN,
  type Direction,
  type GraphDataset,
  type GraphGap,
  type GraphJob,
  type JobRead,
  type JobWrite,
} from '../model/graph';
import { shortName } from '../model/names';
import type { GraphIndex } from './graph-index';
import { isCopy, nodeOf, type GraphNode, type Hop } from './hops';

/** A reason why more may lie beyond a spot than a trace shows, or why a hop is only supposed. */
export interface Caveat extends Omit<GraphGap, 'component'> {
  job?: string;
  component?: string;
}

export function caveatsAt(index: GraphIndex, spot: GraphNode, hops: Hop[], direction: Direction): Caveat[] {
  const caveats = [
    ...hops.flatMap((hop) => hop.gaps.map((gap) => ({ ...gap, job: hop.job }))),
    ...(direction === 'upstream' ? atWriters(index, spot, hops) : atReaders(index, spot)),
    ...unresolvedName(index.dataset(spot.dataset)),
  ];
  return distinct(caveats, caveatKey);
}

export function caveatKey({ job, component, message }: Caveat): string {
  return JSON.stringify([job, component, message]);
}

/** Such a dataset may be one that other jobs know by its real name. */
export function hasUnresolvedName({ namespace, name, notes }: GraphDataset): boolean {
  return notes.length > 0 && /\*|\bcontext\.|\bunresolved[./]/.test(`${namespace} ${name}`);
}

function unresolvedName(dataset: GraphDataset): Caveat[] {
  if (!hasUnresolvedName(dataset)) return [];
  const message = `Other jobs may use ${shortName(dataset)} under another name. ${dataset.notes.join(' ')}`;
  return [{ status: 'assumed', reason: 'unresolved-name', message }];
}

function atWriters(index: GraphIndex, spot: GraphNode, hops: Hop[]): Caveat[] {
  const dataset = index.dataset(spot.dataset);
  const writers = index.writersOf(spot.dataset);
  if (spot.column === undefined) {
    return writers.flatMap(({ job, write }) => inJob(job, [...gapsOfWrite(write), ...looseGaps(job)]));
  }
  const named = index.writersOfColumn(spot.id);
  const known = new Set([...named.map(({ job }) => job.id), ...hops.map((hop) => hop.job)]);
  const dynamic = nodeOf(dataset, DYNAMIC_COLUMN).id;
  const silent = writers.filter(({ job }) => !known.has(job.id));
  const unnamedGaps = (write: JobWrite): GraphGap[] =>
    write.columns.flatMap((each) => (each.column === dynamic ? each.gaps : []));
  // A dynamic column holds only what the schema does not name, but an INSERT by position may fill any column.
  const byPosition = (write: JobWrite): GraphGap[] =>
    unnamedGaps(write).filter(({ reason }) => reason === 'insert-without-columns');
  return [
    ...named.flatMap(({ job, write }) => inJob(job, write.gaps)),
    ...writers.flatMap(({ job, write }) => inJob(job, [...gapsBeside(job, write), ...byPosition(write)])),
    ...silent.flatMap(({ job, write }) => {
      const gaps = [...gapsBeside(job, write), ...unnamedGaps(write)];
      if (gaps.length > 0 || !mayHoldOtherColumns(dataset, job, write, index)) return inJob(job, gaps);
      const message = `The job writes ${shortName(dataset)}, but names no column ${spot.column} in it.`;
      return [unnamed(job, write, message)];
    }),
  ];
}

/** A file's columns go by position, and a statement without column edges may still move values. */
function mayHoldOtherColumns(dataset: GraphDataset, job: GraphJob, write: JobWrite, index: GraphIndex): boolean {
  if (dataset.kind !== 'table') return true;
  const isFed = index.tableEdges.from(dataset.key, 'upstream').some((edge) => edge.job === job.id);
  return isFed && write.columns.length === 0 && write.clauses.length === 0;
}

function atReaders(index: GraphIndex, spot: GraphNode): Caveat[] {
  const dataset = index.dataset(spot.dataset);
  const dynamic = nodeOf(dataset, DYNAMIC_COLUMN).id;
  return index.readersOf(spot.dataset).flatMap(({ job, read }) => {
    const fed = index.tableEdges.from(spot.dataset, 'downstream').filter((edge) => edge.job === job.id);
    if (spot.column === undefined) return inJob(job, looseGaps(job));
    const writes = job.writes.filter((write) => fed.some((edge) => edge.target === write.dataset));
    const gaps = inJob(job, [...writes.flatMap(gapsOfWrite), ...looseGaps(job)]);
    if (spot.id === dynamic || read.columns.includes(spot.id) || read.columns.includes(dynamic)) return gaps;
    if (fed.some((edge) => isCopy(index, edge))) return [];
    if (!mayReadUnderAnotherName(dataset, read, index)) return [];
    const message = `The job reads ${shortName(dataset)}, but names no column ${spot.column} in it.`;
    return read.columns.length > 0 || gaps.length === 0 ? [unnamed(job, read, message)] : gaps;
  });
}

function mayReadUnderAnotherName(dataset: GraphDataset, read: JobRead, index: GraphIndex): boolean {
  if (read.columns.length === 0) return read.components.length > 0;
  return dataset.kind === 'file' && read.columns.some((id) => index.writersOfColumn(id).length === 0);
}

function unnamed(job: GraphJob, { components, place }: JobRead | JobWrite, message: string): Caveat {
  return { status: 'unknown', reason: 'unnamed-column', message, job: job.id, component: components[0], place };
}

/** The gaps of the components that write a dataset, where they reach none of its columns. */
export function gapsBeside(job: GraphJob, { components }: JobWrite): GraphGap[] {
  return looseGaps(job).filter(({ component }) => components.includes(component));
}

function gapsOfWrite({ columns, clauses }: JobWrite): GraphGap[] {
  return [...columns, ...clauses].flatMap((each) => each.gaps);
}

const loose = new WeakMap<GraphJob, GraphGap[]>();

/** The gaps that reach no column, such as an unknown writer or an unparsed statement: they may hide whole datasets. */
function looseGaps(job: GraphJob): GraphGap[] {
  const known = loose.get(job);
  if (known) return known;
  const attached = new Set(job.writes.flatMap(gapsOfWrite).map(caveatKey));
  const gaps = job.gaps.filter((gap) => !attached.has(caveatKey(gap)));
  loose.set(job, gaps);
  return gaps;
}

function inJob(job: GraphJob, gaps: GraphGap[]): Caveat[] {
  return gaps.map((gap) => ({ ...gap, job: job.id }));
}
