/** Finds the rows of a query: the sources of each column, and what filters, groups and sorts them. */
import { gaps } from '../gaps';
import { isOnlyHoles } from '../holes';
import type { SqlIdentifier, SqlValue } from '../model';
import type { Clause, Cte, Expression, SelectItem, Opaque, Query, Select, StarItem, ValueItem } from '../syntax/tree';
import { assign, heldBy, read, taint } from './assignments';
import { cursorRows, runProcedural } from './control';
import { isAggregate, traceExpression } from './expressions';
import { allFields, bindRelations, readTable } from './relations';
import {
  expandStars,
  hasColumn,
  mapValues,
  namedColumn,
  openStar,
  wholeRow,
  withColumnList,
  withoutColumns,
} from './rows';
import type { Column, Field, Rows } from './rows';
import { addInfluence, findRelation, innerScope, type BoundRelation, type Scope } from './scope';
import { firstResult } from './routines';
import { traceSet } from './sets';
import { traceStatement } from './statements';
import { constantValue, keyOf, derived, unite, unknownValue, withGap } from './values';
import { holding } from './variables';
import { createTable, noRows, selectInto, write } from './writes';

/** In a recursive CTE, `SELECT b, c, a FROM itself` moves each source on by one column a round. */
const MAX_ROUNDS = 20;

export function traceQuery(query: Query, outer: Scope): Rows {
  switch (query.kind) {
    case 'select':
      return traceSelect(query, innerScope(outer));
    case 'set':
      return traceSet(query, outer);
    case 'with':
      return traceQuery(query.query, withCtes(query.ctes, outer));
    case 'opaque':
      return traceOpaque(query, innerScope(outer));
    case 'cursor':
      return cursorRows(query, outer);
    case 'result': {
      const { session } = outer;
      const { results } = session.run;
      const count = results.length;
      runProcedural(query.of, outer);
      const { rows = noRows(), reads = [] } = firstResult(results.splice(count)) ?? {};
      for (const table of reads) session.readsOfStatement.add(table);
      return { ...rows, mayBeAbsent: false };
    }
  }
}

/** Its gap reaches all that it may have written: its target's columns, and the variables that it may assign. */
function traceOpaque({ gap, tables: names, target, assigns = [], mayWrite = [] }: Opaque, scope: Scope): Rows {
  const { session } = scope;
  const tables = names.flatMap((name) => readTable(name, scope).state?.table ?? []);
  session.gaps.push(gap);
  taint(assigns, gap, session);
  session.suspect(mayWrite, gap);
  const rows = { fields: [openStar(unknownValue(gap), [...new Set(tables)])], influences: scope.influences };
  if (target?.action === 'create') createTable({ table: target.table, temporary: target.temporary }, rows, session);
  else if (target?.action !== 'delete' && target) write(session, session.table(target.table), target.action, rows);
  else if (target) write(session, session.table(target.table), 'delete', noRows());
  return rows;
}

export function withCtes(ctes: Cte[], outer: Scope): Scope {
  const scope = innerScope(outer);
  for (const cte of ctes) scope.ctes.set(keyOf(cte.name), { rows: traceCte(cte, scope) });
  return scope;
}

export function traceItems(items: SelectItem[], scope: Scope, { isValues = false } = {}): Field[] {
  const fields: Field[] = [];
  const lateral: Scope = scope.session.rules.lateralAliases
    ? { ...scope, aliases: { columns: fields, rank: 'lateral' } }
    : scope;
  for (const item of items) {
    // Oracle's `INSERT INTO t VALUES r` takes a whole record.
    const record = isValues && items.length === 1 && item.kind === 'value' ? heldBy(item.value, scope) : undefined;
    if (record?.fields && (record.fields.length > 1 || record.fields[0]?.kind === 'star') && read(record, scope))
      return record.fields;
    if (item.kind === 'star') for (const field of traceStar(item, scope)) fields.push(field);
    else fields.push(traceItem(item, lateral, { isValues }));
    scope.session.countSteps(item.kind === 'star' ? 4 * fields.length : fields.length / 16);
  }
  return fields;
}

