import { parse } from 'csv-parse/sync';
import { DATE } from './moment';

export type LogTable = 'stats' | 'logs' | 'meter';

const OF_JOB = 'moment pid father_pid root_pid system_pid project job job_repository_id job_version context origin';

/** `free` is the column whose text may hold the separator, which Talend's own files do not quote. */
const TABLES: Record<LogTable, { columns: string; needed: string; free: string }> = {
  stats: {
    columns: `${OF_JOB} message_type message duration`,
    needed: 'moment pid job message_type message',
    free: 'message',
  },
  logs: {
    columns: 'moment pid root_pid father_pid project job context priority type origin message code',
    needed: 'moment pid type message',
    free: 'message',
  },
  meter: {
    columns: `${OF_JOB} label count reference thresholds`,
    needed: 'moment pid label count',
    free: 'thresholds',
  },
};

const SEPARATORS = [';', ',', '\t', '|'];
/** How SQL clients write an empty cell. */
const NULL_FIELD = /^(?:[[(<{«]?null[\])>}»]?|\\{1,2}N|␀)$/i;

/** Where a file has its columns: as Talend writes them, or as a header says. */
export class LogLayout {
  /** How many lines come before the rows. */
  readonly headLines: number;
  readonly width: number;
  private readonly separator: string;
  private readonly positions = new Map<string, number>();
  private readonly rowStart: RegExp;
  private readonly closedQuotes: RegExp;

  /** `head` is the file's first lines. Throws if a header lacks a column. */
  constructor(
    private readonly table: LogTable,
    head: string[],
  ) {
    const header = findHeader(head);
    const names = header?.names ?? TABLES[table].columns.split(' ').map(comparable);
    this.separator = header?.separator ?? separatorAfterMoment(head) ?? ';';
    this.headLines = header ? header.index + 1 : 0;
    this.width = names.length;
    for (const column of TABLES[table].columns.split(' ')) {
      if (names.includes(comparable(column))) this.positions.set(column, names.indexOf(comparable(column)));
    }
    const missing = TABLES[table].needed.split(' ').filter((column) => !this.positions.has(column));
    if (missing.length > 0) throw new Error(`its header has no ${missing.join(', ')}, so it is not the ${table} table`);

    const between = `[${this.separator}]`;
    const start = this.positions.get('moment') === 0 ? '^["\\s]*' : `${between}["\\s]*`;
    this.rowStart = new RegExp(`${start}${DATE.source}[^${this.separator}]*(?:${between}|$)`, 'i');
    this.closedQuotes = new RegExp(`(?<=^|${between})"[^"]*(?:""[^"]*)*"(?!")`, 'g');
  }

  /** Whether a line goes on with the row before it, as the rest of a message does. */
  continues(row: string, line: string): boolean {
    if (this.hasOpenQuote(row)) return true;
    if (this.headLines > 0 && this.isWhole(row) && /^\d+$/.test(this.field(this.fieldsOf(row), 'code'))) return false;
    return this.table === 'logs' && !(this.rowStart.test(line) && line.split(this.separator, 5).length > 3);
  }

  /** Whether a row is complete, so that no further line has to be waited for. */
  isWhole(row: string): boolean {
    const fields = this.fieldsOf(row);
    if (this.hasOpenQuote(row) || fields.length < this.width) return false;
    return this.table !== 'logs' || this.headLines > 0 || /^-?\d+$/.test(this.field(fields, 'code'));
  }

  /** Whether a line is empty, repeats the header, or is something like `-----` or `(2 rows)` from a SQL client. */
  isFiller(row: string): boolean {
    return (
      /^[\s;,|+"\cZ-]*$|^sep=.$|^\(\d+ rows?(?: affected)?\)$/.test(row) || (!DATE.test(row) && !!findHeader([row]))
    );
  }

  fieldsOf(row: string): string[] {
    const quoted = row.startsWith('"') || row.includes(`${this.separator}"`) ? this.quotedFields(row) : undefined;
    if (quoted) return quoted;
    const fields = row.split(this.separator);
    const free = this.positions.get(TABLES[this.table].free);
    const surplus = fields.length - this.width;
    if (surplus > 0 && free !== undefined && this.table !== 'stats') {
      fields.splice(free, surplus + 1, fields.slice(free, free + surplus + 1).join(this.separator));
    }
    return fields;
  }

  field(fields: string[], column: string): string {
    const value = fields[this.positions.get(column) ?? -1]?.trim() ?? '';
    return NULL_FIELD.test(value) ? '' : value;
  }

  private hasOpenQuote(row: string): boolean {
    if (this.headLines === 0 || !row.includes('"')) return false;
    const rest = row.replace(this.closedQuotes, '');
    return rest.startsWith('"') || rest.includes(`${this.separator}"`);
  }

  /** The fields of a CSV row. Undefined if the quotes are part of a message instead. */
  private quotedFields(row: string): string[] | undefined {
    try {
      const [fields, more] = parse(row, { delimiter: this.separator, record_delimiter: '\n' });
      return fields?.length === this.width && !more ? fields : undefined;
    } catch {
      return undefined;
    }
  }
}

function findHeader(lines: string[]): { index: number; separator: string; names: string[] } | undefined {
  for (const [index, line] of lines.entries()) {
    for (const separator of SEPARATORS) {
      const names = line.split(separator).map(comparable);
      const isHeader = names.includes('moment') || (names.includes('pid') && names.includes('job'));
      if (isHeader && names.length > 2 && !DATE.test(line)) return { index, separator, names };
    }
    if (line.split(';').length > 10 && DATE.test(line)) break;
  }
  return undefined;
}

function separatorAfterMoment(lines: string[]): string | undefined {
  return lines.map((line) => /^"?\d[\w\s:/.+-]{10,40}?"?([;,\t|])/.exec(line)?.[1]).find(Boolean);
}

function comparable(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, '');
}
