/**
 * Reads an expression of any dialect. `a + b * c` has the same sources however it is grouped, so all operators but
 * `OR` and `AND` share one level of precedence.
 */
import { holesIn, isOnlyHoles } from '../holes';
import type { SqlIdentifier } from '../model';
import { DATE_PARTS, readCall, TYPES } from './calls';
import {
  holdsQuery,
  identifierOf,
  isHole,
  orElse,
  phrases,
  unreadable,
  words,
  type Cursor,
  type Token,
} from './cursor';
import { readQuery } from './query';
import { unknownSql, unreadableExpression } from './recovery';
import { operation, type Expression, type Operator } from './tree';

export const CONSTANT: Extract<Expression, { kind: 'literal' }> = { kind: 'literal', holes: [] };

/** Every other word may be a column's name. So may `end`, outside a `CASE`. */
const RESERVED = words('AND OR NOT NULL BETWEEN CASE WHEN THEN ELSE AS');
const EQUALS = words('= *= =*');
const INFIX_WORDS = words('IN LIKE ILIKE RLIKE REGEXP GLOB ESCAPE DIV MOD XOR CONCAT OVERLAPS EQ NE LT LE GT GE');
const INFIX_PHRASES = phrases(
  'SIMILAR TO, SOUNDS LIKE, AT TIME ZONE, MEMBER OF, IS DISTINCT FROM, IS NOT DISTINCT FROM',
);
/** Every other symbol is taken for an operator, since PostgreSQL lets users define their own. */
const NO_INFIX_SYMBOLS = words(`, ; ( ) [ ] { } ' " \` \\ $ . : :: &&`);
const PREFIX_OPERATORS = words('NOT - + ~ ! @');
const PREFIX_WORDS = words('PRIOR CONNECT_BY_ROOT BINARY VARIADIC');
const TYPED_LITERALS = words('DATE TIME TIMESTAMP TIMESTAMPTZ DATETIME NUMERIC DECIMAL JSON JSONB UUID TEXT VARCHAR');
const TIME_ZONES = ['WITH TIME ZONE', 'WITHOUT TIME ZONE'];
/** Db2 writes `CURRENT DATE` as two words. */
const REGISTERS = words('DATE TIME TIMESTAMP TIMEZONE USER SCHEMA SERVER SQLID');
const BEFORE_SEQUENCE_OR_CURSOR = phrases('NEXT VALUE FOR, PREVIOUS VALUE FOR, NEXTVAL FOR, CURRENT OF');
const CURSOR_ATTRIBUTES = words('FOUND NOTFOUND ROWCOUNT ISOPEN');
const ATTRIBUTES = words('FORMAT TITLE NAMED');
const CASE_ATTRIBUTES = words('CASESPECIFIC CS UPPERCASE');

/** Reads the whole run. If that fails, the expression is a gap and the rest of the statement is still traced. */
export function readExpression(run: Cursor): Expression {
  return orElse(
    () => expectExpression(run),
    () => unreadableExpression(run.tokens),
  );
}

export function readExpressions(list: Cursor): Expression[] {
  return list.splitAtCommas().map(readExpression);
}

/** Reads the whole run, or throws. */
export function expectExpression(run: Cursor): Expression {
  const value = readOr(run);
  run.take(',');
  return run.done ? value : unreadable();
}

/** Reads the whole of `a + 1`, `a + 1 total` or `a + 1 AS total`, or throws. */
export function expectAliasedExpression(run: Cursor): { value: Expression; alias?: SqlIdentifier } {
  const value = readOr(run);
  if (run.done) return { value };
  if (!run.take('AS') && run.sees(RESERVED)) unreadable();
  const alias = identifierOf(run.next());
  // Only what leaves the value as it is may follow, such as Teradata's `AS total (TITLE 'Sum')`.
  while (!run.done) if (readSuffix(value, run) !== value) unreadable();
  return { value, alias };
}

function readOr(cursor: Cursor): Expression {
  const operands = [readAnd(cursor)];
  while (cursor.take('OR')) operands.push(readAnd(cursor));
  return joined(operands);
}