/** Adds the clauses to the scope's influences. `selected` is what their aliases and ordinals refer to. */
export function traceClauses(clauses: Clause[], scope: Scope, selected: Field[] = []): void {
  for (const clause of clauses) {
    const { kind, value, aliases } = clause;
    const seeing = (rank: 'first' | 'last' | 'lateral'): Scope => ({ ...scope, aliases: { columns: selected, rank } });
    const plain = kind !== 'join' && scope.session.rules.lateralAliases ? seeing('lateral') : scope;
    if (kind === 'filter' || kind === 'join') {
      traceCondition(clause, aliases ? seeing(aliases) : plain);
    } else if (value.kind === 'literal' && value.ordinal !== undefined) {
      addInfluence(scope, kind, atOrdinal(selected, value.ordinal), clause);
    } else {
      // `ORDER BY a` prefers the alias `a`, but `ORDER BY a + 1` prefers the table's column.
      const inner = aliases ? seeing(value.kind === 'name' ? aliases : 'last') : plain;
      addInfluence(scope, kind, withGapIfHole(value, traceExpression(value, inner)), clause);
    }
  }
}

function traceCondition({ kind, manner, value, span }: Clause, scope: Scope): void {
  const joins: SqlValue[] = [];
  const others: SqlValue[] = [];
  for (const condition of splitAtAnd(value)) {
    const traced = withGapIfHole(condition, traceExpression(condition, scope), 'A condition');
    (kind === 'join' || joinsTables(condition, scope) ? joins : others).push(traced);
  }
  addInfluence(scope, 'join', unite(joins), { span, manner });
  addInfluence(scope, 'filter', unite(others), { span });
}

/** A recursive CTE starts as its first branch, and is traced again until its columns gain no more sources. */
function traceCte({ name, columns, body, recursive }: Cte, scope: Scope): Rows {
  const named = (rows: Rows | undefined): Rows => ({
    influences: new Set(),
    ...rows,
    fields: withColumnList(rows?.fields ?? [], columns),
  });
  const anchor =
    recursive && body.kind === 'query' && body.query.kind === 'set' ? body.query.branches[0]?.query : undefined;
  if (!anchor) return named(traceStatement(body, scope));
  let rows = named(traceQuery(anchor, scope));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const own = { rows: { fields: rows.fields, influences: new Set<never>() }, isUsed: false };
    const inner = innerScope(scope);
    inner.ctes.set(keyOf(name), own);
    const before = kindsOfUses(rows);
    rows = named(traceStatement(body, inner));
    if (!own.isUsed || kindsOfUses(rows) === before) break;
  }
  return rows;
}

function kindsOfUses({ fields }: Rows): string {
  return fields
    .map((field) => (field.kind === 'column' ? field.value.uses.map((use) => use.kind).join() : ''))
    .join(';');
}

function traceSelect(select: Select, scope: Scope): Rows {
  scope.windows = select.windows;
  bindRelations(select.relations, scope);
  // `SELECT @previous, @previous := a` reads the `a` of the row before, so the assignment is traced first.
  for (const item of select.items) {
    if (item.kind === 'value' && item.alsoSets)
      assign(item.alsoSets, holding(traceExpression(item.value, scope)), scope.session, { adds: true });
  }
  const fields = traceItems(select.items, scope, { isValues: select.isValues });
  traceClauses(select.clauses, scope, fields);
  const columns = fields.filter((field) => field.kind === 'column');
  if (select.distinct) addInfluence(scope, 'group', unite(columns.map((column) => column.value)));
  if (select.groupsByAll) {
    const keys = select.items.filter((item) => item.kind === 'value' && !hasAggregate(item.value));
    const grouped = columns.filter((column) => keys.some((key) => key.span === column.span));
    addInfluence(scope, 'group', unite(grouped.map((column) => column.value)));
  }
  const tables = new Set(scope.relations.flatMap((bound) => bound.tables ?? bound.state?.table ?? []));
  const rows: Rows = { fields, influences: scope.influences, tables: [...tables] };
  if (select.distinct && columns.length < fields.length) rows.distinctStar = true;
  if (select.isOneDocument) rows.fields = [{ kind: 'column', value: derived(wholeRow(fields), 'aggregation') }];
  return selectInto(select, rows, scope);
}

function traceItem({ value: expression, alias, span }: ValueItem, scope: Scope, { isValues = false } = {}): Column {
  const value = traceExpression(expression, scope);
  const own = expression.kind === 'name' ? expression.parts.at(-1) : undefined;
  const isHole =
    expression.kind === 'unknown' ? expression.gap.reason === 'sql-hole' : own !== undefined && isOnlyHoles(own.text);
  if (alias || !isHole) return { kind: 'column', name: alias ?? own ?? castName(expression), value, span };
  if (isValues) return { kind: 'column', value, span };
  return { kind: 'column', name: own, value: withGapIfHole(expression, value), span, isOpen: true };
}

