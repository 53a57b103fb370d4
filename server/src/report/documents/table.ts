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

type ColumnOf<T> = [title: string, cell: (item: T) => Cell | undefined, style?: TableColumn['style']];

export function tableOf<T>(name: string, description: string, items: T[], columns: ColumnOf<T>[]): Table {
  return {
    name,
    description,
    columns: columns.map(([title, , style]) => ({ title, style })),
    rows: items.map((item) => columns.map(([, cell]) => cell(item) ?? '')),
  };
}
