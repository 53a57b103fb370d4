import { splitAtHoles } from '../holes';
import type { SqlIdentifier, SqlSpan } from '../model';
import { Unreadable, type Expression, type Name } from './tree';

/** A dotted name is one token, and so is a pair of brackets with all that it holds. */
export interface Token extends SqlSpan {
  kind: 'name' | 'star' | 'string' | 'number' | 'parameter' | 'variable' | 'symbol' | 'group' | 'list' | 'read';
  /** What keywords are compared with: a symbol, or a bare word in upper case. Empty for all else. */
  word: string;
  /** A string's content; otherwise as written. */
  text: string;
  parts: Name;
  children: Token[];
  startsLine: boolean;
  /** For a parameter, and for a part that a rewrite has `read` already. */
  value?: Expression;
}

/** Tokens all have one shape, which keeps them cheap to copy. */
export function newToken(
  kind: Token['kind'],
  word: string,
  { start, end, text }: SqlSpan & { text: string },
  value?: Expression,
): Token {
  return { kind, word, text, parts: [], children: [], start, end, startsLine: false, value };
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** `'GROUP BY, HAVING'` as lists of words. */
export function phrases(list: string): string[][] {
  return list.split(/,\s+/).map((phrase) => phrase.split(' '));
}

export function holesIn(text: string): number[] {
  return text.includes('\uE000') ? splitAtHoles(text).filter((part) => typeof part === 'number') : [];
}

export function isOnlyHoles(text: string): boolean {
  return /^(\uE000\d+\uE001)+$/.test(text);
}

export function isHole(token: Token | undefined): boolean {
  return token?.kind === 'name' && isOnlyHoles(token.word);
}

export function spanOf(tokens: Token[]): SqlSpan | undefined {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last && { start: first.start, end: last.end };
}

export function splitAt(tokens: Token[], separator = ','): Token[][] {
  let run: Token[] = [];
  const runs = [run];
  for (const token of tokens) {
    if (token.word === separator) runs.push((run = []));
    else run.push(token);
  }
  return tokens.length > 0 ? runs : [];
}

/** The names of a column list, `(a, t.b)`. */
export function namesIn(group: Token): SqlIdentifier[] {
  return splitAt(group.children).map((run) => identifierOf(run[0]));
}

export function identifierOf(token: Token | undefined): SqlIdentifier {
  if (token?.kind === 'string') return { text: token.text, quoted: true };
  const last = token?.kind === 'name' ? token.parts.at(-1) : undefined;
  if (!last) throw new Unreadable();
  return last;
}

const QUERY_STARTS = words('SELECT WITH VALUES');
const AFTER_QUERY = words('UNION EXCEPT INTERSECT MINUS ORDER LIMIT FETCH OFFSET');

export function startsQuery([first, second]: Token[]): boolean {
  if (first?.kind === 'group') return (!second || AFTER_QUERY.has(second.word)) && startsQuery(first.children);
  return first !== undefined && second !== undefined && QUERY_STARTS.has(first.word);
}

export class Cursor {
  position = 0;

  constructor(readonly tokens: Token[]) {}

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  peek(offset = 0): Token | undefined {
    return this.tokens[this.position + offset];
  }

  word(offset = 0): string {
    return this.peek(offset)?.word ?? '';
  }

  next(): Token {
    const token = this.tokens[this.position++];
    if (!token) throw new Unreadable();
    return token;
  }

  sees(...sequence: string[]): boolean {
    return sequence.every((word, offset) => this.word(offset) === word);
  }

  take(...sequence: string[]): boolean {
    if (!this.sees(...sequence)) return false;
    this.position += sequence.length;
    return true;
  }

  expect(...sequence: string[]): void {
    if (!this.take(...sequence)) throw new Unreadable();
  }

  takeAny(choices: ReadonlySet<string>): string | undefined {
    return choices.has(this.word()) ? this.next().word : undefined;
  }

  skipAll(choices: ReadonlySet<string>): void {
    while (choices.has(this.word())) this.position++;
  }

  takeKind(kind: Token['kind']): Token | undefined {
    return this.peek()?.kind === kind ? this.next() : undefined;
  }

  group(): Token {
    const group = this.takeKind('group');
    if (!group) throw new Unreadable();
    return group;
  }

  /** The tokens before the first place, outside any `CASE`, where `stops` holds. */
  until(stops: ReadonlySet<string> | (() => boolean)): Token[] {
    const start = this.position;
    for (let openCases = 0; !this.done; this.position++) {
      if (openCases === 0 && (typeof stops === 'function' ? stops() : stops.has(this.word()))) break;
      if (this.word() === 'CASE' && this.word(-1) !== 'AS' && this.word(-1) !== 'END') openCases++;
      else if (this.word() === 'END' && openCases > 0) openCases--;
    }
    return this.tokens.slice(start, this.position);
  }

  rest(): Token[] {
    const rest = this.tokens.slice(this.position);
    this.position = this.tokens.length;
    return rest;
  }
}
