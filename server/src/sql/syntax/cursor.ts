/**
 * What every reader is built on. The parser is a recursive descent: each `read…` function takes a cursor, and hands
 * a part of it, such as the tokens up to `WHERE`, to the next. A part that is `Unreadable` thus costs only itself.
 */
import type { DialectRules } from '../dialects';
import { isOnlyHoles } from '../holes';
import type { SqlIdentifier, SqlSpan } from '../model';
import type { Name } from './tree';

/** A dotted name is one token, and so is a pair of brackets with all that it holds. A `star` is `orders.*`. */
export interface Token extends SqlSpan {
  kind: 'name' | 'star' | 'string' | 'number' | 'parameter' | 'variable' | 'symbol' | 'brackets';
  /** What keywords are compared with: a bare word in upper case, a symbol, `()` or `[]`. Empty for all else. */
  word: string;
  /** As written; for a string, its content. */
  text: string;
  /** Of a name, or of what qualifies a star. */
  parts: Name;
  /** What stands between brackets. */
  children: Token[];
  /** Of a parameter, counted from 1. For a string, the length of its quote. */
  index: number;
  startsLine: boolean;
}

/** Words in a row, such as `'ORDER BY'` or `'OVER ()'`, or any one word of a set. */
type Phrase = string | ReadonlySet<string>;

/** Thrown where the tokens are not SQL that we know, and caught by the smallest part that can do without them. */
class Unreadable extends Error {}

export function orElse<T>(read: () => T, recover: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return recover();
    throw error;
  }
}

/** A place in a run of tokens. Where a method takes several phrases, they are alternatives, tried in order. */
export class Cursor {
  position = 0;

  constructor(
    readonly tokens: Token[],
    public rules: DialectRules,
  ) {}

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  /** Where the whole run lies in the text. */
  get span(): SqlSpan | undefined {
    const [first, last] = [this.tokens[0], this.tokens.at(-1)];
    return first && last && { start: first.start, end: last.end, ...(first.within && { within: first.within }) };
  }

  /** A cursor for other tokens of the same dialect. */
  over(tokens: Token[]): Cursor {
    return new Cursor(tokens, this.rules);
  }

  /** The tokens from an earlier position up to the cursor. */
  since(start: number): Cursor {
    return this.over(this.tokens.slice(start, this.position));
  }

  peek(offset = 0): Token | undefined {
    return this.tokens[this.position + offset];
  }

  word(offset = 0): string {
    return this.peek(offset)?.word ?? '';
  }

  sees(...phrases: Phrase[]): boolean {
    return this.lengthOf(phrases) > 0;
  }

  /** Whether the token before the cursor is one of these. */
  follows(...words: string[]): boolean {
    return words.includes(this.word(-1));
  }

  /** Whether the word stands anywhere in the run, outside brackets. */
  contains(word: string): boolean {
    return this.tokens.some((token) => token.word === word);
  }

  next(): Token {
    return this.tokens[this.position++] ?? unreadable();
  }

  take(...phrases: Phrase[]): boolean {
    const length = this.lengthOf(phrases);
    this.position += length;
    return length > 0;
  }

  /** For a keyword that may also be a name: `MOD` is an operator in `a MOD 2`, but an alias in `a mod`. */
  takeUnlessLast(...phrases: Phrase[]): boolean {
    return this.peek(1) !== undefined && this.take(...phrases);
  }

  takeKind(kind: Token['kind']): Token | undefined {
    return this.peek()?.kind === kind ? this.next() : undefined;
  }

  /** What stands in the round brackets at the cursor, if there are any. */
  takeBrackets(): Cursor | undefined {
    return this.sees('()') ? this.over(this.next().children) : undefined;
  }

  skipAll(words: ReadonlySet<string>): void {
    while (this.take(words));
  }

  expect(...phrases: Phrase[]): void {
    if (!this.take(...phrases)) unreadable();
  }

  expectBrackets(): Cursor {
    return this.takeBrackets() ?? unreadable();
  }

