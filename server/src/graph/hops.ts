import { columnKey } from '../model/dataset';
import {
  DYNAMIC_COLUMN,
  type ColumnEdge,
  type Direction,
  type Explanation,
  type GraphDataset,
  type GraphGap,
  type RowEdge,
  type TableEdge,
} from '../model/graph';
import type { InfluenceKind, ValueKind } from '../model/step';
import type { GraphIndex } from './graph-index';

/** A column, or without one a dataset's rows as a whole. */
export interface GraphNode {
  /** The column's id, or the dataset's key. */
  id: string;
  dataset: string;
  /** Behind a `*` or a copied file, this may be a column that no job names in this dataset. */
  column?: string;
}

/** One step of a trace, in the direction in which data flows. */
export interface Hop extends Explanation {
  source: GraphNode;
  target: GraphNode;
  job: string;
  kind?: ValueKind;
  conditional: boolean;
  masking: boolean;
  /** How the source column decides the target's rows. */
  influences: InfluenceKind[];
  /** The graph's own edge that it follows. */
  edge: ColumnEdge | RowEdge | TableEdge;
}

export function nodeOf(dataset: GraphDataset, column?: string): GraphNode {
  if (column === undefined) return { id: dataset.key, dataset: dataset.key };
  return { id: columnKey({ dataset, column }), dataset: dataset.key, column };
}

/** Finds what lies one job away from a spot. */
export class Hops {
  constructor(
    private readonly index: GraphIndex,
    private readonly direction: Direction,
  ) {}

  /** From a column to columns. */
  values(spot: GraphNode): Hop[] {
    if (spot.column === undefined) return [];
    const own = this.index.columnEdges.from(spot.id, this.direction).map((edge) => this.columnHop(edge));
    const dynamic = spot.column === DYNAMIC_COLUMN ? this.fromDynamic(spot) : this.throughDynamic(spot);
    return [...own, ...dynamic, ...this.throughCopies(spot)];
  }

  /** From a column to the rows that it decides, or back. */
  influences(spot: GraphNode): Hop[] {
    const { index, direction } = this;
    if (direction === 'upstream') return index.rowEdges.from(spot.id, direction).map((edge) => this.rowHop(edge));
    if (spot.column === undefined) return [];
    const others = spot.column === DYNAMIC_COLUMN ? this.columnsBehindDynamic(spot) : [this.dynamicOf(spot).id];
    const edges = [spot.id, ...others].flatMap((id) => index.rowEdges.from(id, direction));
    return edges.map((edge) => ({ ...this.rowHop(edge), source: spot }));
  }

  /** From a dataset to datasets. */
  tables(spot: GraphNode): Hop[] {
    if (spot.column !== undefined) return [];
    return this.index.tableEdges.from(spot.id, this.direction).map((edge) => this.tableHop(edge));
  }

  /** A named column travels inside a `*`, unless the job writes it by name. */
  private throughDynamic(spot: GraphNode): Hop[] {
    return this.index.columnEdges.from(this.dynamicOf(spot).id, this.direction).flatMap((edge) => {
      const hop = this.columnHop(edge);
      const keepsNames = edge.kind === 'identity' && [hop.source, hop.target].every(isDynamic);
      const named = keepsNames ? this.named(hop, spot) : this.startingAt(spot, hop);
      const isCovered = isDynamic(hop.target) && !isDynamic(named.target) && this.writes(edge.job, named.target.id);
      return isCovered
        ? []
        : [supposed(named, 'dynamic-schema', `${spot.column} is taken to be among the columns of *.`)];
    });
  }

  /** A `*` may be any of the columns that other jobs name. */
  private fromDynamic(spot: GraphNode): Hop[] {
    return this.columnsBehindDynamic(spot).flatMap((id) => {
      const message = `${this.index.column(id).column.name} is taken to be among the columns of *.`;
      const edges = this.index.columnEdges.from(id, this.direction);
      return edges.map((edge) => supposed(this.startingAt(spot, this.columnHop(edge)), 'dynamic-schema', message));
    });
  }

