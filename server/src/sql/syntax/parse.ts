/** The only reader of the parser's tree. The parser sees placeholders, never a name or a literal of the text. */
import type { SqlIdentifier } from '../model';
import { parseSelect, type ParserNode } from '../parser';
import { KEYWORDS } from './rewrite';
import { Cursor, holesIn, identifierOf, isOnlyHoles, splitAt, words, type Token } from './tokens';
import { constant, Unreadable, type Expression } from './tree';

/** The parser refuses long chains and deep nesting, so these are parsed in pieces. */
const LONGEST_RUN = 200;
const DEEPEST_GROUP = 6;
const CHAIN_OPERATORS = words('+ = OR');

export interface Parsed {
  value: Expression;
  alias?: SqlIdentifier;
}

/** Parses rewritten tokens as one select item. */
export function parseItem(tokens: Token[]): Parsed {
  const [only] = tokens;
  if (only && tokens.length === 1 && isOperand(only)) return { value: operandOf(only) };
  const placeholders: Token[] = [];
  const items = parseSelect(`SELECT ${render(tokens, placeholders, 0)}`)?.expressions as ParserNode[] | undefined;
  const item = items?.length === 1 ? items[0] : undefined;
  if (!item) throw new Unreadable();
  const aliased = item.alias as { this: ParserNode; alias: { name: string } } | undefined;
  const value = convert(aliased?.this ?? item, placeholders);
  return { value, alias: aliased && identifierOf(tokenFor(aliased.alias.name, placeholders)) };
}

export function parseValue(tokens: Token[]): Expression {
  const { value, alias } = parseItem(tokens);
  if (alias) throw new Unreadable();
  return value;
}

function isOperand(token: Token): boolean {
  return token.kind !== 'symbol' && token.kind !== 'group' && !KEYWORDS.has(token.word);
}

function render(tokens: Token[], placeholders: Token[], depth: number): string {
  const pieces = (tokens.length > LONGEST_RUN ? shortened(tokens) : tokens).map((token) => {
    if (token.kind === 'group') {
      const isParsedApart = depth >= DEEPEST_GROUP && token.children.length > 0;
      return `(${isParsedApart ? renderApart(token, placeholders) : render(token.children, placeholders, depth + 1)})`;
    }
    if (isOperand(token)) return `x${placeholders.push(token) - 1}`;
    if (!/^([-+=,]|[A-Z]+)$/.test(token.word)) throw new Unreadable();
    return token.word;
  });
  return pieces.join(' ');
}

function renderApart(group: Token, placeholders: Token[]): string {
  const values = splitAt(group.children).map(parseValue);
  return values.map((value) => `x${placeholders.push({ ...group, kind: 'read', value }) - 1}`).join(', ');
}

/** Folds all but the last operand of a long chain into one that is read already. */
function shortened(tokens: Token[]): Token[] {
  const runs = splitAt(tokens);
  const comma = tokens.find((token) => token.word === ',');
  if (comma) return runs.flatMap((run) => [comma, ...(run.length > LONGEST_RUN ? shortened(run) : run)]).slice(1);
  const cursor = new Cursor(tokens);
  const operands: Expression[] = [];
  let inBetween = false;
  const atOperator = (): boolean => {
    if (cursor.sees('BETWEEN')) inBetween = true;
    if (!inBetween) return CHAIN_OPERATORS.has(cursor.word()) || cursor.sees('AND');
    inBetween = !cursor.sees('AND');
    return false;
  };
  let run = cursor.until(atOperator);
  for (; !cursor.done; run = cursor.until(atOperator)) {
    operands.push(parseValue(run));
    cursor.next();
  }
  const operator = cursor.peek(-run.length - 1);
  if (!operator) return tokens;
  return [
    { ...operator, kind: 'read', word: '', value: { kind: 'operation', operator: 'chain', operands } },
    operator,
    ...run,
  ];
}

function convert(node: ParserNode, placeholders: Token[]): Expression {
  const [kind, fields] = Object.entries(node)[0] as [string, ParserNode];
  const all = (...nodes: unknown[]): Expression[] =>
    nodes.flat().flatMap((child) => (child ? [convert(child as ParserNode, placeholders)] : []));
  switch (kind) {
    case 'null':
      return constant;
    case 'column':
      return operandOf(tokenFor((fields.name as { name: string }).name, placeholders));
    case 'paren':
      return convert(fields.this as ParserNode, placeholders);
    case 'function': {
      const name = tokenFor(fields.name as string, placeholders);
      if (name.kind !== 'name') throw new Unreadable();
      return { kind: 'call', name: name.parts, operands: all(fields.args) };
    }
    case 'case': {
      const whens = fields.whens as [ParserNode, ParserNode][];
      const conditions = all(
        fields.operand,
        whens.map(([condition]) => condition),
      );
      const results = all(
        whens.map(([, result]) => result),
        fields.else_,
      );
      return {
        kind: 'operation',
        operator: kind,
        operands: [...results, { kind: 'control', role: 'condition', operands: conditions }],
      };
    }
    case 'and':
    case 'or':
    case 'add':
    case 'eq':
    case 'neg':
    case 'between':
    case 'tuple':
      return {
        kind: 'operation',
        operator: kind,
        operands: all(fields.this, fields.left, fields.right, fields.low, fields.high, fields.expressions),
      };
    default:
      throw new Unreadable();
  }
}

function tokenFor(placeholder: string, placeholders: Token[]): Token {
  const token = placeholders[Number(placeholder.slice(1))];
  if (!token) throw new Unreadable();
  return token;
}

function operandOf(token: Token): Expression {
  if (token.value) return token.value;
  if (token.kind === 'name') return { kind: 'name', parts: token.parts };
  if (token.kind === 'variable') return { kind: 'variable', name: token.text.toLowerCase() };
  const ordinal = token.kind === 'number' && /^\d+$/.test(token.text) ? Number(token.text) : undefined;
  const holes = holesIn(token.text);
  return { kind: 'literal', holes, isWhole: holes.length === 1 && isOnlyHoles(token.text), ordinal };
}
