/**
 * Brings an expression of any dialect down to the few forms that the parser knows. Lineage does not depend on
 * which operator joins two operands, or on the type of a cast, so all of these become `+`. Tokens keep their offsets.
 */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { DATE_PARTS, isAttributeList, rewriteCall, skipType } from './calls';
import { parseValue } from './parse';
import { readQuery } from './query';
import { Cursor, holesIn, isHole, newToken, phrases, startsQuery, words, type Token } from './tokens';
import { constant, Unreadable, type Expression } from './tree';

/** The only words that the parser sees. Every other is a name, whatever the parser would take it for. */
export const KEYWORDS = words('AND OR NULL BETWEEN CASE WHEN THEN ELSE END AS');

const CONSTANTS = words('TRUE FALSE DEFAULT');
const INFIX_WORDS = words('IN LIKE ILIKE RLIKE REGEXP GLOB ESCAPE DIV MOD XOR CONCAT OVERLAPS EQ NE LT LE GT GE');
const INFIX_PHRASES = phrases(
  'SIMILAR TO, SOUNDS LIKE, AT TIME ZONE, MEMBER OF, IS DISTINCT FROM, IS NOT DISTINCT FROM',
);
const PREFIX_WORDS = words('PRIOR CONNECT_BY_ROOT BINARY VARIADIC');
const PREFIX_OPERATORS = words('NOT - + ~ ! @');
const QUANTIFIERS = words('ANY ALL SOME');
const TYPED_LITERALS = words('DATE TIME TIMESTAMP TIMESTAMPTZ DATETIME NUMERIC DECIMAL JSON JSONB UUID TEXT VARCHAR');
const REGISTERS = words('DATE TIME TIMESTAMP TIMEZONE USER SCHEMA SERVER SQLID');
/** What follows names a sequence or a cursor. */
const BEFORE_OBJECT_NAME = phrases('NEXT VALUE FOR, PREVIOUS VALUE FOR, NEXTVAL FOR, CURRENT OF');
const NO_OPERATORS = words(`, ; ( ) [ ] { } ' " \` \\ $`);

export function rewrite(tokens: Token[], rules: DialectRules): Token[] {
  const cursor = new Cursor(tokens);
  const out: Token[] = [];
  const openCases: number[] = [];
  while (!cursor.done) {
    const last = out.at(-1);
    if (last?.word === 'AS' || (cursor.sees('END') && openCases.length === 0)) {
      // An alias may be any word, and outside a CASE `end` is a name.
      out.push({ ...cursor.next(), word: '' });
    } else if (cursor.sees('END')) {
      // Each CASE is parsed apart, since the parser refuses deep nesting.
      const end = cursor.next();
      out.push(alreadyRead(parseValue([...out.splice(openCases.pop() ?? 0), end]), end));
    } else {
      if (cursor.sees('CASE')) openCases.push(out.length);
      const rewritten = last && endsOperand(last) ? afterOperand(cursor, last, rules) : operand(cursor, rules);
      // One sign says as much as a run of them.
      if (last?.word === '-' && rewritten[0]?.word === '-') rewritten.shift();
      for (const token of rewritten) out.push(token);
    }
  }
  if (openCases.length > 0) throw new Unreadable();
  return out;
}

export function symbol(word: string, at: Token): Token {
  return newToken('symbol', word, at);
}

export function alreadyRead(value: Expression, at: Token): Token {
  return newToken('read', '', at, value);
}

/** A hole where no value can stand: it may be any piece of SQL. */
export function fragment(hole: Token): Expression {
  return { kind: 'unknown', gap: gaps.hole('A part of the statement'), holes: holesIn(hole.text), tables: [] };
}

function endsOperand(token: Token): boolean {
  return token.word === 'NULL' || (token.kind !== 'symbol' && !KEYWORDS.has(token.word));
}

function operand(cursor: Cursor, rules: DialectRules): Token[] {
  const token = cursor.next();
  if (token.kind === 'star' || token.word === '*') return [alreadyRead({ kind: 'row', qualifier: token.parts }, token)];
  if (PREFIX_OPERATORS.has(token.word)) return [symbol('-', token)];
  if (token.kind === 'group' || token.kind === 'list') return [bracketed(token, rules)];
  return token.kind === 'name' && !KEYWORDS.has(token.word) ? wordOperand(token, cursor, rules) : [token];
}

function bracketed(token: Token, rules: DialectRules): Token {
  if (token.children.length === 0) return alreadyRead(constant, token);
  if (startsQuery(token.children))
    return alreadyRead({ kind: 'subquery', query: readQuery(token.children, rules) }, token);
  const children = rewrite(token.children, rules);
  // An array of one value is not that value.
  return { ...token, kind: 'group', children: token.kind === 'list' ? [symbol('-', token), ...children] : children };
}

