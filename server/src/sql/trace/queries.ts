import { gaps } from '../gaps';
import type { SqlValue } from '../model';
import { isOnlyHoles } from '../syntax/tokens';
import type { Clause, Cte, Expression, Item, Query, Select, StarItem, ValueItem } from '../syntax/tree';
import { isAggregate, traceExpression } from './expressions';
import { allFields, bindRelations, readTable } from './relations';
import {
  expand,
  mapValues,
  namedColumn,
  openStar,
  renamed,
  wholeRow,
  without,
  type Column,
  type Field,
  type Rows,
} from './rows';
import { addInfluence, findBinding, newScope, type Scope } from './scope';
import { traceSet } from './sets';
import { traceStatement } from './statements';
import { keyOf, through, unite, unknownValue, withGap } from './values';
import { selectInto } from './writes';

/** A recursive CTE hands a value on by one column in each round. */
const MAX_ROUNDS = 20;

export function traceQuery(query: Query, outer: Scope): Rows {
  switch (query.kind) {
    case 'select':
      return traceSelect(query, newScope(outer.session, outer));
    case 'set':
      return traceSet(query, outer);
    case 'with':
      return traceQuery(query.query, withCtes(query.ctes, outer));
    case 'opaque': {
      const scope = newScope(outer.session, outer);
      const tables = query.tables.flatMap((name) => readTable(name, scope).state?.table ?? []);
      outer.session.gaps.push(query.gap);
      return { fields: [openStar(unknownValue(query.gap), [...new Set(tables)])], influences: scope.influences };
    }
  }
}

export function withCtes(ctes: Cte[], outer: Scope): Scope {
  const scope = newScope(outer.session, outer);
  for (const cte of ctes) scope.ctes.set(keyOf(cte.name), { rows: traceCte(cte, scope) });
  return scope;
}

export function traceItems(items: Item[], scope: Scope, holesAreValues = false): Field[] {
  const fields: Field[] = [];
  const lateral: Scope = scope.session.rules.lateralAliases
    ? { ...scope, aliases: { columns: fields, rank: 'lateral' } }
    : scope;
  for (const item of items) {
    if (item.kind === 'star') for (const field of traceStar(item, scope)) fields.push(field);
    else fields.push(traceItem(item, lateral, holesAreValues));
    scope.session.spend(item.kind === 'star' ? 4 * fields.length : fields.length / 16);
  }
  return fields;
}

export function traceClauses(clauses: Clause[], scope: Scope, selected: Field[] = []): void {
  for (const clause of clauses) {
    const { kind, value, aliases, span } = clause;
    const seeing = (rank: 'first' | 'last' | 'lateral'): Scope => ({ ...scope, aliases: { columns: selected, rank } });
    const plain = kind !== 'join' && scope.session.rules.lateralAliases ? seeing('lateral') : scope;
    if (kind === 'filter' || kind === 'join') {
      traceCondition(clause, aliases === 'none' ? plain : seeing(aliases));
    } else if (value.kind === 'literal' && value.ordinal !== undefined) {
      addInfluence(scope, kind, atOrdinal(selected, value.ordinal), span);
    } else {
      // Only a key that is one bare name prefers the select list.
      const inner = aliases === 'none' ? plain : seeing(value.kind === 'name' ? aliases : 'last');
      addInfluence(scope, kind, unlessHole(value, traceExpression(value, inner), 'The name of a column'), span);
    }
  }
}

function traceCondition({ kind, manner, value, span }: Clause, scope: Scope): void {
  const joins: SqlValue[] = [];
  const others: SqlValue[] = [];
  for (const condition of conjuncts(value)) {
    const traced = unlessHole(condition, traceExpression(condition, scope), 'A condition');
    (kind === 'join' || joinsTables(condition) ? joins : others).push(traced);
  }
  addInfluence(scope, 'join', unite(joins), span, manner);
  addInfluence(scope, 'filter', unite(others), span);
}

function traceCte({ name, columns, body, recursive }: Cte, scope: Scope): Rows {
  const named = (rows: Rows | undefined): Rows => ({
    influences: new Set(),
    ...rows,
    fields: renamed(rows?.fields ?? [], columns),
  });
  const anchor =
    recursive && body.kind === 'query' && body.query.kind === 'set' ? body.query.branches[0]?.query : undefined;
  if (!anchor) return named(traceStatement(body, scope));
  let rows = named(traceQuery(anchor, scope));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const own = { rows: { fields: rows.fields, influences: new Set<never>() }, isUsed: false };
    const inner = newScope(scope.session, scope);
    inner.ctes.set(keyOf(name), own);
    const before = sizeOf(rows);
    rows = named(traceStatement(body, inner));
    if (!own.isUsed || sizeOf(rows) === before) break;
  }
  return rows;
}

function sizeOf({ fields }: Rows): string {
  return fields
    .map((field) => (field.kind === 'column' ? field.value.uses.map((use) => use.kind).join() : ''))
    .join(';');
}

