import type { Table } from '../../model/report-page';

/** A report as it is read, whatever its format. All of its text is plain. */
export interface Document {
  title: string;
  /** The commit, the context and the like. */
  facts: string[];
  sections: Section[];
}

/** What a kind of report has to say. */
export interface Written extends Pick<Document, 'title' | 'sections'> {
  /** A few words on its size: `12 loads`. */
  summary: string;
  /** The same, for programs. Adding a key keeps the format's version; changing or removing one raises it. */
  data: object;
}

export interface Section {
  heading: string;
  /** What tells its rows from those of other sections, where a workbook gathers them on one sheet. */
  labels?: Record<string, string>;
  blocks: Block[];
}

export type Block = { text: string } | TableBlock | { chart: Chart };

export interface TableBlock {
  table: Table;
  /** For rows of a subject, a name and some code, which is too long for a cell. Each subject is shown once. */
  asList?: boolean;
}

export interface Chart {
  title: string;
  /** What the bars count. */
  unit: string;
  bars: [label: string, value: number][];
}

const BAR_LENGTH = 30;

/** For formats that cannot draw. */
export function chartAsTable({ title, unit, bars }: Chart): Table {
  const most = Math.max(1, ...bars.map(([, value]) => value));
  return {
    name: title,
    description: '',
    columns: [{ title }, { title: unit }, { title: '' }],
    rows: bars.map(([label, value]) => [label, value, '█'.repeat(Math.ceil((value / most) * BAR_LENGTH))]),
  };
}

/** The sheets of a workbook: the sentences and charts on the first, then the tables, those of one name together. */
export function sheetsOf({ title, facts, sections }: Document): Table[] {
  const columns = [
    { title: 'Part' },
    { title: 'Item', style: 'prose' as const },
    { title: 'Count' },
    { title: 'Chart' },
  ];
  const summary: Table = {
    name: 'Summary',
    description: '',
    columns,
    rows: [title, ...facts].map((text) => ['About', text]),
  };
  const sheets = new Map([[summary.name, summary]]);
  for (const { heading, labels = {}, blocks } of sections) {
    for (const block of blocks) {
      if ('text' in block) summary.rows.push([heading, block.text]);
      else if ('chart' in block)
        summary.rows.push(...chartAsTable(block.chart).rows.map((row) => [block.chart.title, ...row]));
      else {
        const { table } = block;
        const own = [...Object.keys(labels).map((label) => ({ title: label })), ...table.columns];
        const sheet: Table = sheets.get(table.name) ?? { ...table, columns: own, rows: [] };
        if (!sheets.has(table.name) && table.description) summary.rows.push([table.name, table.description]);
        sheets.set(table.name, sheet);
        for (const row of table.rows) sheet.rows.push([...Object.values(labels), ...row]);
      }
    }
  }
  return [...sheets.values()];
}

/** On a page, a column that is empty throughout takes room and says nothing. */
export function withoutEmptyColumns(table: Table): Table {
  const isUsed = table.columns.map((_, at) => table.rows.some((row) => row[at] !== ''));
  const used = <T>(cells: T[]): T[] => cells.filter((_, at) => isUsed[at]);
  return { ...table, columns: used(table.columns), rows: table.rows.map(used) };
}
