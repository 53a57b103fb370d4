import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { LogLayout, type LogTable } from './layout';
import { readBytes, readLines, textFormOf, type Line, type TextForm } from './lines';
import { MINUTE, parseMoment, type DateOrder, type TimeZone } from './moment';
import { toRow, type LogRow } from './rows';

export interface ReadOptions {
  timeZone: TimeZone;
  /** Needed for anything but UTF-8, UTF-16 with a byte order mark, ISO-8859-15 and Windows-1252. */
  encoding?: string;
  dateOrder?: DateOrder;
  /** The files will be read again from where this reading stops, so a last line without a line break can wait. */
  isResumable: boolean;
  /** Called for each row or file that is left out. */
  onFault(file: string, line: number | undefined, reason: string): void;
}

/** How far a file has been read. */
export interface Position {
  offset: number;
  line: number;
  /** The time of the last row. When the clocks go back, it tells which 02:30 the next row means. */
  time: number;
}

export const START: Position = { offset: 0, line: 0, time: 0 };

const HEAD_LINES = 20;
const FINGERPRINT_BYTES = 512;
const MAX_ROW_LENGTH = 256 * 1024;
/** Jobs that run at once write their rows slightly out of order. */
const DISORDER = 5 * MINUTE;

/** One open file. What is appended after it was opened is left for the next reading. */
export class LogFile {
  readonly size: number;
  private readonly descriptor: number;

  constructor(
    readonly path: string,
    private readonly table: LogTable,
    private readonly options: ReadOptions,
  ) {
    this.descriptor = openSync(path, 'r');
    this.size = fstatSync(this.descriptor).size;
  }

  /** A hash of the bytes before an offset. It recognises the file that was read up to there, even if renamed. */
  fingerprint(offset: number): string {
    const start = Math.max(0, offset - FINGERPRINT_BYTES);
    const bytes = readBytes(this.descriptor, start, offset - start);
    return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  }

  /** Each row with the position after it. A row that is of no use gives its position alone. */
  *rows(from: Position, { isGrowing = false }): Generator<{ row?: LogRow; position: Position }> {
    if (from.offset >= this.size) return;
    const form = textFormOf(this.descriptor, this.options.encoding);
    const layout = new LogLayout(this.table, this.head(form, { isGrowing }));
    let { time } = from;
    for (const { text, first, last, end, isWhole } of this.records(form, layout, from)) {
      if (!isWhole && isGrowing) return;
      const isRow = last > layout.headLines && !layout.isFiller(text);
      const row = isRow ? this.parse(text, layout, time) : undefined;
      if (typeof row === 'string') {
        if (isWhole) this.options.onFault(this.path, first, `The row is left out: ${row}.`);
      } else if (row) time = row.time;
      yield { row: typeof row === 'string' ? undefined : row, position: { offset: end, line: last, time } };
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private head(form: TextForm, { isGrowing = false }): string[] {
    const head: string[] = [];
    for (const { text, isEnded } of readLines(this.descriptor, form, 0, this.size)) {
      if (head.length === HEAD_LINES || (isGrowing && !isEnded)) break;
      head.push(text);
    }
    return head;
  }

  /** Joins the lines of one row, since a message such as a stack trace has line breaks. */
  private *records(form: TextForm, layout: LogLayout, from: Position): Generator<RecordText> {
    let number = from.line;
    let record: (Line & Pick<RecordText, 'first' | 'last'>) | undefined;
    // Empty lines are part of a message only if more of it follows.
    let filler = '';
    for (const line of readLines(this.descriptor, form, from.offset, this.size)) {
      number++;
      // A last line such as `2024-03-01 10:0` is a half-written row, and not the rest of the message before it.
      const isTorn = !line.isEnded && /^"?\d/.test(line.text) && record && layout.isWhole(record.text);
      if (record && record.first > layout.headLines && !isTorn && layout.continues(record.text, line.text)) {
        filler = `${filler.slice(0, MAX_ROW_LENGTH)}\n${line.text}`;
        const isFiller = layout.isFiller(line.text) && layout.isWhole(record.text);
        const text: string = isFiller ? record.text : record.text.slice(0, MAX_ROW_LENGTH) + filler;
        if (!isFiller) filler = '';
        record = { ...line, text, first: record.first, last: number };
        continue;
      }
      filler = '';
      if (record) yield { ...record, isWhole: true };
      record = { text: line.text, end: line.end, isEnded: line.isEnded, first: number, last: number };
    }
    if (!record) return;
    // Only the logs table has rows of several lines, whose end may still be missing.
    yield { ...record, isWhole: record.isEnded && (this.table !== 'logs' || layout.isWhole(record.text)) };
  }

  private parse(text: string, layout: LogLayout, previousTime: number): LogRow | string | undefined {
    const fields = layout.fieldsOf(text);
    // Spreadsheets drop the empty fields at the end of a row.
    if (fields.length < layout.width - 2) {
      return `it has ${fields.length} of the ${layout.width} fields of the ${this.table} table`;
    }
    const moment = parseMoment(layout.field(fields, 'moment'), this.options.dateOrder);
    if (typeof moment === 'string') return moment;
    const [earlier, later = earlier] = this.options.timeZone.instantsOf(moment);
    const time = earlier >= previousTime - DISORDER ? earlier : later;
    return toRow(this.table, (column) => layout.field(fields, column), time, moment.wall);
  }
}

interface RecordText {
  text: string;
  /** Line numbers. */
  first: number;
  last: number;
  end: number;
  isWhole: boolean;
}
