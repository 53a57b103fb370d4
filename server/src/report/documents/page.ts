import type { LineageGraph } from '../../model/graph';
import type { Table } from './table';

/** What the HTML report holds for its script. */
export interface PageData {
  tables: PageTable[];
  /** Its places are as the tables show them: a relative path, with a line's number for `start` and `end`. */
  graph: LineageGraph;
}

export interface PageTable extends Table {
  /** By a column's position: for each row, the id in the graph that its cell stands for, or an empty text. */
  links: Record<number, string[]>;
  /** The positions of the columns that share each cell on the screen. The first stands above the others. */
  stacks: number[][];
}

export const PAGE_DATA_ID = 'report-data';