function readAnd(cursor: Cursor): Expression {
  const operands = [readChain(cursor)];
  while (cursor.take('AND', '&&')) operands.push(readChain(cursor));
  return joined(operands, 'AND');
}

/** Operands with their suffixes, and the operators between them: `a::int + 1 NOT BETWEEN b AND c`. */
function readChain(cursor: Cursor): Expression {
  const operands = [readOperand(cursor)];
  const operators = new Set<string>();
  while (!cursor.done) {
    // PL/SQL's `orders%NOTFOUND` tells of a cursor's rows, and is no remainder.
    if (cursor.sees('%') && CURSOR_ATTRIBUTES.has(cursor.word(1))) {
      cursor.position += 2;
      const [name] = operands.splice(-1);
      const variable = name?.kind === 'name' ? name.parts.at(-1)?.text.toLowerCase() : undefined;
      operands.push({ kind: 'row-count', cursor: variable });
      continue;
    }
    if (!cursor.sees('NOT NULL')) cursor.takeUnlessLast('NOT');
    const word = cursor.sees(EQUALS) ? '=' : cursor.sees('CONCAT') ? '||' : cursor.word();
    if (takeOperator(cursor)) {
      operators.add(word);
      operands.push(readOperand(cursor));
    } else if (cursor.take('BETWEEN SYMMETRIC', 'BETWEEN')) {
      operators.add('BETWEEN');
      operands.push(readChain(cursor));
      cursor.expect('AND', '&&');
      operands.push(readOperand(cursor));
    } else {
      const suffixed = readSuffix(operands.at(-1) as Expression, cursor);
      if (!suffixed) break;
      operands[operands.length - 1] = suffixed;
    }
  }
  const [only] = operators.size === 1 ? operators : [];
  const isNamed = only === '||' || only === '+' || (only === '=' && operands.length === 2);
  return joined(operands, isNamed ? only : undefined);
}

function joined(operands: Expression[], operator?: Operator): Expression {
  return operands.length === 1 && operands[0] ? operands[0] : { kind: 'operation', operator, operands };
}

function takeOperator(cursor: Cursor): boolean {
  if (cursor.take(...INFIX_PHRASES) || cursor.takeUnlessLast(INFIX_WORDS)) return true;
  if (cursor.take('OPERATOR ()')) return true;
  if (!cursor.sees(NO_INFIX_SYMBOLS) && cursor.takeKind('symbol')) return true;
  if (!cursor.peek(1)) return false;
  // The `?` of PostgreSQL's `tags ? 'new'` is no parameter.
  if (cursor.takeKind('parameter')) return true;
  // `'a' 'b'` and `INTERVAL '5' HOURS '30' MINUTES` join two strings with no operator at all.
  return cursor.peek()?.kind === 'string' && cursor.peek(DATE_PARTS.has(cursor.word(-1)) ? -2 : -1)?.kind === 'string';
}

/** The value with the suffix at the cursor applied to it, or nothing if there is no suffix. */
function readSuffix(value: Expression, cursor: Cursor): Expression | undefined {
  const token = cursor.peek() as Token;
  if (cursor.take('ISNULL', 'NOTNULL', 'NOT NULL', 'AT LOCAL')) return operation(value);
  if (cursor.take('IS NOT', 'IS') && cursor.next()) return operation(value);
  if (cursor.take('COLLATE') && cursor.next()) return value;
  if (cursor.takeUnlessLast('AGAINST')) return operation(value, readCall(token, cursor));
  if (cursor.take('::')) {
    skipType(cursor);
    return { kind: 'operation', operator: '::', operands: [value] };
  }
  // A field or a method, as in `(address).city` and `shape.STBuffer(1).STArea()`.
  if (cursor.take('.', ':')) {
    const member = cursor.next();
    if (member.word === "'") unreadable();
    const method = cursor.sees('()') ? readCall(member, cursor) : undefined;
    if (method) return operation(value, ...(method.kind === 'call' ? method.operands : [method]));
    return { kind: 'operation', operands: [value], field: member.parts[0] };
  }
  // The `:customer` of Snowflake's `payload:customer` looks like a variable.
  if (token.text.startsWith(':') && cursor.takeKind('variable')) return operation(value);
  if (cursor.take('[]')) {
    const isSlice = token.children.some((child) => child.word === ':');
    return isSlice ? operation(value) : operation(value, readBrackets(token, cursor));
  }
  if (seesAttributes(cursor))
    return /^(\+|TITLE|NAMED)$/.test(cursor.next().children[0]?.word ?? '') ? value : operation(value);
  // An element of an element, as in PL/SQL's `cells(i)(j)`.
  if (cursor.rules.declareOpensBlock && cursor.follows('()') && cursor.take('()')) return value;
  if (takeDateUnit(cursor)) return value;
  if (!isHole(token)) return undefined;
  // The hole of `a ⟨hole⟩ b` may be an operator.
  const hole = unknownSql(cursor.next());
  return seesOperand(cursor) ? operation(value, hole, readOperand(cursor)) : operation(value, hole);
}