function wordOperand(token: Token, cursor: Cursor, rules: DialectRules): Token[] {
  const { word } = token;
  const next = cursor.peek();
  const noColumn = [alreadyRead(constant, token)];
  if (CONSTANTS.has(word) && next?.kind !== 'group') return noColumn;
  if (!next) return [token];
  if (QUANTIFIERS.has(word) && next.kind === 'group') return [];
  if (word === 'ARRAY' && next.kind === 'list') return [];
  if (TYPED_LITERALS.has(word) && next.kind === 'string' && !isAlias(cursor)) return [];
  if (word === 'TIMESTAMP' && (cursor.take('WITH', 'TIME', 'ZONE') || cursor.take('WITHOUT', 'TIME', 'ZONE')))
    return [];
  if (PREFIX_WORDS.has(word) && startsOperand(next)) return [symbol('-', token)];
  if (word === 'CURRENT' && cursor.takeAny(REGISTERS)) return noColumn;
  if (BEFORE_OBJECT_NAME.some(([first, ...rest]) => word === first && cursor.take(...rest))) {
    cursor.next();
    return noColumn;
  }
  if (word === 'INTERVAL' && (startsOperand(next) || next.word === '-')) return interval(cursor, rules);
  if (next.kind === 'group' && !isAttributeList(next, rules)) return rewriteCall(token, cursor, rules);
  if (isHole(token) && startsOperand(next) && cursor.peek(1))
    return [alreadyRead(fragment(token), token), symbol('+', token)];
  return [token];
}

/** MySQL's `SELECT date 'Order date'` names a column, whereas `DATE '2024-01-31'` is a value. */
function isAlias(cursor: Cursor): boolean {
  return !cursor.peek(1) && /^\p{L}/u.test(cursor.peek()?.text ?? '');
}

function startsOperand(token: Token): boolean {
  return (
    token.kind !== 'symbol' &&
    !KEYWORDS.has(token.word) &&
    !INFIX_WORDS.has(token.word) &&
    token.word !== 'IS' &&
    token.word !== 'NOT'
  );
}

/** `INTERVAL '1' DAY(2) TO SECOND`, `INTERVAL n + 1 DAY`, `INTERVAL '1 day'`. */
function interval(cursor: Cursor, rules: DialectRules): Token[] {
  const start = cursor.position;
  const text = cursor.takeKind('string');
  const amount = text
    ? [text]
    : cursor.until(() => cursor.sees('INTERVAL') || (cursor.position > start && DATE_PARTS.has(cursor.word())));
  while (cursor.takeAny(DATE_PARTS)) {
    cursor.takeKind('group');
    if (!cursor.take('TO')) break;
  }
  return [symbol('-', cursor.peek(-1) as Token), ...rewrite(amount, rules)];
}

function afterOperand(cursor: Cursor, last: Token, rules: DialectRules): Token[] {
  const token = cursor.peek() as Token;
  const plus = symbol('+', token);
  const converted = [plus, alreadyRead(constant, token)];
  if (cursor.sees('NOT') && cursor.word(1) !== 'NULL') cursor.next();
  if (INFIX_PHRASES.some((phrase) => cursor.take(...phrase))) return [plus];
  if (cursor.peek(1) && cursor.takeAny(INFIX_WORDS)) return [plus];
  if (cursor.sees('AGAINST') && cursor.peek(1)) return [plus, ...rewriteCall(cursor.next(), cursor, rules)];
  if (DATE_PARTS.has(token.word) && cursor.word(1) === 'TO') {
    cursor.position += 3;
    return [];
  }
  if (cursor.take('IS')) {
    cursor.take('NOT');
    cursor.next();
    return converted;
  }
  if (cursor.take('ISNULL') || cursor.take('NOTNULL') || cursor.take('NOT', 'NULL') || cursor.take('AT', 'LOCAL'))
    return converted;
  if (cursor.take('BETWEEN', 'SYMMETRIC')) return [symbol('BETWEEN', token)];
  if (cursor.take('COLLATE')) {
    cursor.next();
    return [];
  }
  if (cursor.take('::')) {
    skipType(cursor);
    return [plus, alreadyRead({ kind: 'literal', holes: [], isType: true }, token)];
  }
  if (cursor.take('.') || cursor.take(':')) {
    const member = cursor.next();
    return cursor.peek()?.kind === 'group' ? [plus, ...rewriteCall(member, cursor, rules)] : converted;
  }
  return suffix(cursor, last, rules);
}

function suffix(cursor: Cursor, last: Token, rules: DialectRules): Token[] {
  const token = cursor.next();
  const next = cursor.peek();
  const plus = symbol('+', token);
  const converted = [plus, alreadyRead(constant, token)];
  // Snowflake's `payload:customer` reads like a variable.
  if (token.kind === 'variable' && token.text.startsWith(':')) return converted;
  if (token.kind === 'list')
    return token.children.some((child) => child.word === ':') ? converted : [plus, bracketed(token, rules)];
  if (token.kind === 'group' && isAttributeList(token, rules))
    return /^(\+|TITLE|NAMED)$/.test(token.children[0]?.word ?? '') ? [] : converted;
  if (token.kind === 'parameter' && next) return [plus];
  if (token.kind === 'string' && last.kind === 'string' && next) return [plus, token];
  if (DATE_PARTS.has(token.word) && (next || (rules.labelledDurations && /^[-+]$/.test(cursor.word(-3))))) return [];
  if (isHole(token)) return [plus, alreadyRead(fragment(token), token), ...(next && startsOperand(next) ? [plus] : [])];
  if (token.word === '&&') return [symbol('AND', token)];
  if (token.kind !== 'symbol' || NO_OPERATORS.has(token.word)) return [token];
  return [token.word === '=' || token.word === '*=' || token.word === '=*' ? symbol('=', token) : plus];
}
