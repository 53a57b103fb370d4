import { append, groupBy, oncePerObject } from '../../model/collections';
import { columnKey } from '../../model/dataset';
import {
  levelOf,
  type ColumnWrite,
  type Direction,
  type Edge,
  type EdgeLevel,
  type GraphColumn,
  type GraphDataset,
  type GraphJob,
  type GraphNode,
  type JobRead,
  type JobWrite,
  type LineageGraph,
} from '../../model/graph';

export interface PlacedColumn {
  dataset: GraphDataset;
  column: GraphColumn;
}

/** Looks things up in a graph by their ids. An id that an edge, a read or a write gives is always found. */
export class GraphIndex {
  readonly datasets: ReadonlyMap<string, GraphDataset>;
  readonly jobs: ReadonlyMap<string, GraphJob>;
  private readonly columns: Map<string, PlacedColumn>;
  private readonly edgesByEnd = new Map<string, Edge[]>();
  private readonly reads = new Map<string, { job: GraphJob; read: JobRead }[]>();
  private readonly writes = new Map<string, { job: GraphJob; write: JobWrite }[]>();
  /** Most questions are about a few datasets' columns. */
  private readonly columnWritesIn = oncePerObject(({ key }: GraphDataset) => {
    const all = this.writersOf(key).flatMap(({ job, write }) =>
      write.columns.map((column) => ({ job, write: column })),
    );
    return groupBy(all, ({ write }) => write.column);
  });

  constructor(readonly graph: LineageGraph) {
    this.datasets = new Map(graph.datasets.map((dataset) => [dataset.key, dataset]));
    this.jobs = new Map(graph.jobs.map((job) => [job.id, job]));
    this.columns = columnsById(graph.datasets);
    for (const job of graph.jobs) {
      for (const edge of job.edges) this.addEdge(edge);
      for (const read of job.reads) append(this.reads, read.dataset, { job, read });
      for (const write of job.writes) append(this.writes, write.dataset, { job, write });
    }
  }

  /** The edges of one level that lead from a node in a direction. */
  edges(level: EdgeLevel, id: string, direction: Direction): Edge[] {
    return this.edgesByEnd.get(`${level} ${direction} ${id}`) ?? [];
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
    const dataset = this.columns.get(column)?.dataset;
    return (dataset && this.columnWritesIn(dataset).get(column)) ?? [];
  }

  private addEdge(own: Edge): void {
    const [source, target] = [this.respelled(own.source), this.respelled(own.target)];
    const edge = source === own.source && target === own.target ? own : { ...own, source, target };
    append(this.edgesByEnd, `${levelOf(edge)} downstream ${source.id}`, edge);
    append(this.edgesByEnd, `${levelOf(edge)} upstream ${target.id}`, edge);
  }

  /** In a store that ignores case, jobs may spell one column in several ways. */
  private respelled(node: GraphNode): GraphNode {
    const column = this.columns.get(node.id)?.column.name;
    return column === node.column ? node : { ...node, column };
  }
}

/** An outline and the graphs that explain parts of it have the same datasets. */
const columnsById = oncePerObject((datasets: GraphDataset[]) => {
  const columns = new Map<string, PlacedColumn>();
  for (const dataset of datasets) for (const column of dataset.columns) columns.set(column.id, { dataset, column });
  return columns;
});

function found<T>(byId: ReadonlyMap<string, T>, id: string): T {
  const value = byId.get(id);
  if (value === undefined) throw new Error(`The graph refers to ${JSON.stringify(id)}, which it does not hold.`);
  return value;
}
