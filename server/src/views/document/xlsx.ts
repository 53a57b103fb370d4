import type { Blob } from 'node:buffer';
import type { Stream } from 'node:stream';
import writeExcelFile, {
  type Cell as SheetCell,
  type CellObject,
  type Feature,
  type Sheet,
} from 'write-excel-file/node';
import {
  getCellAddress,
  getOrderOfSiblings,
  insertElementMarkupAccordingToOrderOfSiblings,
} from 'write-excel-file/utility';
import { Refusal } from '../../model/refusal';
import type { Cell, Table, TableColumn } from '../../model/report-page';

type Content = Stream | Buffer | Blob;

/** Excel's limits. */
const MAX_CELL_LENGTH = 32_767;
const MAX_ROWS = 1_048_575;

const LINE_HEIGHT = 12;
const MAX_LINES = 12;
const CHARACTER_WIDTH = 1.1;
const MAX_WIDTH = { plain: 75, code: 75, prose: 70, folded: 60, status: 12 };
const HEADER = {
  fontWeight: 'bold',
  textColor: '#FFFFFF',
  backgroundColor: '#1F3A5F',
  height: 22,
  alignVertical: 'center',
} as const;
const STATUS_COLOURS: Record<string, string> = { assumed: '#FFF2CC', unknown: '#F8D7DA', 'not masked': '#F8D7DA' };

/** Every cell is typed as text or a number, so none is ever a formula. */
export function toXlsx(tables: Table[]): Promise<Buffer> {
  const tooLong = tables.find(({ rows }) => rows.length > MAX_ROWS);
  if (tooLong)
    throw new Refusal(`${tooLong.name} has more rows than a sheet holds. Write another format, or fewer jobs.`);
  return writeExcelFile(tables.map(sheetOf), {
    fontFamily: 'Arial',
    fontSize: 10,
    features: [filters(tables)],
  }).toBuffer();
}

function sheetOf({ name, columns, rows }: Table): Sheet<Content> {
  const widths = columns.map((column, at) =>
    widthOf(
      column,
      rows.map((row) => row[at] ?? ''),
    ),
  );
  const header = columns.map(({ title }): SheetCell => ({ value: title, type: String, ...HEADER }));
  const body = rows.map((row) => {
    // LibreOffice does not fit a row to its wrapped text when it opens a file.
    const lines = columns.map((column, at) => (wraps(column) ? lineCount(String(row[at] ?? ''), widths[at] ?? 1) : 1));
    const height = LINE_HEIGHT * Math.min(Math.max(...lines), MAX_LINES) + 3;
    return columns.map((column, at) => ({ ...cellOf(row[at] ?? '', column), height }));
  });
  return {
    sheet: name,
    data: [header, ...body],
    columns: widths.map((width) => ({ width })),
    stickyRowsCount: 1,
    orientation: 'landscape',
  };
}

function wraps({ style }: TableColumn): boolean {
  return style === 'code' || style === 'prose';
}

/** An estimate. Lines break between words, so a long text does not fill them. */
function lineCount(text: string, width: number): number {
  const fits = (line: string): boolean => line.length * CHARACTER_WIDTH <= width;
  return text.split('\n').reduce((sum, line) => sum + (fits(line) ? 1 : Math.ceil((line.length * 1.25) / width)), 0);
}

function cellOf(value: Cell, column: TableColumn): CellObject {
  const { style } = column;
  if (typeof value === 'number') return { value, type: Number, align: 'left', alignVertical: 'top' };
  return {
    value: storable(value),
    type: String,
    // A cell of this format stays text even when someone edits it.
    format: '@',
    alignVertical: 'top',
    wrap: wraps(column),
    ...(style === 'code' && { fontFamily: 'Courier New' }),
    ...(style === 'status' && STATUS_COLOURS[value] && { backgroundColor: STATUS_COLOURS[value] }),
  };
}

/** A spreadsheet would read `_x0041_` as the letter A. */
function storable(text: string): string {
  const cut = text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1)}…` : text;
  return cut.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
}

/** Fits nearly every cell. The header also needs room for its filter button. */
function widthOf({ title, style }: TableColumn, cells: Cell[]): number {
  const lengths = cells
    .flatMap((cell) =>
      String(cell)
        .split('\n')
        .map((line) => line.length),
    )
    .sort((a, b) => a - b);
  const typical = (lengths[Math.floor(lengths.length * 0.98)] ?? 0) * CHARACTER_WIDTH + 2;
  return Math.ceil(Math.max(title.length + 5, Math.min(typical, MAX_WIDTH[style ?? 'plain'])));
}

function filters(tables: Table[]): Feature<Content> {
  const lastCell = ({ rows, columns }: Table): string => getCellAddress(rows.length, columns.length - 1);
  const insert = (xml: string, markup: string, file: Parameters<typeof getOrderOfSiblings>[0], root: string): string =>
    insertElementMarkupAccordingToOrderOfSiblings(xml, markup, getOrderOfSiblings(file, root) ?? [], root);
  // Excel and LibreOffice find a filter's range under this name.
  const ranges = tables.map((table, at) => {
    const range = `'${table.name}'!$A$1:${lastCell(table).replace(/([A-Z]+)(\d+)/, '$$$1$$$2')}`;
    return `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">${range}</definedName>`;
  });
  return {
    files: {
      transform: {
        'xl/worksheets/sheet{id}.xml': {
          transform: (xml, _, { sheetIndex }) => {
            const filter = `<autoFilter ref="A1:${lastCell(tables[sheetIndex] as Table)}"/>`;
            return insert(xml, filter, 'xl/worksheets/sheet{id}.xml', 'worksheet');
          },
        },
        'xl/workbook.xml': {
          transform: (xml) => {
            const names = `<definedNames>${ranges.join('')}</definedNames>`;
            return insert(xml.replace('<definedNames/>', ''), names, 'xl/workbook.xml', 'workbook');
          },
        },
      },
    },
  };
}
