import { distinct } from '../../model/collections';
import {
  edgeOf,
  nodeOf,
  type Direction,
  type Edge,
  type EdgeLevel,
  type GraphNode,
  type JobRead,
} from '../../model/graph';
import type { GraphIndex } from './graph-index';

/**
 * A delimited file has no column names, so a reader's `amount` is the writer's `total` if both stand second. In a trace,
 * such a column goes by its writer's name.
 */

/** Like `GraphIndex.edges`, but each edge from a file starts at the column that was written at that position. */
export function edgesByPosition(index: GraphIndex, level: EdgeLevel, node: GraphNode, direction: Direction): Edge[] {
  const own = index.edges(level, node.id, direction);
  if (direction === 'upstream') {
    const edges = own.flatMap((edge) => writtenAs(index, edge).map((source) => ({ ...edge, source })));
    return level === 'columns' ? [...edges, ...fromWritersNames(index, node)] : edges;
  }
  const isMeant = (edge: Edge): boolean => writtenAs(index, edge).some(({ id }) => id === node.id);
  const others = index
    .readersOf(node.dataset)
    .flatMap(({ read }) => readersNames(index, read, node))
    .filter((id) => id !== node.id);
  const renamed = [...new Set(others)].flatMap((id) => index.edges(level, id, direction)).filter(isMeant);
  const kept = isReadersOwn(index, node) ? own : own.filter(isMeant);
  return [...kept, ...renamed.map((edge) => ({ ...edge, source: node }))];
}

/** Whether a job reads this column, under whatever name. */
export function readsColumn(index: GraphIndex, read: JobRead, node: GraphNode): boolean {
  if (readersNames(index, read, node).length > 0) return true;
  return read.columns.includes(node.id) && (!read.writtenAs?.[node.id] || isReadersOwn(index, node));
}

/** Whether only readers use this name, for a column that the writers call otherwise. */
export function isReadersOwn(index: GraphIndex, node: GraphNode): boolean {
  const reads = index.readersOf(node.dataset).map(({ read }) => read);
  const isWritten =
    index.writersOfColumn(node.id).length > 0 || reads.some((read) => readersNames(index, read, node).length > 0);
  return !isWritten && reads.some((read) => read.writtenAs?.[node.id]);
}

function writtenAs(index: GraphIndex, { source, job }: Edge): GraphNode[] {
  const dataset = index.dataset(source.dataset);
  const read = dataset.kind === 'file' ? index.job(job).reads.find((each) => each.dataset === dataset.key) : undefined;
  return read?.writtenAs?.[source.id]?.map((name) => nodeOf(dataset, name)) ?? [source];
}

/** The ids under which a job reads the column that a writer calls this. */
function readersNames(index: GraphIndex, { writtenAs = {} }: JobRead, node: GraphNode): string[] {
  const isNode = (name: string): boolean => nodeOf(index.dataset(node.dataset), name).id === node.id;
  return Object.entries(writtenAs).flatMap(([id, names]) => (names.some(isNode) ? id : []));
}

/** For a trace that starts at a reader's name for a column. */
function fromWritersNames(index: GraphIndex, node: GraphNode): Edge[] {
  if (!isReadersOwn(index, node)) return [];
  const edges = index.readersOf(node.dataset).flatMap(({ job, read: { writtenAs, components, place } }) =>
    (writtenAs?.[node.id] ?? []).map((name) =>
      edgeOf(job.id, nodeOf(index.dataset(node.dataset), name), node, {
        kind: 'identity',
        component: components[0],
        place,
      }),
    ),
  );
  return distinct(edges, ({ source }) => source.id);
}
