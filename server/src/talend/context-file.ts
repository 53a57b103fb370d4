import { unescapeJava } from './escapes';
import { detached } from './place';

export interface ContextLine {
  key: string;
  value: string;
  /** The line's offsets. */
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
  const lines = [...text.matchAll(/^.*$/gm)].filter(({ 0: line }) => line.trim()).slice(layout.headerLines ?? 0);
  return lines.flatMap(({ 0: line, index: start }) => {
    const [key, value] = /^\s*[#!]/.test(line) ? [] : fieldsOf(line, layout);
    return key && value !== undefined
      ? [{ key: unquoted(key), value: detached(unquoted(value)), start, end: start + line.length }]
      : [];
  });
}

function fieldsOf(line: string, { separator, columns }: ContextFileLayout): (string | undefined)[] {
  if (separator === undefined) {
    const [, key, value] = /^\s*((?:\\.|[^\s=:])+)\s*[=:\s]\s*(.*)$/.exec(line) ?? [];
    return [key, value && unescapeJava(value.replace(/\\([=:#! ])/g, '$1'))];
  }
  const fields = line.split(separator);
  if (fields.length < 2) return [];
  return columns ? columns.map((index) => fields[index]) : [fields[0], fields.slice(1).join(separator)];
}

function unquoted(field: string): string {
  return field.trim().replace(/^"(.*)"$/, '$1');
}