  private columnsBehindDynamic(spot: GraphNode): string[] {
    const writers = this.direction === 'downstream' ? this.index.writersOfColumn(spot.id) : [];
    const isNamedByAll = (id: string): boolean =>
      writers.length > 0 && writers.every(({ job }) => this.writes(job.id, id));
    const ids = this.index.dataset(spot.dataset).columns.map(({ id }) => id);
    return ids.filter((id) => id !== spot.id && !isNamedByAll(id));
  }

  /** A file that is copied, moved or packed keeps its columns. */
  private throughCopies(spot: GraphNode): Hop[] {
    const copies = this.index.tableEdges.from(spot.dataset, this.direction).filter((edge) => isCopy(this.index, edge));
    return copies.map((edge) => {
      const hop = this.named({ ...this.tableHop(edge), kind: 'identity' }, spot);
      return supposed(
        hop,
        'copied-file',
        'The file is handed on as a whole, so its columns are taken to keep their names.',
      );
    });
  }

  private named(hop: Hop, { column = '' }: GraphNode): Hop {
    const at = ({ dataset: key }: GraphNode): GraphNode => {
      const dataset = this.index.dataset(key);
      return nodeOf(dataset, this.index.columnNamed(dataset, column)?.name ?? column);
    };
    return { ...hop, source: at(hop.source), target: at(hop.target) };
  }

  private startingAt(spot: GraphNode, hop: Hop): Hop {
    return this.direction === 'upstream' ? { ...hop, target: spot } : { ...hop, source: spot };
  }

  private writes(job: string, column: string): boolean {
    return this.index.writersOfColumn(column).some((writer) => writer.job.id === job);
  }

  private dynamicOf(spot: GraphNode): GraphNode {
    return nodeOf(this.index.dataset(spot.dataset), DYNAMIC_COLUMN);
  }

  private columnHop(edge: ColumnEdge): Hop {
    return { ...edge, source: this.column(edge.source), target: this.column(edge.target), influences: [], edge };
  }

  private rowHop(edge: RowEdge): Hop {
    const { kinds, source, target, ...evidence } = edge;
    const ends = { source: this.column(source), target: nodeOf(this.index.dataset(target)) };
    return { ...evidence, ...ends, conditional: false, masking: false, influences: kinds, edge };
  }

  private tableHop(edge: TableEdge): Hop {
    const write = this.index.job(edge.job).writes.find(({ dataset }) => dataset === edge.target);
    return {
      source: nodeOf(this.index.dataset(edge.source)),
      target: nodeOf(this.index.dataset(edge.target)),
      job: edge.job,
      conditional: false,
      masking: false,
      influences: [],
      component: write?.components[0],
      place: write?.place,
      gaps: [],
      edge,
    };
  }

  private column(id: string): GraphNode {
    const { dataset, column } = this.index.column(id);
    return { id, dataset: dataset.key, column: column.name };
  }
}

/** The end of a hop that lies in a direction. */
export function farEnd(hop: Hop, direction: Direction): GraphNode {
  return direction === 'upstream' ? hop.source : hop.target;
}

/** Whether a job makes one file from another without looking at its columns. */
export function isCopy(index: GraphIndex, edge: TableEdge): boolean {
  if (edge.source === edge.target) return false;
  if (![edge.source, edge.target].every((key) => index.dataset(key).kind === 'file')) return false;
  return index.job(edge.job).writes.some(({ dataset, columns }) => dataset === edge.target && columns.length === 0);
}

function isDynamic(spot: GraphNode): boolean {
  return spot.column === DYNAMIC_COLUMN;
}

function supposed(hop: Hop, reason: string, message: string): Hop {
  const gap: GraphGap = {
    status: 'assumed',
    reason,
    message,
    component: hop.gaps[0]?.component ?? hop.component ?? '',
    place: hop.gaps[0]?.place ?? hop.place,
  };
  return { ...hop, gaps: [...hop.gaps, gap] };
}
