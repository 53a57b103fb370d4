import { append, groupBy } from '../model/collections';
import { columnKey } from '../model/dataset';
import type {
  ColumnEdge,
  ColumnWrite,
  Direction,
  GraphColumn,
  GraphDataset,
  GraphJob,
  JobRead,
  JobWrite,
  LineageGraph,
  RowEdge,
  TableEdge,
} from '../model/graph';

export interface PlacedColumn {
  dataset: GraphDataset;
  column: GraphColumn;
}

/** Looks things up in a graph by their ids. An id that an edge, a read or a write gives is always found. */
export class GraphIndex {
  readonly columnEdges: EdgeIndex<ColumnEdge>;
  readonly rowEdges: EdgeIndex<RowEdge>;
  readonly tableEdges: EdgeIndex<TableEdge>;
  readonly datasets: ReadonlyMap<string, GraphDataset>;
  readonly jobs: ReadonlyMap<string, GraphJob>;
  private readonly columns = new Map<string, PlacedColumn>();
  private readonly reads = new Map<string, { job: GraphJob; read: JobRead }[]>();
  private readonly writes = new Map<string, { job: GraphJob; write: JobWrite }[]>();
  private readonly columnWrites = new Map<string, { job: GraphJob; write: ColumnWrite }[]>();

  constructor(readonly graph: LineageGraph) {
    this.columnEdges = new EdgeIndex(graph.columnEdges);
    this.rowEdges = new EdgeIndex(graph.rowEdges);
    this.tableEdges = new EdgeIndex(graph.tableEdges);
    this.datasets = new Map(graph.datasets.map((dataset) => [dataset.key, dataset]));
    this.jobs = new Map(graph.jobs.map((job) => [job.id, job]));
    for (const dataset of graph.datasets) {
      for (const column of dataset.columns) this.columns.set(column.id, { dataset, column });
    }
    for (const job of graph.jobs) {
      for (const read of job.reads) append(this.reads, read.dataset, { job, read });
      for (const write of job.writes) {
        append(this.writes, write.dataset, { job, write });
        for (const column of write.columns) append(this.columnWrites, column.column, { job, write: column });
      }
    }
  }

  dataset(key: string): GraphDataset {
    return found(this.datasets, key);
  }

  job(id: string): GraphJob {
    return found(this.jobs, id);
  }

  column(id: string): PlacedColumn {
    return found(this.columns, id);
  }

  hasColumn(id: string): boolean {
    return this.columns.has(id);
  }

  columnNamed(dataset: GraphDataset, name: string): GraphColumn | undefined {
    return this.columns.get(columnKey({ dataset, column: name }))?.column;
  }

  readersOf(dataset: string): { job: GraphJob; read: JobRead }[] {
    return this.reads.get(dataset) ?? [];
  }

  writersOf(dataset: string): { job: GraphJob; write: JobWrite }[] {
    return this.writes.get(dataset) ?? [];
  }

  writersOfColumn(column: string): { job: GraphJob; write: ColumnWrite }[] {
    return this.columnWrites.get(column) ?? [];
  }
}

class EdgeIndex<Edge extends { source: string; target: string }> {
  private readonly bySide: Record<Direction, Map<string, Edge[]>>;

  constructor(edges: Edge[]) {
    this.bySide = {
      upstream: groupBy(edges, (edge) => edge.target),
      downstream: groupBy(edges, (edge) => edge.source),
    };
  }

  /** The edges that lead from a node in a direction. */
  from(id: string, direction: Direction): Edge[] {
    return this.bySide[direction].get(id) ?? [];
  }
}

function found<T>(byId: ReadonlyMap<string, T>, id: string): T {
  const value = byId.get(id);
  if (value === undefined) throw new Error(`The graph refers to ${JSON.stringify(id)}, which it does not hold.`);
  return value;
}
