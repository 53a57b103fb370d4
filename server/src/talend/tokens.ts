/** Cuts Java, SQL, JSON or a command line into words, literals and signs, without knowing which of them it is. */

export interface Token {
  kind: 'word' | 'literal' | 'comment' | 'sign';
  /** Of a literal or a comment, what stands between its marks. */
  text: string;
  /** Where `text` starts. */
  start: number;
  /** The mark that opens a literal. */
  quote?: string;
}

/** Stands for a value that is not written out, as between the literals of `"a" + row1.b + "c"`. */
export const UNKNOWN_TEXT = '\uE002';

const START =
  /([qQ]'[[({<!|#]|\$[A-Za-z_]*\$|(?<![\p{L}\d])'|(?<=\b(?:[nNeExX]|_utf8\w*|password|PASSWORD|by|BY))'|")|(\/\*|--(?=\s)|(?<![:/\w])\/\/)|([\p{L}\d_\uE002][\p{L}\d_$#\uE002]*)|(:=|=>|[=!<>]=|<>|&&|\|\||\S)/gu;
const CLOSING: Record<string, string> = { '[': ']', '(': ')', '{': '}', '<': '>' };

/** `'a\'` is a whole literal in most SQL, and the start of one in Java and MySQL. So a text can have two readings. */
export function readingsOf(text: string): Token[][] {
  const escaping = tokensOf(text, { backslashEscapes: true });
  return text.includes("\\'") ? [escaping, tokensOf(text, { backslashEscapes: false })] : [escaping];
}

function tokensOf(text: string, { backslashEscapes }: { backslashEscapes: boolean }): Token[] {
  const tokens: Token[] = [];
  START.lastIndex = 0;
  for (let found = START.exec(text); found; found = START.exec(text)) {
    const [whole, quote, comment, word] = found;
    if (!quote && !comment) {
      // The `N` of `N'abc'` belongs to the literal.
      const isPrefix = /^[nex]$/i.test(whole) && text[START.lastIndex] === "'";
      if (!isPrefix) tokens.push({ kind: word ? 'word' : 'sign', text: whole, start: found.index });
      continue;
    }
    const start = START.lastIndex;
    const closing = closingOf(whole);
    const end = endOf(text, start, closing, quote === '"' || (quote === "'" && backslashEscapes));
    tokens.push({ kind: quote ? 'literal' : 'comment', text: text.slice(start, end), start, quote });
    START.lastIndex = end + closing.length;
  }
  return tokens;
}

function closingOf(opening: string): string {
  if (/^q'/i.test(opening)) return `${CLOSING[opening.charAt(2)] ?? opening.charAt(2)}'`;
  return opening === '/*' ? '*/' : opening === '--' || opening === '//' ? '\n' : opening;
}

/** What is never closed runs to the end. */
function endOf(text: string, start: number, closing: string, backslashEscapes: boolean): number {
  for (let at = start; at < text.length; at++) {
    if ((backslashEscapes && text[at] === '\\') || (closing === "'" && text.startsWith("''", at))) at++;
    else if (text.startsWith(closing, at)) return at;
  }
  return text.length;
}

/** A text, and for each of its characters the offset in the text that it was taken from; -1 for one that we put in. */
export interface InnerText {
  text: string;
  offsets: number[];
}

/** What these literals say once their escapes are read, with `between` put in where the list has no literal. */
export function innerText(parts: (Token | undefined)[], between: string): InnerText {
  const inner: InnerText = { text: '', offsets: [] };
  for (const part of parts) {
    if (!part) {
      inner.text += between;
      inner.offsets.push(-1);
      continue;
    }
    const { text, start, quote } = part;
    for (let at = 0; at < text.length; at++) {
      inner.offsets.push(start + at);
      const isEscape = quote === '"' && text[at] === '\\' && /["'\\nrt]/.test(text.charAt(at + 1));
      if (isEscape || (quote === "'" && text.startsWith("''", at))) at++;
      inner.text += isEscape && /[nrt]/.test(text.charAt(at)) ? '\n' : text.charAt(at);
    }
  }
  return inner;
}
