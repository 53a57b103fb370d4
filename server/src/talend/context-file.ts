import { detached } from '../model/place';
import { unescapeJava } from './escapes';

export interface ContextLine {
  key: string;
  value: string;
  /** The line's offsets in its file. */
  start: number;
  end: number;
}

export interface ContextFileLayout {
  /** Absent for a Java properties file. */
  separator?: string;
  headerLines?: number;
  /** Which fields hold the key and the value. Without it, a line is cut at its first separator. */
  columns?: [key: number, value: number];
}

/** The `key` and `value` lines of a file that a job loads its context from. */
export function readContextLines(text: string, layout: ContextFileLayout): ContextLine[] {
  const { separator, columns } = layout;
  return linesWithContent(text, layout).flatMap(({ 0: line, index: start }) => {
    const [key, value] = separator === undefined ? propertyOf(line) : fieldsOf(line, separator, columns);
    return key && value !== undefined
      ? [{ key: unquoted(key), value: detached(unquoted(value)), start, end: start + line.length }]
      : [];
  });
}

/** Whether a file has more than headers, comments and blank lines. */
export function hasContent(text: string, layout: ContextFileLayout): boolean {
  return linesWithContent(text, layout).length > 0;
}

/** In a properties file, a backslash at the end of a line continues it, unless that line is a comment. */
const PROPERTY_LINE = /[ \t]*[#!].*|(?:[^\\\r\n]+|\\(?:\r\n|[^])?)+/g;

function linesWithContent(text: string, { separator, headerLines = 0 }: ContextFileLayout): RegExpExecArray[] {
  return [...text.matchAll(separator === undefined ? PROPERTY_LINE : /.+/g)]
    .filter(({ 0: line }) => /[^\s\p{Cc}]/u.test(line))
    .slice(headerLines)
    .filter(({ 0: line }) => !/^\s*[#!]/.test(line));
}

function propertyOf(line: string): (string | undefined)[] {
  const joined = line.replace(/\\(?:(?:\r\n?|\n)\s*|$)|(\\.)/g, '$1');
  const [, key, value] = /^\s*((?:\\.|[^\s=:\\])+)\s*[=:\s]\s*(.*)$/.exec(joined) ?? [];
  return [key, value].map((part) => part?.replace(/\\(?:u[\da-fA-F]{4}|.)/g, unescapeProperty));
}

/** Java drops the backslash of an escape that it does not know, as in `C:\etl`. */
function unescapeProperty(escape: string): string {
  return /^\\(?:[tnrf]|u.)/.test(escape) ? unescapeJava(escape) : escape.slice(1);
}

function fieldsOf(line: string, separator: string, columns: ContextFileLayout['columns']): (string | undefined)[] {
  const fields = splitOutsideQuotes(line, separator);
  if (fields.length < 2) return [];
  return columns ? columns.map((index) => fields[index]) : [fields[0], fields.slice(1).join(separator)];
}

/** A spreadsheet quotes a cell that holds the separator: `key;"a;b"`. */
function splitOutsideQuotes(line: string, separator: string): string[] {
  const fields: string[] = [];
  const quoted = / *"[^"]*(?:""[^"]*)*"/y;
  for (let start = 0, end = 0; end >= 0; start = end + separator.length) {
    quoted.lastIndex = start;
    end = line.indexOf(separator, quoted.test(line) ? quoted.lastIndex : start);
    fields.push(line.slice(start, end < 0 ? undefined : end));
  }
  return fields;
}

function unquoted(field: string): string {
  const text = field.replace(/^[\s\u200b]+/, '').trimEnd();
  return /^"(.*)"$/.exec(text)?.[1]?.replaceAll('""', '"') ?? text;
}