/** The unit of `(a - b) DAY TO SECOND` or `a + 3 DAYS`. At the end of `a days` it is an alias. */
function takeDateUnit(cursor: Cursor): boolean {
  if (!cursor.sees(DATE_PARTS)) return false;
  const isUnit = cursor.peek(1) !== undefined || (cursor.rules.labelledDurations && /^[-+]$/.test(cursor.word(-2)));
  if (isUnit) cursor.position += cursor.word(1) === 'TO' ? 3 : 1;
  return isUnit === true;
}

/** Brackets after a value that are no call: Oracle's `a (+)`, Teradata's `a (FORMAT '9.99')` and `a (INTEGER)`. */
function seesAttributes(cursor: Cursor): boolean {
  const children = cursor.sees('()') ? (cursor.peek() as Token).children : [];
  const [first, second] = children;
  if (!first) return false;
  if (first.word === '+') return !second;
  if (ATTRIBUTES.has(first.word))
    return second?.kind === 'string' || (first.word === 'NAMED' && second?.kind === 'name');
  if (!cursor.rules.suffixCasts) return false;
  if (CASE_ATTRIBUTES.has((first.word === 'NOT' ? second : first)?.word ?? '')) return true;
  return (
    TYPES.has(first.word) && (!second || second.word === '()' || children.some(({ word }) => ATTRIBUTES.has(word)))
  );
}

function skipType(cursor: Cursor): void {
  cursor.next();
  cursor.take('PRECISION', 'VARYING');
  cursor.take('()');
  cursor.take(...TIME_ZONES);
  while (cursor.take('[]'));
}

function readOperand(cursor: Cursor): Expression {
  if (cursor.take(PREFIX_OPERATORS)) {
    cursor.skipAll(PREFIX_OPERATORS);
    return operation(readOperand(cursor));
  }
  if (cursor.take('NULL')) return CONSTANT;
  if (cursor.take('CASE')) return readCase(cursor);
  if (cursor.take(...BEFORE_SEQUENCE_OR_CURSOR) && cursor.next()) return CONSTANT;
  const token = cursor.next();
  switch (token.kind) {
    case 'name':
      return RESERVED.has(token.word) ? unreadable() : readNamed(token, cursor);
    case 'brackets':
      return readBrackets(token, cursor);
    case 'parameter':
      return { kind: 'parameter', index: token.index };
    case 'variable':
      return { kind: 'variable', name: token.text.toLowerCase() };
    case 'star':
    case 'symbol':
      return token.kind === 'star' || token.word === '*' ? { kind: 'row', qualifier: token.parts } : unreadable();
    default: {
      const ordinal = token.kind === 'number' && /^\d+$/.test(token.text) ? Number(token.text) : undefined;
      const holes = holesIn(token.text);
      return {
        kind: 'literal',
        holes,
        isOneHole: holes.length === 1 && isOnlyHoles(token.text),
        ordinal,
        text: token.text,
      };
    }
  }
}

