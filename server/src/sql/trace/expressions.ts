import { gaps } from '../gaps';
import type { SqlValue } from '../model';
import { holesIn, isOnlyHoles } from '../syntax/tokens';
import type { Expression, Name } from '../syntax/tree';
import { isBuiltIn } from './built-in';
import { AGGREGATES, AGGREGATES_OF_ONE, COUNTS, EXTREMES, HASHES, isCondition, NILADIC, TAKE_ROWS } from './functions';
import { traceQuery } from './queries';
import { allFields, readTable } from './relations';
import { presence, wholeRow } from './rows';
import { absorb, addInfluence, fieldsOf, findBinding, resolveName, type Scope } from './scope';
import { nothing, through, unite, unknownValue, withGap } from './values';

type Call = Extract<Expression, { kind: 'call' }>;

const XML_METHODS = /^(value|query|exist|nodes)$/;

export function traceExpression(expression: Expression, scope: Scope): SqlValue {
  const value = trace(expression, scope);
  scope.session.spend(1 + value.uses.length + value.gaps.length);
  return value;
}

export function traceAll(expressions: Expression[], scope: Scope): SqlValue {
  return unite(expressions.map((expression) => traceExpression(expression, scope)));
}

export function isAggregate({ name, operands }: Call): boolean {
  const word = functionName(name);
  const count = operands.filter((operand) => operand.kind !== 'control').length;
  if (AGGREGATES_OF_ONE.has(word) || EXTREMES.has(word)) return count === 1;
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
    (XML_METHODS.test(name.at(-1)?.text ?? '') || (name.length === 3 && findBinding(scope.bindings, name.slice(0, 1))));
  return isMethod ? [{ kind: 'name', parts: name.slice(0, -1) }] : [];
}

function trace(expression: Expression, scope: Scope): SqlValue {
  const { session } = scope;
  const holes = (indexes: number[]): SqlValue => unite(indexes.map((index) => session.numbered('hole', index)));
  switch (expression.kind) {
    case 'name':
      return traceName(expression.parts, scope, holes);
    case 'literal':
      return expression.isWhole ? holes(expression.holes) : through(holes(expression.holes), 'transformation');
    case 'row': {
      const fields =
        expression.qualifier.length > 0 ? findBinding(scope.bindings, expression.qualifier)?.fields : allFields(scope);
      return fields ? wholeRow(fields) : unknownValue(gaps.missing(expression.qualifier));
    }
    case 'parameter':
      return session.numbered('parameter', expression.index);
    case 'variable': {
      const variable = session.variables.get(expression.name);
      if (variable) absorb(scope, { fields: [], influences: variable.influences });
      return variable?.value ?? session.inherited(expression.name);
    }
    case 'operation':
      return through(traceAll(expression.operands, scope), 'transformation');
    case 'call':
      return traceCall(expression, scope);
    case 'control': {
      const value = traceAll(expression.operands, scope);
      if (expression.role === 'condition') return through(value, 'conditional');
      addInfluence(scope, expression.role, value);
      return nothing();
    }
    case 'named-window': {
      const window = scope.windows?.get(expression.name);
      session.spend(scope.windows?.size ?? 0);
      const windows = new Map([...(scope.windows ?? [])].filter(([name]) => name !== expression.name));
      return window ? traceExpression(window, { ...scope, windows }) : nothing();
    }
    case 'inserted':
      return traceExpression(expression.value, { ...scope, bindings: scope.bindings.slice(1) });
    case 'subquery': {
      const rows = traceQuery(expression.query, scope);
      absorb(scope, rows);
      return wholeRow(rows.fields);
    }
    case 'unknown':
      for (const table of expression.tables) readTable(table, scope);
      session.gaps.push(expression.gap);
      return withGap(through(holes(expression.holes), 'transformation'), expression.gap);
  }
}

function traceName(parts: Name, scope: Scope, holes: (indexes: number[]) => SqlValue): SqlValue {
  const { text, quoted } = parts.at(-1) ?? { text: '', quoted: false };
  const isBare = parts.length === 1 && !quoted;
  if (isOnlyHoles(text))
    return isBare ? holes(holesIn(text)) : withGap(holes(holesIn(text)), gaps.hole('The name of a column'));
  // `⟨hole⟩00` and `⟨hole⟩.5` are numbers.
  if (!quoted && parts.every((part) => /^[\d\uE000\uE001]+$/.test(part.text)))
    return through(holes(parts.flatMap((part) => holesIn(part.text))), 'transformation');
  const word = text.toUpperCase();
  if (isBare && (NILADIC.has(word) || scope.session.rules.niladic?.includes(word))) return nothing();
  return resolveName(scope, parts);
}

function traceCall(call: Call, scope: Scope): SqlValue {
  const name = functionName(call.name);
  const [first] = call.operands;
  if (name === 'EXISTS' && first?.kind === 'subquery') {
    const rows = traceQuery(first.query, scope);
    absorb(scope, { ...rows, distinctStar: false });
    return through(unite([...rows.influences]), 'conditional');
  }
  // MySQL's `VALUES(a)` is the value that an upsert would have inserted.
  if (name === 'VALUES' && first?.kind === 'name')
    return resolveName(scope, [{ text: 'excluded', quoted: false }, ...first.parts.slice(-1)]);
  // An aggregate works on the tables' columns, even if the select list has an item of the same name.
  const inner: Scope =
    scope.aliases?.rank === 'first' && isAggregate(call)
      ? { ...scope, aliases: { ...scope.aliases, rank: 'last' } }
      : scope;
  const operands = [...receiverOf(call.name, scope), ...call.operands];
  const value = unite(
    operands.map((operand, position) => {
      const row = asRow(name, operand, scope);
      if (row && COUNTS.has(name)) return nothing();
      const traced = traceExpression(row ?? operand, inner);
      return isCondition(name, position, operands.length) ? through(traced, 'conditional') : traced;
    }),
  );
  // With no column to work on, a user's function can only get its value from tables that we cannot see.
  if (!value.uses.some((use) => use.source.kind === 'column') && isUsersFunction(call, value, scope)) {
    scope.session.gaps.push(gaps.procedure(call.name));
    return unite([through(value, 'transformation'), unknownValue(gaps.procedure(call.name))]);
  }
  return through(value, isAggregate(call) ? 'aggregation' : 'transformation', COUNTS.has(name) || HASHES.has(name));
}

/** Transact-SQL wants a user's function qualified. Elsewhere an unknown name counts, unless the job hands it a value. */
function isUsersFunction({ name }: Call, given: SqlValue, { session }: Scope): boolean {
  if (name.length > 1) return !/^(pg_catalog|sys|sysibm|dbms_\w+|safe)$/i.test(name[0]?.text ?? '');
  return !session.rules.transact && given.uses.length + given.gaps.length === 0 && !isBuiltIn(functionName(name));
}

/** In PostgreSQL's `row_to_json(t)` the bare name of a table stands for its row. */
function asRow(name: string, operand: Expression, { bindings }: Scope): Expression | undefined {
  if (operand.kind === 'row') return operand;
  if (operand.kind !== 'name' || !TAKE_ROWS.has(name)) return undefined;
  const [alias, ...more] = operand.parts;
  const isRow =
    alias &&
    more.length === 0 &&
    findBinding(bindings, [alias]) &&
    presence(fieldsOf(bindings), alias, false) !== 'yes';
  return isRow ? { kind: 'row', qualifier: [alias] } : undefined;
}