function traceSelect(select: Select, scope: Scope): Rows {
  scope.windows = select.windows;
  bindRelations(select.relations, scope);
  for (const item of select.items) {
    if (item.kind === 'value' && item.remembers)
      scope.session.assign(item.remembers, traceExpression(item.value, scope), new Set());
  }
  const fields = traceItems(select.items, scope, select.isValues);
  traceClauses(select.clauses, scope, fields);
  const columns = fields.filter((field) => field.kind === 'column');
  if (select.distinct) addInfluence(scope, 'group', unite(columns.map((column) => column.value)));
  if (select.groupsByAll) {
    const keys = select.items.filter((item) => item.kind === 'value' && !aggregates(item.value));
    addInfluence(
      scope,
      'group',
      unite(columns.filter((column) => keys.some((key) => key.span === column.span)).map((column) => column.value)),
    );
  }
  const tables = new Set(scope.bindings.flatMap((binding) => binding.tables ?? binding.state?.table ?? []));
  const rows: Rows = { fields, influences: scope.influences, tables: [...tables] };
  if (select.distinct && columns.length < fields.length) rows.distinctStar = true;
  if (select.foldsRows) rows.fields = [{ kind: 'column', value: through(wholeRow(fields), 'aggregation') }];
  return selectInto(select, rows, scope);
}

function traceItem({ value: expression, alias, span }: ValueItem, scope: Scope, holesAreValues: boolean): Column {
  const value = traceExpression(expression, scope);
  const own = expression.kind === 'name' ? expression.parts.at(-1) : undefined;
  const isHole =
    expression.kind === 'unknown' ? expression.gap.reason === 'sql-hole' : own !== undefined && isOnlyHoles(own.text);
  if (alias || !isHole) return { kind: 'column', name: alias ?? own ?? castName(expression), value, span };
  if (holesAreValues) return { kind: 'column', value, span };
  return {
    kind: 'column',
    name: own,
    value: unlessHole(expression, value, 'The name of a column'),
    span,
    isOpen: true,
  };
}

/** PostgreSQL names `a::text` and `CAST(a AS text)` after the column. */
function castName(expression: Expression): Column['name'] {
  if (expression.kind !== 'call' && expression.kind !== 'operation') return undefined;
  const [first, second, third] = expression.operands;
  const isCast =
    expression.kind === 'call'
      ? expression.name[0]?.text.toUpperCase() === 'CAST'
      : second?.kind === 'literal' && second.isType && !third;
  if (!isCast || !first) return undefined;
  return first.kind === 'name' ? first.parts.at(-1) : castName(first);
}

/** A hole that is a whole select item, key or condition is likelier a piece of SQL than a value. */
function unlessHole(expression: Expression, value: SqlValue, what: string): SqlValue {
  const isHole = expression.kind === 'name' && isOnlyHoles(expression.parts.at(-1)?.text ?? '');
  return isHole ? withGap(value, gaps.hole(what)) : value;
}

function traceStar({ qualifier, except, replace, rename, span }: StarItem, scope: Scope): Field[] {
  const own = qualifier.length > 0 ? findBinding(scope.bindings, qualifier)?.fields : allFields(scope);
  let fields = without(
    own ?? [openStar(unknownValue(gaps.missing([...qualifier, { text: '*', quoted: false }])))],
    except,
  );
  const replacements = traceItems(replace, scope);
  if (replace.length > 0)
    fields = mapValues(fields, (value, name) => (name && namedColumn(replacements, name)?.value) || value);
  for (const item of rename) {
    const old = item.value.kind === 'name' ? item.value.parts.slice(-1) : [];
    const column = traceItem(item, scope, false);
    const position = fields.indexOf((old[0] && namedColumn(fields, old[0])) as Field);
    fields = position < 0 ? [...without(fields, old), column] : fields.with(position, column);
  }
  return fields.map((field) => (span && (field.kind === 'star' || !field.span) ? { ...field, span } : field));
}

function atOrdinal(fields: Field[], ordinal: number): SqlValue {
  const leading = fields.slice(0, ordinal);
  const column = ordinal > 0 ? expand(leading)?.[ordinal - 1] : undefined;
  return (
    column?.value ??
    (leading.some((field) => field.kind === 'star')
      ? unknownValue(gaps.unsupported('A position among the columns of *'))
      : unite([]))
  );
}

function conjuncts(condition: Expression): Expression[] {
  return condition.kind === 'operation' && condition.operator === 'and'
    ? condition.operands.flatMap(conjuncts)
    : [condition];
}

/** `WHERE a.id = b.id` is a join, however it is spelt. */
function joinsTables(condition: Expression): boolean {
  if (condition.kind !== 'operation' || condition.operator !== 'eq') return false;
  const [left, right] = condition.operands.map((side) =>
    side.kind === 'name' ? side.parts.slice(0, -1).map(keyOf).join('.') : '',
  );
  return Boolean(left && right && left !== right);
}

function aggregates(expression: Expression): boolean {
  return (
    (expression.kind === 'call' && isAggregate(expression)) ||
    ('operands' in expression && expression.operands.some(aggregates))
  );
}