  /** Takes the tokens before the first stop that is outside any `CASE`, or else all of them. */
  until(...stops: Phrase[] | [isStop: () => boolean]): Cursor {
    const start = this.position;
    const isStop = typeof stops[0] === 'function' ? stops[0] : (): boolean => this.lengthOf(stops as Phrase[]) > 0;
    for (let openCases = 0; !this.done && (openCases > 0 || !isStop()); this.position++) {
      if (this.word() === 'CASE' && !this.follows('AS', 'END')) openCases++;
      else if (this.word() === 'END' && openCases > 0) openCases--;
    }
    return this.since(start);
  }

  rest(): Cursor {
    const rest = this.over(this.tokens.slice(this.position));
    this.position = this.tokens.length;
    return rest;
  }

  /** Takes the rest, as the runs between its commas. */
  splitAtCommas(): Cursor[] {
    const runs = this.done ? [] : [this.over([])];
    while (!this.done) {
      if (this.take(',')) runs.push(this.over([]));
      else runs.at(-1)?.tokens.push(this.next());
    }
    return runs;
  }

  /** How many tokens the first phrase that fits takes up. */
  private lengthOf(phrases: Phrase[]): number {
    const word = this.word();
    for (const phrase of phrases) {
      if (typeof phrase === 'string' ? phrase === word : phrase.has(word)) return 1;
      if (typeof phrase !== 'string' || phrase[word.length] !== ' ' || !phrase.startsWith(word)) continue;
      const words = phrase.split(' ');
      if (words.every((each, offset) => each === this.word(offset))) return words.length;
    }
    return 0;
  }
}

export function unreadable(): never {
  throw new Unreadable();
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Splits `'GROUP BY, HAVING'` at its commas. */
export function phrases(list: string): string[] {
  return list.split(/,\s+/);
}

export function isHole(token: Token | undefined): boolean {
  return token?.kind === 'name' && isOnlyHoles(token.word);
}

/** The last part of a name. A string may stand for a name too, as in `AS 'Order date'`. */
export function identifierOf(token: Token | undefined): SqlIdentifier {
  if (token?.kind === 'string') return { text: token.text, quoted: true };
  return (token?.kind === 'name' && token.parts.at(-1)) || unreadable();
}

/** The names of `(a, t.b)`, if brackets stand at the cursor. */
export function takeColumnList(cursor: Cursor): SqlIdentifier[] | undefined {
  const runs = cursor.takeBrackets()?.splitAtCommas();
  return runs?.map((run) => identifierOf(run.peek()));
}

const QUERY_STARTS = words('SELECT WITH VALUES');
const AFTER_QUERY = words('UNION EXCEPT INTERSECT MINUS ORDER LIMIT FETCH OFFSET');

/** True for `(SELECT 1)` and `((SELECT 1) UNION …)`, but not for `((SELECT 1) + 1)`. */
export function holdsQuery(brackets: Token | undefined): boolean {
  const [first, second] = brackets?.children ?? [];
  if (first?.word === '()') return (!second || AFTER_QUERY.has(second.word)) && holdsQuery(first);
  return first !== undefined && second !== undefined && QUERY_STARTS.has(first.word);
}

/** How variables and cursors are known: in lower case, and without quotes. A field is `r.a`. */
export function variableName({ kind, parts, text, index }: Token): string {
  if (kind === 'parameter') return `?${index}`;
  return (kind === 'name' ? parts.map((part) => part.text).join('.') : text).toLowerCase();
}

/** The variables of `INTO a, r.b, list(i).c`. */
export function takeVariables(cursor: Cursor): string[] {
  const names: string[] = [];
  do {
    if (cursor.peek()?.kind === 'symbol') unreadable();
    let name = variableName(cursor.next());
    while (cursor.take('()', '[]')) if (cursor.take('.')) name += `.${variableName(cursor.next())}`;
    names.push(name);
  } while (cursor.take(','));
  return names;
}

/** The same, where nothing but `LIMIT` may follow them. */
export function takeLastVariables(cursor: Cursor): string[] {
  const names = takeVariables(cursor);
  return cursor.done || cursor.sees('LIMIT') ? names : unreadable();
}
