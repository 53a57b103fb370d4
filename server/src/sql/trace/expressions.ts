/** Finds the sources of an expression. */
import { gaps } from '../gaps';
import { holesIn, isOnlyHoles } from '../holes';
import type { SqlValue } from '../model';
import type { Expression, Name } from '../syntax/tree';
import {
  AGGREGATES,
  AGGREGATES_OF_ONE,
  COUNTS,
  HASHES,
  isBuiltIn,
  isCondition,
  VALUE_WORDS,
  TAKE_ROWS,
} from './functions';
import { fieldOf, heldBy, read } from './assignments';
import { traceQuery } from './queries';
import { allFields, readTable } from './relations';
import { callFunction, memberOfPackage, SYSTEM_OWNERS } from './routines';
import { hasColumn, wholeRow } from './rows';
import { inheritInfluences, addInfluence, fieldsOf, findName, findRelation, resolveName, type Scope } from './scope';
import { constantValue, derived, unite, unknownValue, withGap } from './values';

type Call = Extract<Expression, { kind: 'call' }>;

const XML_METHODS = /^(value|query|exist|nodes)$/;

export function traceExpression(expression: Expression, scope: Scope): SqlValue {
  const value = trace(expression, scope);
  scope.session.countSteps(1 + value.uses.length + value.gaps.length);
  return value;
}

export function traceAll(expressions: Expression[], scope: Scope): SqlValue {
  return unite(expressions.map((expression) => traceExpression(expression, scope)));
}

/** A user's aggregate is recognised by a name that ends in `_agg`, or by an `ORDER BY` among its arguments. */
export function isAggregate({ name, operands }: Call): boolean {
  const word = functionName(name);
  const count = operands.filter((operand) => operand.kind !== 'control').length;
  if (AGGREGATES_OF_ONE.has(word)) return count === 1;
  return (
    AGGREGATES.has(word) ||
    COUNTS.has(word) ||
    word.endsWith('_AGG') ||
    operands.some((operand) => operand.kind === 'control' && operand.role === 'sort')
  );
}

export function functionName(name: Name): string {
  return name.at(-1)?.text.toUpperCase() ?? '';
}

/** The column that a method is called on, in `payload.value('…')`. */
export function receiverOf(name: Name, scope: Scope): Expression[] {
  const isMethod =
    name.length > 1 &&
    (XML_METHODS.test(name.at(-1)?.text ?? '') ||
      (name.length === 3 && findRelation(scope.relations, name.slice(0, 1))));
  return isMethod ? [{ kind: 'name', parts: name.slice(0, -1) }] : [];
}

function trace(expression: Expression, scope: Scope): SqlValue {
  const { session } = scope;
  const held = session.variables.state.size > 0 ? heldBy(expression, scope) : undefined;
  if (held) return read(held, scope);
  switch (expression.kind) {
    case 'name':
      return traceName(expression.parts, scope);
    case 'literal':
      return expression.isOneHole
        ? session.holes(expression.holes)
        : derived(session.holes(expression.holes), 'transformation');
    case 'row': {
      const fields =
        expression.qualifier.length > 0
          ? findRelation(scope.relations, expression.qualifier)?.fields
          : allFields(scope);
      return fields ? wholeRow(fields) : unknownValue(gaps.missing(expression.qualifier));
    }
    case 'parameter':
      return session.copyOf({ kind: 'parameter', index: expression.index });
    case 'variable':
      return expression.name === '@@rowcount'
        ? rowCount(undefined, scope)
        : session.unassignedVariable(expression.name);
    case 'row-count':
      return rowCount(expression.cursor, scope);
    case 'operation': {
      // In `(bounds(1)).low`, only that field of the function's result counts.
      const {
        field,
        operands: [call],
      } = expression;
      const record = field && call?.kind === 'call' ? callFunction(call, scope) : undefined;
      if (field && record) return read(fieldOf(record, [field]), scope);
      return derived(traceAll(expression.operands, scope), 'transformation');
    }
    case 'call':
      return traceCall(expression, scope);
    case 'control': {
      const value = traceAll(expression.operands, scope);
      if (expression.role === 'condition') return derived(value, 'conditional');
      addInfluence(scope, expression.role, value, { span: expression.span });
      // A rank or a running total changes with its window's keys.
      return expression.role === 'window' ? derived(value, 'conditional') : constantValue();
    }
    case 'named-window': {
      const window = scope.windows?.get(expression.name);
      session.countSteps(scope.windows?.size ?? 0);
      // The window is taken out of sight, or `WINDOW w AS (w)` would never end.
      const windows = new Map([...(scope.windows ?? [])].filter(([name]) => name !== expression.name));
      return window ? traceExpression(window, { ...scope, windows }) : constantValue();
    }
    case 'inserted':
      return traceExpression(expression.value, { ...scope, relations: scope.relations.slice(1) });
    case 'subquery': {
      const rows = traceQuery(expression.query, scope);
      inheritInfluences(scope, rows);
      return wholeRow(rows.fields);
    }
    case 'unknown':
      for (const table of expression.tables) readTable(table, scope);
      session.gaps.push(expression.gap);
      return withGap(derived(session.holes(expression.holes), 'transformation'), expression.gap);
  }
}

