import { parse } from 'csv-parse/sync';
import type { ExpressionOverride } from '../../components/host';
import type { Place } from '../../model/place';
import type { Problem } from '../../model/problem';

export interface JobOverride extends ExpressionOverride {
  /** A job's name, or a pattern. */
  job: string;
}

interface Row {
  cells: string[];
  place: Place;
}

const COLUMNS = ['job', 'component', 'expression', 'replacement'];
const LAYOUT = `It must have the header row "${COLUMNS.join(',')}", then one override in each row.`;

/** Reads `talendExpressionOverrides.csv`, with whichever separator, title rows and extra columns a spreadsheet gave it. */
export function readOverrides(file: string, text: string): { overrides: JobOverride[]; problems: Problem[] } {
  const overrides: JobOverride[] = [];
  const problems: Problem[] = [];
  const report = (message: string, place: Place): number =>
    problems.push({ code: 'invalid-configuration', message, place });

  const header = findHeader(text);
  if (!header) {
    const place = { file, start: 0, end: text.search(/[\r\n]|$/) };
    if (text.trim()) report(`This file has a layout that is not known, so it is left out. ${LAYOUT}`, place);
    return { overrides, problems };
  }
  const { rows, brokenAt } = readRows(file, text, header);
  for (const { cells, place } of rows) {
    const [job = '', component = '', expression = '', replacement = ''] = header.positions.map((at) => cells[at]);
    const isComment = cells[0]?.startsWith('#');
    const isHeaderAgain = fold(job) === 'job' && fold(expression) === 'expression';
    if (isComment || isHeaderAgain || cells.every((cell) => cell === '')) continue;
    if (cells.slice(header.width).some(Boolean)) {
      const advice = 'Put a cell that holds the separator in double quotes, and double the quotes inside it.';
      report(`This row is left out: it has more cells than the header. ${advice}`, place);
    } else if (!job || !expression || !replacement) {
      report('This row is left out: it needs a job (* for all), an expression and a replacement.', place);
    } else {
      overrides.push({ job, component, expression, replacement, place });
    }
  }
  if (brokenAt) report('The rows from here on are left out: a double quote is never closed.', brokenAt);
  return { overrides, problems };
}

interface Header {
  delimiter: string;
  /** Of each of `COLUMNS`. */
  positions: number[];
  width: number;
  end: number;
}

function findHeader(text: string): Header | undefined {
  for (const line of text.slice(0, 100_000).matchAll(/[^\r\n]+/g)) {
    for (const delimiter of [',', ';', '\t', '|']) {
      const names = line[0].split(delimiter).map(fold);
      const positions = COLUMNS.map((column) => names.indexOf(column));
      const width = names.findLastIndex(Boolean) + 1;
      if (!positions.includes(-1)) return { delimiter, positions, width, end: line.index + line[0].length };
    }
  }
  return undefined;
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}

function readRows(file: string, text: string, { delimiter, end }: Header): { rows: Row[]; brokenAt?: Place } {
  // The parser gives positions in bytes.
  const bytes = Buffer.from(text.slice(end));
  const rows: Row[] = [];
  let [offset, byteOffset] = [end, 0];
  const takeUpTo = (byteEnd: number): Place => {
    const raw = bytes.toString('utf8', byteOffset, byteEnd);
    const start = offset + raw.length - raw.trimStart().length;
    [offset, byteOffset] = [offset + raw.length, byteEnd];
    return { file, start, end: start + raw.trim().length };
  };
  try {
    parse(bytes, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record: (cells: string[], info) => {
        rows.push({ cells: cells.map((cell) => cell.replaceAll('\u00a0', ' ').trim()), place: takeUpTo(info.bytes) });
        return null;
      },
    });
    return { rows };
  } catch {
    return { rows, brokenAt: takeUpTo(bytes.length) };
  }
}
