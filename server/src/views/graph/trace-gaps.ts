import { distinct, groupBy, oncePerObject } from '../../model/collections';
import { gapKey, type Gap } from '../../model/gap';
import {
  DYNAMIC_COLUMN,
  nodeOf,
  type Direction,
  type Edge,
  type GraphDataset,
  type GraphJob,
  type GraphNode,
  type JobRead,
  type JobWrite,
} from '../../model/graph';
import { shortName } from '../../model/names';
import { brokenChain } from './breaks';
import type { GraphIndex } from './graph-index';
import { isReadersOwn, readsColumn } from './positions';

/** Why more may lie beyond a node than a trace shows, or why one of its edges is only supposed. */
export function gapsAt(index: GraphIndex, node: GraphNode, edges: Edge[], direction: Direction): Gap[] {
  const gaps = [
    ...edges.flatMap((edge) => edge.gaps.map((gap) => ({ ...gap, job: edge.job }))),
    ...(direction === 'upstream' ? atWriters(index, node, edges) : atReaders(index, node)),
    ...brokenChain(index, node.dataset, direction),
    ...unresolvedName(index.dataset(node.dataset)),
  ];
  return distinct(gaps, gapKey);
}

/** Such a dataset may be one that other jobs know by its real name. */
export function hasUnresolvedName({ namespace, name, notes }: GraphDataset): boolean {
  return notes.length > 0 && /\*|\bcontext\.|\bunresolved[./]/.test(`${namespace} ${name}`);
}

function unresolvedName(dataset: GraphDataset): Gap[] {
  if (!hasUnresolvedName(dataset)) return [];
  const message = `Other jobs may use ${shortName(dataset)} under another name. ${dataset.notes.join(' ')}`;
  return [{ status: 'assumed', reason: 'unresolved-name', message, component: '' }];
}

function atWriters(index: GraphIndex, node: GraphNode, edges: Edge[]): Gap[] {
  const dataset = index.dataset(node.dataset);
  const writers = index.writersOf(node.dataset);
  if (node.column === undefined) {
    return writers.flatMap(({ job, write }) => inJob(job, [...gapsOfWrite(write), ...looseGaps(job)]));
  }
  if (node.member !== undefined || isReadersOwn(index, node)) return [];
  const named = index.writersOfColumn(node.id);
  const known = new Set([...named.map(({ job }) => job.id), ...edges.map((edge) => edge.job)]);
  const dynamic = nodeOf(dataset, DYNAMIC_COLUMN).id;
  const silent = writers.filter(({ job }) => !known.has(job.id));
  const unnamedGaps = (write: JobWrite): Gap[] =>
    write.columns.flatMap((each) => (each.column === dynamic ? each.gaps : []));
  // A dynamic column holds only what the schema does not name, but an INSERT by position may fill any column.
  const byPosition = (write: JobWrite): Gap[] =>
    unnamedGaps(write).filter(({ reason }) => reason === 'insert-without-columns');
  return [
    ...named.flatMap(({ job, write }) => inJob(job, write.gaps)),
    ...writers.flatMap(({ job, write }) => inJob(job, [...gapsBeside(job, write), ...byPosition(write)])),
    ...silent.flatMap(({ job, write }) => {
      const gaps = [...gapsBeside(job, write), ...unnamedGaps(write)];
      if (gaps.length > 0 || !mayHoldOtherColumns(dataset, job, write, index)) return inJob(job, gaps);
      const message = `The job writes ${shortName(dataset)}, but names no column ${node.column} in it.`;
      return [unnamed(job, write, message)];
    }),
  ];
}

/** A file's columns go by position, and a statement without column edges may still move values. */
function mayHoldOtherColumns(dataset: GraphDataset, job: GraphJob, write: JobWrite, index: GraphIndex): boolean {
  if (dataset.kind !== 'table') return true;
  const isFed = index.edges('datasets', dataset.key, 'upstream').some((edge) => edge.job === job.id);
  return isFed && write.columns.length === 0 && write.clauses.length === 0;
}

function atReaders(index: GraphIndex, node: GraphNode): Gap[] {
  const dataset = index.dataset(node.dataset);
  const dynamic = nodeOf(dataset, DYNAMIC_COLUMN).id;
  const edgesByJob = groupBy(index.edges('datasets', node.dataset, 'downstream'), ({ job }) => job);
  return index.readersOf(node.dataset).flatMap(({ job, read }) => {
    const fed = edgesByJob.get(job.id) ?? [];
    if (node.column === undefined) return inJob(job, looseGaps(job));
    const writes = job.writes.filter((write) => fed.some((edge) => edge.target.id === write.dataset));
    const gaps = inJob(job, [...writes.flatMap(gapsOfWrite), ...looseGaps(job)]);
    if (node.id === dynamic || readsColumn(index, read, node) || read.columns.includes(dynamic)) return gaps;
    if (fed.some((edge) => edge.isCopy)) return [];
    if (!mayReadUnderAnotherName(dataset, read, index)) return [];
    const message = `The job reads ${shortName(dataset)}, but names no column ${node.column} in it.`;
    return read.columns.length > 0 || gaps.length === 0 ? [unnamed(job, read, message)] : gaps;
  });
}

function mayReadUnderAnotherName(dataset: GraphDataset, read: JobRead, index: GraphIndex): boolean {
  if (read.columns.length === 0) return read.components.length > 0;
  return (
    dataset.kind === 'file' &&
    read.columns.some((id) => !read.writtenAs?.[id] && index.writersOfColumn(id).length === 0)
  );
}

function unnamed(job: GraphJob, { components, place }: JobRead | JobWrite, message: string): Gap {
  return { status: 'unknown', reason: 'unnamed-column', message, job: job.id, component: components[0] ?? '', place };
}

/** The gaps of the components that write a dataset, where they reach none of its columns. */
export function gapsBeside(job: GraphJob, { components }: JobWrite): Gap[] {
  return looseGaps(job).filter(({ component }) => components.includes(component));
}

function gapsOfWrite({ columns, clauses }: JobWrite): Gap[] {
  return [...columns, ...clauses].flatMap((each) => each.gaps);
}

/** The gaps that reach no column, such as an unknown writer or an unparsed statement: they may hide whole datasets. */
const looseGaps = oncePerObject((job: GraphJob): Gap[] => {
  const attached = new Set(job.writes.flatMap(gapsOfWrite).map(gapKey));
  return job.gaps.filter((gap) => gap.reason !== 'file-mask' && !attached.has(gapKey(gap)));
});

function inJob(job: GraphJob, gaps: Gap[]): Gap[] {
  return gaps.map((gap) => ({ ...gap, job: job.id }));
}