function traceName(parts: Name, scope: Scope): SqlValue {
  const { session } = scope;
  const { text, quoted } = parts.at(-1) ?? { text: '', quoted: false };
  const isBare = parts.length === 1 && !quoted;
  // A bare hole may be a value, but that of `t.⟨hole⟩` can only be a column's name.
  if (isOnlyHoles(text))
    return isBare
      ? session.holes(holesIn(text))
      : withGap(session.holes(holesIn(text)), gaps.hole('The name of a column'));
  // `⟨hole⟩00` and `⟨hole⟩.5` are numbers.
  if (!quoted && parts.every((part) => /^[\d\uE000\uE001]+$/.test(part.text)))
    return derived(session.holes(parts.flatMap((part) => holesIn(part.text))), 'transformation');
  const word = text.toUpperCase();
  if (isBare && (VALUE_WORDS.has(word) || session.rules.valueWords?.includes(word))) return constantValue();
  const column = findName(scope, parts);
  if (column) return column;
  if (isBare && word === 'FOUND') return rowCount(undefined, scope);
  if (isBare && /^(SQL(CODE|ERRM|STATE|ROWCOUNT)|TG_\w+)$/.test(word)) return constantValue();
  const member = session.rules.declareOpensBlock ? memberOfPackage(parts, scope) : undefined;
  return member ? read(member, scope) : unknownValue(gaps.missing(parts));
}

/** Whether a cursor or the last statement had rows comes from no column, but from what chose those rows. */
function rowCount(cursor: string | undefined, scope: Scope): SqlValue {
  const { variables, lastInfluences } = scope.session;
  const slot = cursor === undefined ? undefined : variables.find(cursor);
  inheritInfluences(scope, { fields: [], influences: slot ? variables.heldIn(slot).influences : lastInfluences });
  return constantValue();
}

function traceCall(call: Call, scope: Scope): SqlValue {
  const name = functionName(call.name);
  const [first] = call.operands;
  // `EXISTS (SELECT a … WHERE b)` depends on `b`, but not on `a`.
  if (name === 'EXISTS' && first?.kind === 'subquery') {
    const rows = traceQuery(first.query, scope);
    inheritInfluences(scope, { ...rows, distinctStar: false });
    return derived(unite([...rows.influences]), 'conditional');
  }
  // MySQL's `VALUES(a)` is the value that an upsert would have inserted.
  if (name === 'VALUES' && first?.kind === 'name')
    return resolveName(scope, [{ text: 'excluded', quoted: false }, ...first.parts.slice(-1)]);
  const returned = receiverOf(call.name, scope).length === 0 ? callFunction(call, scope) : undefined;
  if (returned) return read(returned, scope);
  // In `SELECT SUM(a) AS a … HAVING SUM(a) > 1`, the aggregate means the table's `a` and not the alias.
  const inner: Scope =
    scope.aliases?.rank === 'first' && isAggregate(call)
      ? { ...scope, aliases: { ...scope.aliases, rank: 'last' } }
      : scope;
  const operands = [...receiverOf(call.name, scope), ...call.operands];
  const value = unite(
    operands.map((operand, position) => {
      const row = asRow(name, operand, scope);
      if (row && COUNTS.has(name)) return constantValue();
      const traced = traceExpression(row ?? operand, inner);
      return isCondition(name, position, operands.length) ? derived(traced, 'conditional') : traced;
    }),
  );
  // With no column to work on, a user's function can only get its value from tables that we cannot see.
  if (!value.uses.some((use) => use.source.kind === 'column') && isUsersFunction(call, value, scope)) {
    scope.session.gaps.push(gaps.procedure(call.name));
    Object.assign(scope.session.calls.get(call) ?? {}, { mayBeBuiltIn: false });
    return withGap(derived(value, 'transformation'), gaps.procedure(call.name));
  }
  const masks = COUNTS.has(name) || HASHES.has(name);
  return derived(value, isAggregate(call) ? 'aggregation' : 'transformation', { masks });
}

/**
 * `sales.rate()` is a user's function, and in Transact-SQL every user's function is qualified like that. Elsewhere, so
 * is a name that we do not know, if it is given nothing but literals.
 */
function isUsersFunction({ name }: Call, given: SqlValue, { session }: Scope): boolean {
  if (name.length > 1) return !SYSTEM_OWNERS.test(name[0]?.text ?? '');
  return !session.rules.transactSql && given.uses.length + given.gaps.length === 0 && !isBuiltIn(functionName(name));
}

/** The operand as a whole row, if it is `t.*` or the `t` of `row_to_json(t)`. */
function asRow(name: string, operand: Expression, { relations }: Scope): Expression | undefined {
  if (operand.kind === 'row') return operand;
  if (operand.kind !== 'name' || !TAKE_ROWS.has(name)) return undefined;
  const [alias, more] = operand.parts;
  if (!alias || more || !findRelation(relations, [alias])) return undefined;
  const isRow = hasColumn(fieldsOf(relations), alias, 'in-text') !== 'yes';
  return isRow ? { kind: 'row', qualifier: [alias] } : undefined;
}