/** A column, a call, or a keyword that only the token after it tells from a column. The cursor stands behind it. */
function readNamed(token: Token, cursor: Cursor): Expression {
  const { word } = token;
  if (/^(TRUE|FALSE|DEFAULT)$/.test(word) && !cursor.sees('()')) return CONSTANT;
  // A trigger's `UPDATE(total)` tells whether the statement names that column.
  if (word === 'UPDATE' && cursor.take('()')) return CONSTANT;
  if (word === 'CURRENT' && cursor.take(REGISTERS)) return CONSTANT;
  // These words add nothing to what follows them: `ANY (…)`, `ARRAY[…]`, `DATE '2024-01-31'`.
  if (/^(ANY|ALL|SOME)$/.test(word) && cursor.sees('()')) return readOperand(cursor);
  if (word === 'ARRAY' && cursor.sees('[]')) return readOperand(cursor);
  if (TYPED_LITERALS.has(word) && seesTypedString(cursor)) return readOperand(cursor);
  if (word === 'TIMESTAMP' && cursor.take(...TIME_ZONES)) return readOperand(cursor);
  if (PREFIX_WORDS.has(word) && seesOperand(cursor)) return operation(readOperand(cursor));
  if (word === 'INTERVAL' && (seesOperand(cursor) || cursor.sees('-'))) return readInterval(cursor);
  if (cursor.sees('()') && !seesAttributes(cursor)) return readCall(token, cursor);
  // The hole of `⟨hole⟩ a = 1` may end in an operator. In `⟨hole⟩ a`, it is a value with an alias.
  if (isHole(token) && seesOperand(cursor) && cursor.peek(1)) return operation(unknownSql(token), readOperand(cursor));
  return { kind: 'name', parts: token.parts };
}

/** The string of `DATE '2024-01-31'` is a value, but that of MySQL's `SELECT date 'Order date'` is an alias. */
function seesTypedString(cursor: Cursor): boolean {
  const token = cursor.peek();
  return token?.kind === 'string' && (cursor.peek(1) !== undefined || !/^\p{L}/u.test(token.text));
}

function seesOperand(cursor: Cursor): boolean {
  return !cursor.done && cursor.peek()?.kind !== 'symbol' && !cursor.sees(RESERVED, INFIX_WORDS, 'IS', 'END');
}

/** `(a)`, `(a, b)`, `(SELECT …)` or `[a, b]`. */
function readBrackets(brackets: Token, outer: Cursor): Expression {
  const cursor = outer.over(brackets.children);
  if (cursor.done) return CONSTANT;
  if (holdsQuery(brackets)) return { kind: 'subquery', query: readQuery(cursor) };
  const operands = [readOr(cursor)];
  while (cursor.take(',') && !cursor.done) operands.push(readOr(cursor));
  if (!cursor.done) unreadable();
  // `(a)` is `a`, but the array `[a]` and the row `(a,)` are not.
  return brackets.word === '()' && !cursor.follows(',') ? joined(operands) : { kind: 'operation', operands };
}

function readCase(cursor: Cursor): Expression {
  const conditions = cursor.sees('WHEN') ? [] : [readOr(cursor)];
  const results: Expression[] = [];
  while (cursor.take('WHEN')) {
    // Greenplum prints a `DECODE` as `CASE a WHEN IS NOT DISTINCT FROM b`.
    cursor.take('IS NOT DISTINCT FROM');
    conditions.push(readOr(cursor));
    cursor.expect('THEN');
    results.push(readOr(cursor));
  }
  if (cursor.take('ELSE')) results.push(readOr(cursor));
  cursor.expect('END');
  return {
    kind: 'operation',
    operator: 'CASE',
    operands: [...results, { kind: 'control', role: 'condition', operands: conditions }],
  };
}

/** What follows `INTERVAL`: `'1 day'`, `'1' DAY(2) TO SECOND`, `n + 1 DAY`, or a value without a unit. */
function readInterval(cursor: Cursor): Expression {
  const start = cursor.position;
  const isString = cursor.next().kind === 'string';
  if (!isString) cursor.until('INTERVAL', DATE_PARTS);
  const hasUnit = cursor.sees(DATE_PARTS);
  if (!hasUnit) cursor.position = start;
  const amount = hasUnit
    ? expectExpression(cursor.over(cursor.tokens.slice(start, cursor.position)))
    : readOperand(cursor);
  while (cursor.take(DATE_PARTS)) {
    cursor.take('()');
    if (!cursor.take('TO')) break;
  }
  return operation(amount);
}
