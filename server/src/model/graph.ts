import type { Dataset, Lifecycle } from './dataset';
import type { ColumnStatus } from './origins';
import type { Place } from './place';
import type { InfluenceKind, ValueKind } from './step';

/**
 * The lineage of many jobs as one graph. It is plain data that survives `JSON.stringify`, and what only a job's file
 * can give (places, components, expressions) is optional, so that events and catalogs can fill it too.
 * Ids are opaque: compare them and look them up, but never show or parse them.
 */
export interface LineageGraph {
  datasets: GraphDataset[];
  jobs: GraphJob[];
  columnEdges: ColumnEdge[];
  rowEdges: RowEdge[];
  tableEdges: TableEdge[];
}

/** The column that stands for those that are known only at run time. */
export const DYNAMIC_COLUMN = '*';

/** Its `key` is its id. */
export interface GraphDataset extends Dataset {
  /** Every column that any job names: first those that are written, in their order. */
  columns: GraphColumn[];
}

export interface GraphColumn {
  /** Its `columnKey`. */
  id: string;
  name: string;
  type?: string;
  comment?: string;
}

export interface GraphJob {
  /** Its `jobId`. */
  id: string;
  namespace: string;
  name: string;
  project?: string;
  /** From the project's root: `process/staging`. */
  folder?: string;
  /** The start tag of its item. Missing for a job that is not in the workspace. */
  place?: Place;
  /** Its name in the workspace, for a job of another source that the workspace has too. */
  ownName?: { namespace: string; name: string };
  reads: JobRead[];
  writes: JobWrite[];
  /** In the order in which it makes them. */
  calls: GraphCall[];
  /** Every gap, whether or not it reaches a column. */
  gaps: GraphGap[];
}

export interface JobRead {
  dataset: string;
  /** The ids of the columns that it reads, whether or not they reach an output. */
  columns: string[];
  /** Empty when the values come from a caller or a child. */
  components: string[];
  place?: Place;
}

export interface JobWrite {
  dataset: string;
  columns: ColumnWrite[];
  /** What decides which rows arrive, or their order. */
  clauses: Clause[];
  components: string[];
  place?: Place;
  lifecycle?: Lifecycle;
}

/** Where a job computes or decides something. */
export interface Explanation {
  component?: string;
  /** Free of secrets. A value that is computed in several steps has a line for each, the last one last. */
  expression?: string;
  place?: Place;
  gaps: GraphGap[];
}

/** One column as one job writes it. A constant or unknown column has this, though it has no edge. */
export interface ColumnWrite extends Explanation {
  column: string;
  type?: string;
  status: ColumnStatus;
}

export interface Clause extends Explanation {
  kind: InfluenceKind;
  manner?: string;
  /** The ids of the source columns that it reads. */
  columns: string[];
}

export interface GraphCall {
  /** In a graph of some jobs only, the child may not be among them. */
  job: string;
  component?: string;
  place?: Place;
}

export interface GraphGap {
  status: 'assumed' | 'unknown';
  reason: string;
  message: string;
  component: string;
  place?: Place;
}

/** From a column to a column. It has a `kind`, is `conditional`, or both. Its gaps are those of its target. */
export interface ColumnEdge extends Explanation {
  source: string;
  target: string;
  job: string;
  /** Missing when the source only chooses between values. */
  kind?: ValueKind;
  conditional: boolean;
  masking: boolean;
}

/** From a column to the dataset whose rows it decides. */
export interface RowEdge extends Explanation {
  source: string;
  target: string;
  job: string;
  kinds: InfluenceKind[];
}

/** From a dataset to a dataset. Every other edge has one, and so has a copied file or an unparsed statement. */
export interface TableEdge {
  source: string;
  target: string;
  job: string;
}

export function jobId({ namespace, name }: { namespace: string; name: string }): string {
  return `${namespace}\n${name}`;
}

export type Direction = 'upstream' | 'downstream';
