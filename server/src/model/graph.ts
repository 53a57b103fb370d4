import { columnKey, type Dataset, type DatasetColumn, type Identity, type Lifecycle } from './dataset';
import type { Clause, Explanation } from './explanation';
import type { Gap } from './gap';
import type { ColumnStatus, Derivation } from './origins';
import type { Place } from './place';
import type { InfluenceKind } from './step';

/**
 * The lineage of many jobs as one graph. It is plain data that survives `JSON.stringify`, and what only a job's file
 * can give (places, components, expressions) is optional, so that events and catalogs can fill it too.
 * Ids are opaque: compare them and look them up, but never show or parse them.
 */
export interface LineageGraph {
  datasets: GraphDataset[];
  jobs: GraphJob[];
}

/** The column that stands for those that are known only at run time. */
export const DYNAMIC_COLUMN = '*';

/** Its `key` is its id. */
export interface GraphDataset extends Dataset {
  /** Every column that any job names: first those that are written, in their order. */
  columns: GraphColumn[];
}

export interface GraphColumn extends DatasetColumn {
  /** Its `columnKey`. */
  id: string;
}

export interface GraphJob extends Identity {
  /** Its `identityKey`. */
  id: string;
  project?: string;
  /** From the project's root: `process/staging`. */
  folder?: string;
  /** The start tag of its item. Missing for a job that is not in the workspace. */
  place?: Place;
  /** Its name in the workspace, for a job of another source that the workspace has too. */
  ownName?: Identity;
  reads: JobRead[];
  writes: JobWrite[];
  /** In the order in which it makes them. */
  calls: GraphCall[];
  edges: Edge[];
  /** Every gap, whether or not it reaches a column. */
  gaps: Gap[];
}

export interface JobRead {
  dataset: string;
  /** The ids of the columns that it reads, whether or not they reach an output. */
  columns: string[];
  /** Empty when the values come from a caller or a child. */
  components: string[];
  /** For a file that is read by position: by the id of a column, what the writers call the one at its position. */
  writtenAs?: Record<string, string[]>;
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

/** One column as one job writes it. A constant or unknown column has this, though it has no edge. */
export interface ColumnWrite extends Explanation {
  column: string;
  type?: string;
  status: ColumnStatus;
}

export interface GraphCall {
  /** In a graph of some jobs only, the child may not be among them. */
  job: string;
  component?: string;
  place?: Place;
}

export type Direction = 'upstream' | 'downstream';

/** A column, or without one a dataset's rows as a whole. */
export interface GraphNode {
  /** The column's id, or the dataset's key. */
  id: string;
  dataset: string;
  /** Behind a `*` or a copied file, this may be a column that no job names in this dataset. */
  column?: string;
  /** For a column inside an archive: the name of the file that it is in. */
  member?: string;
}

export function nodeOf(dataset: Dataset, column?: string): GraphNode {
  if (column === undefined) return { id: dataset.key, dataset: dataset.key };
  return { id: columnKey({ dataset, column }), dataset: dataset.key, column };
}

/**
 * What one job makes of a source. From a column to a column, it carries a value or chooses one. From a column to a
 * dataset, it decides rows. From a dataset to a dataset, it says only that one feeds the other: every other edge has
 * one of these beside it, and so has a copied file or a statement that was not understood.
 */
export interface Edge extends Derivation, Explanation {
  source: GraphNode;
  target: GraphNode;
  job: string;
  /** How the source column decides the target's rows. */
  influences: InfluenceKind[];
  /** The source is a file that is copied, moved or packed as a whole. */
  isCopy?: boolean;
  archiving?: 'packs' | 'unpacks';
}

export type EdgeLevel = 'columns' | 'rows' | 'datasets';

export function levelOf({ source, target }: Edge): EdgeLevel {
  return target.column !== undefined ? 'columns' : source.column !== undefined ? 'rows' : 'datasets';
}

/** An edge with nothing to say but what `details` gives. */
export function edgeOf(job: string, source: GraphNode, target: GraphNode, details: Partial<Edge> = {}): Edge {
  return { source, target, job, conditional: false, masking: false, influences: [], gaps: [], ...details };
}

/** The end of an edge that lies in a direction. */
export function farEnd(edge: Edge, direction: Direction): GraphNode {
  return direction === 'upstream' ? edge.source : edge.target;
}

/** One dataset for each key and one column for each column key. The first spelling and the first type win. */
export function uniteDatasets(uses: { dataset: Dataset; columns: DatasetColumn[] }[]): GraphDataset[] {
  const datasets = new Map<string, GraphDataset>();
  const columns = new Map<string, GraphColumn>();
  for (const { dataset, columns: fields } of uses) {
    const united = datasets.get(dataset.key) ?? { ...dataset, columns: [] };
    datasets.set(dataset.key, united);
    united.notes = [...new Set([...united.notes, ...dataset.notes])];
    for (const { name, type, comment } of fields) {
      const id = columnKey({ dataset, column: name });
      const column = columns.get(id) ?? { id, name };
      if (!columns.has(id)) united.columns.push(column);
      columns.set(id, column);
      column.type ||= type;
      column.comment ||= comment;
    }
  }
  return [...datasets.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}
