/** Parses the few forms that are left of an expression after `rewrite`. */
import type { SqlIdentifier } from '../model';
import { KEYWORDS } from './rewrite';
import { Cursor, holesIn, identifierOf, isOnlyHoles, splitAt, type Token } from './tokens';
import { constant, Unreadable, type Expression } from './tree';

export interface Parsed {
  value: Expression;
  alias?: SqlIdentifier;
}

/** Binary operators, from the loosest to the tightest. */
const LEVELS = [
  ['OR', 'or'],
  ['AND', 'and'],
  ['=', 'eq'],
  ['BETWEEN', 'between'],
  ['+', 'add'],
] as const;

/** Parses rewritten tokens as one select item. */
export function parseItem(tokens: Token[]): Parsed {
  const cursor = new Cursor(tokens.at(-1)?.word === ',' ? tokens.slice(0, -1) : tokens);
  const value = parseLevel(cursor, 0);
  if (cursor.done) return { value };
  cursor.take('AS');
  const alias = cursor.next();
  if (!cursor.done || KEYWORDS.has(alias.word)) throw new Unreadable();
  return { value, alias: identifierOf(alias) };
}

export function parseValue(tokens: Token[]): Expression {
  const { value, alias } = parseItem(tokens);
  if (alias) throw new Unreadable();
  return value;
}

function parseLevel(cursor: Cursor, level: number): Expression {
  const [word, operator] = LEVELS[level] ?? [];
  if (!word || !operator) return parseOperand(cursor);
  const first = parseLevel(cursor, level + 1);
  const operands = [first];
  while (cursor.take(word)) {
    operands.push(parseLevel(cursor, level + 1));
    if (word !== 'BETWEEN') continue;
    cursor.expect('AND');
    operands.push(parseLevel(cursor, level + 1));
  }
  if (operands.length === 1) return first;
  const isCast = operands.slice(1).every((operand) => operand.kind === 'literal' && operand.isType);
  if (operator === 'eq' && operands.length > 2) return { kind: 'operation', operator: 'add', operands };
  return { kind: 'operation', operator, operands: isCast ? operands.slice(0, 2) : operands };
}

function parseOperand(cursor: Cursor): Expression {
  const token = cursor.next();
  if (token.word === 'NULL') return constant;
  if (token.word === '-') return { kind: 'operation', operator: 'neg', operands: [parseOperand(cursor)] };
  if (token.word === 'CASE') return parseCase(cursor);
  if (token.kind === 'group') {
    const runs = splitAt(token.children);
    if (runs.length === 1) return parseValue(token.children);
    if (runs.at(-1)?.length === 0) runs.pop();
    return { kind: 'operation', operator: 'tuple', operands: runs.map(parseValue) };
  }
  if (token.kind === 'symbol' || KEYWORDS.has(token.word)) throw new Unreadable();
  const group = token.kind === 'name' ? cursor.takeKind('group') : undefined;
  return group
    ? { kind: 'call', name: token.parts, operands: splitAt(group.children).map(parseValue) }
    : operandOf(token);
}

function parseCase(cursor: Cursor): Expression {
  const conditions = cursor.sees('WHEN') ? [] : [parseLevel(cursor, 0)];
  const results: Expression[] = [];
  while (cursor.take('WHEN')) {
    conditions.push(parseLevel(cursor, 0));
    cursor.expect('THEN');
    results.push(parseLevel(cursor, 0));
  }
  if (cursor.take('ELSE')) results.push(parseLevel(cursor, 0));
  cursor.expect('END');
  const choice: Expression = { kind: 'control', role: 'condition', operands: conditions };
  return { kind: 'operation', operator: 'case', operands: [...results, choice] };
}

function operandOf(token: Token): Expression {
  if (token.value) return token.value;
  if (token.kind === 'name') return { kind: 'name', parts: token.parts };
  if (token.kind === 'variable') return { kind: 'variable', name: token.text.toLowerCase() };
  const ordinal = token.kind === 'number' && /^\d+$/.test(token.text) ? Number(token.text) : undefined;
  const holes = holesIn(token.text);
  return { kind: 'literal', holes, isWhole: holes.length === 1 && isOnlyHoles(token.text), ordinal };
}
