import type { Cursor } from './cursor';

/** A name in a file's text. */
export interface Word {
  text: string;
  start: number;
  end: number;
}

/** `row1.id`, as Java reads a column. */
export interface ColumnReference {
  row: Word;
  column: Word;
}

export interface VariableReference {
  name: string;
  start: number;
  end: number;
}

/** Lines can be hundreds of thousands of characters long. */
const REACH = 200;
/** An entity comes first, so that its letters are not taken for a name. */
const WORD = /&#?\w+;|[\p{L}\p{N}_$]+/gu;
const COLUMN_REFERENCE = /(?<![\p{L}\p{N}_$.])([\p{L}_$][\p{L}\p{N}_$]*)\.([\p{L}_$][\p{L}\p{N}_$]*)/gu;
const VARIABLE_REFERENCE = /\bcontext\s*\.\s*(?:get\w*\(\s*&quot;([\p{L}\d_$.]+)&quot;|([\p{L}\d_$]+))/gu;
/** Java's strings, characters and comments, as an XML attribute spells them. */
const NO_CODE =
  /&quot;(?:\\(?:&quot;|.)|(?!&quot;)[^\\])*(?:&quot;|$)|'\\?&quot;'|\/\*.*?\*\/|\/\/.*?(?:&#xA;|&#10;|$)/gis;

export function wordAt({ text, offset }: Cursor): Word | undefined {
  const from = Math.max(0, offset - REACH);
  return [...text.slice(from, offset + REACH).matchAll(WORD)]
    .map((match) => wordOf(match[0], from + match.index))
    .find((word) => !word.text.startsWith('&') && word.start <= offset && offset <= word.end);
}

export function columnReferenceAt({ text, offset }: Cursor): ColumnReference | undefined {
  const from = Math.max(0, offset - REACH);
  const reference = [...text.slice(from, offset + REACH).matchAll(COLUMN_REFERENCE)]
    .map((match) => referenceOf(match, from))
    .find(({ row, column }) => row.start <= offset && offset <= column.end);
  return reference && isCode(text, reference) ? reference : undefined;
}

/** `context.host`, or `context.getProperty("host")`. */
export function variableReferenceAt(document: string, offset: number): VariableReference | undefined {
  const from = Math.max(0, offset - REACH);
  for (const match of document.slice(from, offset + REACH).matchAll(VARIABLE_REFERENCE)) {
    const start = from + match.index;
    const end = start + match[0].length;
    if (start <= offset && offset < end) return { name: match[1] ?? match[2] ?? '', start, end };
  }
  return undefined;
}

/** The names of the context variables that a job's XML mentions. */
export function variablesMentionedIn(text: string): Set<string> {
  return new Set(Array.from(text.matchAll(VARIABLE_REFERENCE), (match) => match[1] ?? match[2] ?? ''));
}

/** Those to a column of this name, whatever the row. */
export function columnReferencesIn(text: string, column: string): ColumnReference[] {
  return [...text.matchAll(COLUMN_REFERENCE)]
    .filter((match) => match[2] === column)
    .map((match) => referenceOf(match, 0))
    .filter((reference) => isCode(text, reference));
}

/** In a string, `orders.id` is SQL or prose, unless it is all of the string: tFlowToIterate names its globals so. */
function isCode(text: string, { row, column }: ColumnReference): boolean {
  const from = text.lastIndexOf('"', row.start) + 1;
  const to = text.indexOf('"', column.end);
  for (const { 0: skipped, index } of text.slice(from, to < 0 ? column.end : to).matchAll(NO_CODE)) {
    if (from + index > row.start) break;
    if (from + index + skipped.length > row.start) return skipped === `&quot;${row.text}.${column.text}&quot;`;
  }
  return true;
}

function referenceOf({ 1: row = '', 2: column = '', index }: RegExpExecArray, from: number): ColumnReference {
  return { row: wordOf(row, from + index), column: wordOf(column, from + index + row.length + 1) };
}

function wordOf(text: string, start: number): Word {
  return { text, start, end: start + text.length };
}