/** PostgreSQL names `a::text` and `CAST(a AS text)` after the column. */
function castName(expression: Expression): Column['name'] {
  if (expression.kind !== 'call' && expression.kind !== 'operation') return undefined;
  const [first] = expression.operands;
  const isCast =
    expression.kind === 'call' ? expression.name[0]?.text.toUpperCase() === 'CAST' : expression.operator === '::';
  if (!isCast || !first) return undefined;
  return first.kind === 'name' ? first.parts.at(-1) : castName(first);
}

/** The hole of `WHERE ⟨hole⟩` or `ORDER BY ⟨hole⟩` is more likely a piece of SQL than a value. */
function withGapIfHole(expression: Expression, value: SqlValue, what = 'The name of a column'): SqlValue {
  const isHole = expression.kind === 'name' && isOnlyHoles(expression.parts.at(-1)?.text ?? '');
  return isHole ? withGap(value, gaps.hole(what)) : value;
}

function traceStar({ qualifier, except = [], replace = [], rename = [], span }: StarItem, scope: Scope): Field[] {
  const relation = qualifier.length > 0 ? findRelation(scope.relations, qualifier) : { fields: allFields(scope) };
  const record = relation ? undefined : heldBy({ kind: 'name', parts: qualifier }, scope);
  if (record) read(record, scope);
  const own = (relation ?? record)?.fields;
  const missing = (): Field[] => [openStar(unknownValue(gaps.missing([...qualifier, { text: '*', quoted: false }])))];
  let fields = withoutColumns(own ?? missing(), except);
  const replacements = traceItems(replace, scope);
  if (replace.length > 0)
    fields = mapValues(fields, (value, name) => (name && namedColumn(replacements, name)?.value) || value);
  for (const item of rename) {
    const old = item.value.kind === 'name' ? item.value.parts.slice(-1) : [];
    const column = traceItem(item, scope);
    const position = fields.indexOf((old[0] && namedColumn(fields, old[0])) as Field);
    fields = position < 0 ? [...withoutColumns(fields, old), column] : fields.with(position, column);
  }
  return fields.map((field) => (span && (field.kind === 'star' || !field.span) ? { ...field, span } : field));
}

/** The value that `ORDER BY 2` means. */
function atOrdinal(fields: Field[], ordinal: number): SqlValue {
  const leading = fields.slice(0, ordinal);
  const column = ordinal > 0 ? expandStars(leading)?.[ordinal - 1] : undefined;
  if (column) return column.value;
  const isBehindStar = leading.some((field) => field.kind === 'star');
  return isBehindStar ? unknownValue(gaps.unsupported('A position among the columns of *')) : constantValue();
}

function splitAtAnd(condition: Expression): Expression[] {
  return condition.kind === 'operation' && condition.operator === 'AND'
    ? condition.operands.flatMap(splitAtAnd)
    : [condition];
}

/** `a.id = b.id` joins two tables, even if it stands in `WHERE`. So does `sale_day = day`, if their tables are known. */
function joinsTables(condition: Expression, scope: Scope): boolean {
  if (condition.kind !== 'operation' || condition.operator !== '=') return false;
  const sides = condition.operands.map(withoutCast);
  if (!sides.every((side) => side.kind === 'name') || sides.some((side) => heldBy(side, scope))) return false;
  const visible: BoundRelation[] = [];
  for (let level: Scope | undefined = scope; level; level = level.parent) visible.push(...level.relations);
  if (visible.length < 2) return false;
  const [left, right] = sides.map(({ parts }) =>
    parts.length > 1
      ? findRelation(visible, parts.slice(0, -1))
      : visible.find(({ fields }) => hasColumn(fields, parts[0] as SqlIdentifier, 'anywhere') === 'yes'),
  );
  return Boolean(left && right && left !== right);
}

/** PostgreSQL prints a view's `a.code = b.code` as `(a.code)::text = (b.code)::text`. */
function withoutCast(value: Expression): Expression {
  return value.kind === 'operation' && value.operator === '::' && value.operands[0]
    ? withoutCast(value.operands[0])
    : value;
}

function hasAggregate(expression: Expression): boolean {
  if (expression.kind === 'call' && isAggregate(expression)) return true;
  return 'operands' in expression && expression.operands.some(hasAggregate);
}
