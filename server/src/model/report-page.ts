import type { LineageGraph } from './graph';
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

/** What draws the graph inside the page. */
export interface PagePictures {
  picture(view: View): Picture;
  search(text: string): Match[];
  /** Where a job, a dataset or a column of the graph is drawn. */
  portOf(id: string): Port;
}
