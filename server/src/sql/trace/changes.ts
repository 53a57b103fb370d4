/** Finds which tables an `UPDATE`, `DELETE` or `MERGE` changes, and the sources of the columns that it sets. */
import { gaps } from '../gaps';
import { isOnlyHoles } from '../holes';
import type { SqlIdentifier, SqlTable, SqlValue } from '../model';
import type { Assignment, Change, Name, Relation } from '../syntax/tree';
import { assign } from './assignments';
import { traceAll, traceExpression } from './expressions';
import { traceClauses, traceQuery } from './queries';
import { bindRelation, bindRelations, findTable } from './relations';
import { byPosition, findColumn, hasColumn, type Column, type Field, type Rows } from './rows';
import { inheritInfluences, fieldsOf, findRelation, innerScope, type BoundRelation, type Scope } from './scope';
import type { TableState } from './session';
import { uniteByName } from './sets';
import { keyOf, unite, withGap } from './values';
import { holding } from './variables';
import { inTableOrder, traceReturning, usesTable, write } from './writes';

export function traceChange(change: Change, outer: Scope): Rows | undefined {
  const { session } = outer;
  const scope = innerScope(outer);
  session.countSteps(change.targets.length * change.relations.length);
  const targets = bindTargets(change, scope);
  const [only, ...others] = targets;
  if (others.length === 0)
    for (const { columns } of change.assignments)
      for (const name of columns) only?.state?.star.markProven?.(name.at(-1) as SqlIdentifier);
  traceClauses(change.clauses, scope);
  // Of the tables that an `UPDATE` joins, only those with an assignment are written.
  const assigned = new Map<BoundRelation, Column[]>(
    change.action === 'update' && targets.length > 1 ? [] : targets.map((target) => [target, []]),
  );
  for (const assignment of change.assignments) {
    const columns = traceAssignment(assignment, scope);
    if (columns.length === 0) continue;
    const target = targetOf(assignment.columns[0] ?? [], targets, scope);
    if (!assigned.has(target)) assigned.set(target, []);
    assigned.get(target)?.push(...columns);
  }
  // `UPDATE t SET a = 1` does not read `t`, but it does with a `WHERE`, a join or `SET a = b`.
  const isRead =
    change.clauses.length > 0 ||
    scope.relations.length > 1 ||
    change.returning ||
    change.assignments.some(({ variable }) => variable);
  for (const { state } of targets) {
    if (state && !state.contents && (isRead || usesTable([...assigned.values()].flat(), state)))
      session.read(state.table);
  }
  const [first] = targets;
  const returned = first && traceReturning(change.returning, first, oncePerName(assigned.get(first) ?? []), scope);
  for (const [target, columns] of assigned) {
    if (target.state) {
      const fields = unnamedFields(change, target.state, scope).reduce(uniteByName, oncePerName(columns));
      write(session, target.state, change.action, { fields, influences: scope.influences }, { events: change.events });
    } else {
      changeThroughQuery(change, target, columns, scope);
    }
  }
  return returned;
}

export function traceAssignment({ columns, values, variable, span }: Assignment, scope: Scope): Column[] {
  if (variable) {
    const held = { ...holding(traceAll(values, scope)), influences: scope.influences };
    assign(variable, held, scope.session, { adds: true, span });
    if (columns.length === 0) return [];
  }
  const names = columns.map((name) => name.at(-1));
  const [first] = values;
  if (first?.kind === 'subquery' && values.length < columns.length) {
    const rows = traceQuery(first.query, scope);
    inheritInfluences(scope, rows);
    return byPosition(rows.fields, names);
  }
  const traced = values.map((value): Column => ({ kind: 'column', value: traceExpression(value, scope), span }));
  return byPosition(traced, names).map((column) =>
    isOnlyHoles(column.name?.text ?? '')
      ? { ...column, value: withGap(column.value, gaps.hole('The name of a column')) }
      : column,
  );
}

/**
 * Puts the targets in scope first, and then the other relations. In `UPDATE o … FROM orders o`, the target is one of
 * those.
 */
function bindTargets({ targets, relations }: Change, scope: Scope): BoundRelation[] {
  const repeated = targets.map((target) => repeatedRelation(target, relations, scope));
  const own = targets.map((target, index) => (repeated[index] === -1 ? bindTarget(target, scope) : undefined));
  const offset = scope.relations.length;
  bindRelations(relations, scope);
  return own.map((bound, index) => bound ?? (scope.relations[offset + (repeated[index] ?? 0)] as BoundRelation));
}

