import { memoized } from './memoized';
import { secretLiterals } from './secret-literals';
import { secretSpans, secretSpansInProse, type Span } from './secret-patterns';
import { innerText, readingsOf, UNKNOWN_TEXT, type InnerText, type Token } from './tokens';

export { isSecretName } from './secret-names';

export const REDACTED = '•••';

/** Java holds SQL, which holds dynamic SQL, which holds a command line. */
const MAX_NESTING = 5;

/** Makes Java, SQL, a URL or a message fit to show, by blanking out whatever stands where a secret would. */
export const redact: (text: string) => string = memoized((text) => blank(text, secretsIn(text, 0)));

/** Blanks out every string literal and comment, as for code that gives a secret: `context.password = "ab" + "cd"`. */
export function redactLiterals(text: string): string {
  const tokens = readingsOf(text).flatMap((reading) =>
    reading.filter(({ kind }) => kind === 'literal' || kind === 'comment'),
  );
  return blank(text, [...tokens.map(spanOf), ...secretsIn(text, 0)]);
}

function secretsIn(text: string, depth: number): Span[] {
  if (/^[\w.]*$/.test(text) && text.length < 20) return [];
  const spans = secretSpans(text);
  for (const tokens of readingsOf(text)) {
    for (const token of secretLiterals(tokens)) spans.push(spanOf(token));
    for (const { kind, start, text: prose } of tokens)
      for (const [from, to] of kind === 'comment' ? secretSpansInProse(prose) : [])
        spans.push([start + from, start + to]);
    for (const inner of depth < MAX_NESTING ? innerTexts(tokens) : [])
      for (const span of secretsIn(inner.text, depth + 1)) spans.push(...outerSpans(inner, span));
  }
  // In `password = '" + context.pw + "'` and `password='context.pw'` no secret is written out.
  return spans.filter((span) => !/^(?:\uE002*|context\.\w+)$/.test(text.slice(...span)));
}

/** The texts that literals make: `"a" + x + "b"` is one, and so is the command in `exec("mysql", "-p", "x")`. */
function innerTexts(tokens: Token[]): InnerText[] {
  const chains: (Token | undefined)[][] = [];
  const texts: InnerText[] = [];
  /** The chain that is open at each depth of brackets. */
  const open: ((Token | undefined)[] | undefined)[] = [undefined];
  for (const [at, token] of tokens.entries()) {
    const chain = open.at(-1);
    if (token.kind === 'comment') {
      chains.push([token]);
    } else if (token.kind === 'literal') {
      const isJoined = chain && /^(?:\+|\|\|)$/.test(tokens[at - 1]?.text ?? '');
      if (isJoined) chain.push(...(tokens[at - 2] === chain.at(-1) ? [token] : [undefined, token]));
      else chains.push((open[open.length - 1] = [token]));
    } else if (token.text === '(') {
      open.push(undefined);
    } else if (token.text === ')' && open.length > 1) {
      open.pop();
    } else if (/^[,;?:=]$/.test(token.text)) {
      open[open.length - 1] = undefined;
    }
  }
  const literals = tokens.filter(({ kind }) => kind === 'literal');
  if (literals.length > 1 && literals.some(({ text }) => /^--?[a-z]/i.test(text)))
    texts.push(
      innerText(
        literals.flatMap((literal) => [literal, undefined]),
        ' ',
      ),
    );
  return [...texts, ...chains.map((chain) => innerText(chain, UNKNOWN_TEXT))];
}

/** One span for each literal that a secret lies in. An escape takes two characters. */
function outerSpans({ offsets }: InnerText, [start, end]: Span): Span[] {
  const spans: Span[] = [];
  for (let at = start; at < end; at++) {
    const [offset = -1, next = -1] = [offsets[at], offsets[at + 1]];
    if (offset >= 0) spans.push([offset, next === offset + 2 ? next : offset + 1]);
  }
  return spans;
}

function spanOf({ start, text }: Token): Span {
  return [start, start + text.length];
}

function blank(text: string, spans: Span[]): string {
  let [result, copied] = ['', -1];
  for (const [start, end] of spans.filter(([from, to]) => to > from).sort(([a], [b]) => a - b)) {
    if (start > copied) result += text.slice(Math.max(copied, 0), start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return result + text.slice(Math.max(copied, 0));
}
