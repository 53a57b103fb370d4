/** Works out the texts that an expression may give, for dynamic SQL. What only a run can tell becomes a hole. */
import type { Expression } from '../syntax/tree';
import { heldBy } from './assignments';
import { functionName, traceExpression } from './expressions';
import type { Scope } from './scope';
import { MAX_TEXTS } from './variables';

const MAX_LENGTH = 200_000;

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const identifier = (text: string): string => (/^[a-z_\uE000][a-z\d_\uE000\uE001]*$/.test(text) ? text : `"${text}"`);
const first = ([text = '']: string[]): string => text;

/** What each function makes of one text for each of its arguments. */
const FUNCTIONS: Record<string, (texts: string[]) => string | undefined> = {
  CONCAT: (texts) => texts.join(''),
  CONCAT_WS: ([separator, ...texts]) => texts.join(separator),
  QUOTE_IDENT: (texts) => identifier(first(texts)),
  QUOTENAME: ([text = '', quote]) => (quote === "'" ? literal(text) : `[${text}]`),
  QUOTE: (texts) => literal(first(texts)),
  QUOTE_LITERAL: (texts) => literal(first(texts)),
  QUOTE_NULLABLE: (texts) => literal(first(texts)),
  REPLACE: ([text = '', old = '', given = '']) =>
    old.includes('\uE000') || !old ? undefined : text.replaceAll(old, () => given),
  UPPER: (texts) => first(texts).toUpperCase(),
  LOWER: (texts) => first(texts).toLowerCase(),
  TRIM: ([text = '', other]) => (other === undefined ? text.trim() : undefined),
  LTRIM: ([text = '', other]) => (other === undefined ? text.trimStart() : undefined),
  RTRIM: ([text = '', other]) => (other === undefined ? text.trimEnd() : undefined),
  CAST: first,
  CHAR: character,
  CHR: character,
  NCHAR: character,
  FORMAT: format,
};

/** Nothing if the expression is not put together from strings. */
export function textsOf(expression: Expression, scope: Scope): string[] | undefined {
  if (expression.kind === 'literal') return expression.text === undefined ? undefined : [expression.text];
  const held = heldBy(expression, scope);
  if (held || (expression.kind !== 'operation' && expression.kind !== 'call')) return held?.texts;
  const word = expression.kind === 'call' ? functionName(expression.name) : (expression.operator ?? '');
  const isChoice = /^(CASE|COALESCE|ISNULL|IFNULL|NVL)$/.test(word);
  const apply =
    word === '::'
      ? first
      : word === '||' || word === '+'
        ? FUNCTIONS.CONCAT
        : Object.hasOwn(FUNCTIONS, word) && FUNCTIONS[word];
  if (!apply && !isChoice) return undefined;
  const operands = expression.operands.filter(({ kind }) => kind !== 'control');
  const known = operands.map((operand) => textsOf(operand, scope));
  // `@n + 1` is a sum.
  const isText = (texts: string[] | undefined): boolean =>
    !!texts && (word !== '+' || texts.some((text) => !/^[\d.]+$/.test(text)));
  if (!known.some(isText) && !word.startsWith('QUOTE')) return undefined;
  const parts = operands.map((operand, at) => known[at] ?? [scope.session.holeFor(traceExpression(operand, scope))]);
  const texts = apply ? combinations(parts)?.map(apply) : parts.flat();
  scope.session.countSteps((texts?.[0]?.length ?? 0) / 200);
  const isKept =
    texts && texts.length <= MAX_TEXTS && texts.every((text) => text !== undefined && text.length <= MAX_LENGTH);
  return isKept ? [...new Set(texts as string[])] : undefined;
}

function combinations(parts: string[][]): string[][] | undefined {
  if (parts.reduce((count, texts) => count * texts.length, 1) > MAX_TEXTS) return undefined;
  return parts.reduce<string[][]>((rows, texts) => rows.flatMap((row) => texts.map((text) => [...row, text])), [[]]);
}

function character([code = '']: string[]): string | undefined {
  return /^\d{1,3}$/.test(code) ? String.fromCharCode(Number(code)) : undefined;
}

/** PostgreSQL's `format('%I = %L', …)`. Elsewhere the function formats a number or a date. */
function format([pattern = '', ...given]: string[]): string | undefined {
  if (!pattern.includes('%')) return undefined;
  let next = 0;
  return pattern.replace(/%(?:(\d+)\$)?([sIL%])/g, (_, position: string | undefined, style: string) => {
    if (style === '%') return style;
    if (position) next = Number(position) - 1;
    const text = given[next++] ?? '';
    return style === 'I' ? identifier(text) : style === 'L' ? literal(text) : text;
  });
}