function bindTarget(target: Relation, scope: Scope): BoundRelation {
  if (target.using) bindRelations([target], scope);
  else if (target.source.kind !== 'table') scope.relations.push(bindRelation(target, scope));
  else scope.relations.push({ ...findTable(target.source.name, scope), ...(target.alias && { name: [target.alias] }) });
  return scope.relations.at(-1) as BoundRelation;
}

/** The position of the relation that the target only names again, or -1. */
function repeatedRelation({ source, alias }: Relation, relations: Relation[], scope: Scope): number {
  if (source.kind !== 'table' || alias) return -1;
  const tables = relations.map((relation, position) => ({
    name: relation.source.kind === 'table' ? relation.source.name : [],
    alias: relation.alias,
    position,
  }));
  // An alias has one part, so `sales.orders` does not mean the alias `orders`.
  const visible = tables.map((table) =>
    table.alias ? { ...table, name: source.name.length === 1 ? [table.alias] : [] } : table,
  );
  // In Transact-SQL, `UPDATE t … FROM t AS a` has one `t`; elsewhere it has two.
  const found =
    findRelation(visible, source.name) ??
    (scope.session.rules.transactSql ? findRelation(tables, source.name) : undefined);
  return found?.position ?? -1;
}

/** The table that an assignment changes. MySQL's `UPDATE a JOIN b … SET c = 1` may change either. */
function targetOf(column: Name, targets: BoundRelation[], { session }: Scope): BoundRelation {
  const name = column.at(-1) as SqlIdentifier;
  const qualified = column.length > 1 ? findRelation(targets, column.slice(0, -1)) : undefined;
  const tables = targets.filter(({ state }) => state);
  if (qualified || tables.length < 2) return qualified ?? tables[0] ?? (targets[0] as BoundRelation);
  const known = tables.find(({ fields }) => hasColumn(fields, name, 'anywhere') === 'yes');
  const possible = tables.filter(({ fields }) => hasColumn(fields, name, 'anywhere') !== 'no');
  if (!known && possible.length !== 1) session.gaps.push(gaps.firstTarget(name));
  return known ?? possible[0] ?? (tables[0] as BoundRelation);
}

/** A merge sets a column in its update, and again in its insert. */
function oncePerName(columns: Column[]): Column[] {
  const byName = new Map<string, Column>();
  for (const column of columns) {
    const key = column.name ? keyOf(column.name) : '';
    const earlier = byName.get(key);
    byName.set(key, earlier ? { ...earlier, value: unite([earlier.value, column.value]) } : column);
  }
  return [...byName.values()];
}

/** What a merge writes without naming the columns: `INSERT VALUES (…)` and `UPDATE SET *`. */
function unnamedFields({ unnamedRows = [], copiesAll }: Change, state: TableState, scope: Scope): Field[][] {
  const rows = unnamedRows.map((row) => {
    const fields = row.map((value): Column => {
      const name = value.kind === 'inserted' && value.value.kind === 'name' ? value.value.parts.at(-1) : undefined;
      return { kind: 'column', name, value: traceExpression(value, scope) };
    });
    return inTableOrder(fields, state, scope.session);
  });
  return copiesAll ? [...rows, fieldsOf(scope.relations.slice(1))] : rows;
}

/** `UPDATE (SELECT a AS b FROM t) SET b = 1` changes `t.a`, and so does an update of such a CTE. */
function changeThroughQuery({ action }: Change, target: BoundRelation, columns: Column[], scope: Scope): void {
  const { session, influences } = scope;
  const origins = columns.map(({ name }) => plainColumn(name && findColumn(target.fields, name, { mustExist: true })));
  const [table, ...others] = new Set(columns.length > 0 ? origins.map((origin) => origin?.table) : target.tables);
  if (!table || others.length > 0) {
    session.gaps.push(gaps.unsupported(`The target of this ${action.toUpperCase()}`));
    return;
  }
  const fields = columns.map((column, index) => ({ ...column, name: origins[index]?.column }));
  write(session, session.table(table.parts), action, { fields, influences });
}

export function plainColumn(value: SqlValue | undefined): { table: SqlTable; column: SqlIdentifier } | undefined {
  const [use, ...others] = value?.uses ?? [];
  return use?.kind === 'identity' && use.source.kind === 'column' && others.length === 0 ? use.source : undefined;
}
