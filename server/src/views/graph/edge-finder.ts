import type { Gap, GapReason } from '../../model/gap';
import { DYNAMIC_COLUMN, farEnd, nodeOf, type Direction, type Edge, type GraphNode } from '../../model/graph';
import { fileNameOf, fitOfName } from '../../naming/masks';
import type { GraphIndex } from './graph-index';
import { edgesByPosition, isReadersOwn } from './positions';

/** Finds what lies one job away from a node. */
export class EdgeFinder {
  constructor(
    private readonly index: GraphIndex,
    private readonly direction: Direction,
  ) {}

  /** From a column to columns. */
  values(node: GraphNode): Edge[] {
    if (node.column === undefined) return [];
    if (node.member !== undefined) return this.throughCopies(node);
    const own = edgesByPosition(this.index, 'columns', node, this.direction);
    // Nothing is written under a name that only a reader gives the column.
    if (this.direction === 'upstream' && isReadersOwn(this.index, node)) return own;
    const dynamic = node.column === DYNAMIC_COLUMN ? this.fromDynamic(node) : this.throughDynamic(node);
    return [...own, ...dynamic, ...this.throughCopies(node)];
  }

  /** From a column to the rows that it decides, or back. */
  influences(node: GraphNode): Edge[] {
    const { index, direction } = this;
    if (direction === 'upstream') return edgesByPosition(index, 'rows', node, direction);
    if (node.column === undefined) return [];
    const others = node.column === DYNAMIC_COLUMN ? this.columnsBehindDynamic(node) : [this.dynamicOf(node).id];
    const edges = [
      ...edgesByPosition(index, 'rows', node, direction),
      ...others.flatMap((id) => index.edges('rows', id, direction)),
    ];
    return edges.map((edge) => ({ ...edge, source: node }));
  }

  /** From a dataset to datasets. */
  tables(node: GraphNode): Edge[] {
    if (node.column !== undefined) return [];
    return this.index.edges('datasets', node.id, this.direction);
  }

  /** A named column travels inside a `*`, unless the job writes it by name. */
  private throughDynamic(node: GraphNode): Edge[] {
    return this.index.edges('columns', this.dynamicOf(node).id, this.direction).flatMap((edge) => {
      const keepsNames = edge.kind === 'identity' && [edge.source, edge.target].every(isDynamic);
      const named = keepsNames ? this.named(edge, node) : this.startingAt(node, edge);
      const isCovered = isDynamic(edge.target) && !isDynamic(named.target) && this.writes(edge.job, named.target.id);
      return isCovered
        ? []
        : [supposed(named, 'dynamic-schema', `${node.column} is taken to be among the columns of *.`)];
    });
  }

  /** A `*` may be any of the columns that other jobs name. */
  private fromDynamic(node: GraphNode): Edge[] {
    return this.columnsBehindDynamic(node).flatMap((id) => {
      const message = `${this.index.column(id).column.name} is taken to be among the columns of *.`;
      const edges = this.index.edges('columns', id, this.direction);
      return edges.map((edge) => supposed(this.startingAt(node, edge), 'dynamic-schema', message));
    });
  }

  private columnsBehindDynamic(node: GraphNode): string[] {
    const writers = this.direction === 'downstream' ? this.index.writersOfColumn(node.id) : [];
    const isNamedByAll = (id: string): boolean =>
      writers.length > 0 && writers.every(({ job }) => this.writes(job.id, id));
    const ids = this.index.dataset(node.dataset).columns.map(({ id }) => id);
    return ids.filter((id) => id !== node.id && !isNamedByAll(id));
  }

  /** A file that is copied, moved or packed keeps its columns. */
  private throughCopies(node: GraphNode): Edge[] {
    const copies = this.index.edges('datasets', node.dataset, this.direction).filter((edge) => edge.isCopy);
    const message = 'The file is handed on as a whole, so its columns are taken to keep their names.';
    const farName = (edge: Edge): string => fileNameOf(this.index.dataset(farEnd(edge, this.direction).dataset));
    const [enters, leaves] = this.direction === 'upstream' ? ['unpacks', 'packs'] : ['packs', 'unpacks'];
    // In an archive the column stays with its file, and comes out only where a file of that name does.
    const fits = (edge: Edge): boolean =>
      node.member === undefined ||
      edge.archiving !== leaves ||
      fitOfName(farName(edge), node.member) !== undefined ||
      fitOfName(node.member, farName(edge)) !== undefined;
    const hasOwnExit = copies.some((edge) => edge.archiving === leaves && farName(edge) === node.member);
    return copies
      .filter((edge) => (hasOwnExit && edge.archiving === leaves ? farName(edge) === node.member : fits(edge)))
      .map((edge) => {
        const named = this.startingAt(node, this.named({ ...edge, kind: 'identity' }, node));
        const own = edge.archiving === enters ? fileNameOf(this.index.dataset(node.dataset)) : node.member;
        const far = this.inArchive(farEnd(named, this.direction), edge.archiving === leaves ? undefined : own);
        const ends = this.direction === 'upstream' ? { source: far } : { target: far };
        return supposed({ ...named, ...ends }, 'copied-file', message);
      });
  }

  /** A writer that compresses its own file, or a reader that unpacks it, names the archive's columns itself. */
  private inArchive(node: GraphNode, member: string | undefined): GraphNode {
    const isPlain = member === undefined || this.index.dataset(node.dataset).columns.length > 0;
    return isPlain ? node : { ...node, id: `${node.id}\n${member}`, member };
  }

  private named(edge: Edge, { column = '' }: GraphNode): Edge {
    const at = ({ dataset: key }: GraphNode): GraphNode => {
      const dataset = this.index.dataset(key);
      return nodeOf(dataset, this.index.columnNamed(dataset, column)?.name ?? column);
    };
    return { ...edge, source: at(edge.source), target: at(edge.target) };
  }

  private startingAt(node: GraphNode, edge: Edge): Edge {
    return this.direction === 'upstream' ? { ...edge, target: node } : { ...edge, source: node };
  }

  private writes(job: string, column: string): boolean {
    return this.index.writersOfColumn(column).some((writer) => writer.job.id === job);
  }

  private dynamicOf(node: GraphNode): GraphNode {
    return nodeOf(this.index.dataset(node.dataset), DYNAMIC_COLUMN);
  }
}

function isDynamic(node: GraphNode): boolean {
  return node.column === DYNAMIC_COLUMN;
}

function supposed(edge: Edge, reason: GapReason, message: string): Edge {
  const gap: Gap = {
    status: 'assumed',
    reason,
    message,
    component: edge.gaps[0]?.component ?? edge.component ?? '',
    place: edge.gaps[0]?.place ?? edge.place,
  };
  return { ...edge, gaps: [...edge.gaps, gap] };
}
