import type { Match, Picture } from './picture';
import type { Port, View } from './view';

export type Cell = string | number;

/** A sheet of the workbook, or a tab of the page. */
export interface Table {
  name: string;
  /** A sentence that says what a row is. */
  description: string;
  columns: TableColumn[];
  rows: Cell[][];
}

export interface TableColumn {
  title: string;
  /** `code` and `prose` can be long, and wrap. `folded` is long and repeats, so only its start shows. */
  style?: 'code' | 'prose' | 'folded' | 'status';
}

export interface PageTable extends Table {
  /** By a column's position: for each row, the id in the graph that its cell stands for, or an empty text. */
  links: Record<number, string[]>;
  /** The positions of the columns that share each cell on the screen. The first stands above the others. */
  stacks: number[][];
}

/** The elements in which the HTML report holds its data. The graph is read only when it is opened. */
export const PAGE_IDS = { tables: 'report-tables', graph: 'report-graph' };

/** What draws the graph inside the page. */
export interface PagePictures {
  picture(view: View): Picture;
  search(text: string): Match[];
  /** Where a job, a dataset or a column of the graph is drawn. */
  portOf(id: string): Port;
}
