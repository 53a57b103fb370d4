/** The statements that put a query's rows somewhere. */
import { gaps } from '../gaps';
import type { SqlIdentifier, SqlWrite } from '../model';
import { isOnlyHoles } from '../syntax/tokens';
import type { Create, Insert, Select } from '../syntax/tree';
import { traceAssignment } from './changes';
import { traceExpression } from './expressions';
import { traceItems, traceQuery } from './queries';
import { bindRelations } from './relations';
import { byPosition, expand, mapValues, renamed, starOver, without, type Column, type Field, type Rows } from './rows';
import { newScope, type Scope } from './scope';
import type { Session, TableState } from './session';
import { uniteByName } from './sets';
import { nothing, unite, withGap } from './values';

type Details = Pick<SqlWrite, 'declared' | 'fromFile'>;

export function noRows(): Rows {
  return { fields: [], influences: new Set() };
}

export function write(
  session: Session,
  state: TableState,
  action: SqlWrite['action'],
  rows: Rows,
  details: Details = {},
): void {
  const delivery = session.deliver(rows);
  session.writes.push({ table: state.table, action, ...delivery, ...details });
  const { contents } = state;
  if (contents) state.filledFrom = [...new Set([...(state.filledFrom ?? []), ...delivery.reads])];
  if (!contents || action === 'create' || action === 'create-view') return;
  session.spend(
    contents.influences.size +
      (contents.fields.length * (rows.fields.length + contents.fields.length)) / 8 +
      4 * contents.fields.length,
  );
  const isEmptied = action === 'truncate' || action === 'overwrite';
  const kept = isEmptied ? mapValues(contents.fields, () => nothing()) : contents.fields;
  const unnamed = rows.fields.flatMap((field) => (field.kind === 'column' && !field.name ? field.value.gaps : []));
  const fields =
    rows.fields.length > 0
      ? uniteByName(
          kept,
          rows.fields.filter((field) => field.kind === 'star' || field.name),
        )
      : kept;
  state.contents = {
    fields: unnamed.length > 0 ? mapValues(fields, (value) => unite([value, { uses: [], gaps: unnamed }])) : fields,
    influences: new Set([...(isEmptied ? [] : contents.influences), ...rows.influences]),
  };
}

export function traceInsert(insert: Insert, outer: Scope): Rows | undefined {
  const { session } = outer;
  const state = session.table(insert.table);
  for (const name of insert.columns ?? []) state.star.learn(name);
  const rows = insert.query ? traceQuery(insert.query, outer) : noRows();
  const scope = { ...newScope(session, outer), influences: new Set(rows.influences) };
  let fields = insert.query ? insertedFields(insert, rows.fields, state, scope) : [];
  const target = { name: insert.alias ? [insert.alias] : insert.table, fields: state.contents?.fields ?? [state.star] };
  if (insert.upsert) {
    const inner = { ...scope, parent: newScope(session, outer), bindings: [target] };
    inner.parent.bindings.push({ name: [insert.upsert.rowAlias ?? { text: 'excluded', quoted: false }], fields });
    // MySQL's `ON DUPLICATE KEY UPDATE a = s.a` may name the tables of the select.
    if (insert.upsert.seesSource && insert.query?.kind === 'select') bindRelations(insert.query.relations, inner);
    const updates = insert.upsert.assignments.flatMap((assignment) => traceAssignment(assignment, inner));
    if (usesTable(updates, state)) session.read(state.table);
    fields = uniteByName(fields, updates);
  }
  write(session, state, insert.overwrite ? 'overwrite' : 'insert', { ...rows, fields, influences: scope.influences });
  if (!insert.returning) return undefined;
  const returned = traceItems(insert.returning, { ...scope, bindings: [{ ...target, fields: [state.star] }] });
  return { fields: returned, influences: scope.influences };
}

/** Names the values of an insert that has no column list. */
export function inTableOrder(
  fields: Field[],
  state: TableState,
  session: Session,
  skipped: SqlIdentifier[] = [],
): Field[] {
  const order = without([state.star], skipped).flatMap((star) => (star.kind === 'star' ? (star.names() ?? []) : []));
  const columns = expand(fields);
  if (order.length > 0 && (columns?.length === order.length || (!columns && state.created)))
    return byPosition(fields, order);
  return fields.map((field): Field => {
    if (field.kind === 'star')
      return starOver([field], { span: field.span, value: (name) => withGap(field.value(name), gaps.insertByName()) });
    if (!field.name) session.gaps.push(gaps.insertUnnamed());
    return { ...field, value: withGap(field.value, field.name ? gaps.insertByName() : gaps.insertUnnamed()) };
  });
}

export function usesTable(columns: Column[], { table, contents }: TableState): boolean {
  return (
    !contents &&
    columns.some(({ value }) => value.uses.some(({ source }) => source.kind === 'column' && source.table === table))
  );
}

export function traceCreate(create: Create, scope: Scope): void {
  const rows = create.query ? traceQuery(create.query, scope) : noRows();
  createTable(create, { ...rows, fields: renamed(rows.fields, create.columns) }, scope.session);
}

/** Carries out a select's `INTO` or its assignments to variables. Such a select returns no rows. */
export function selectInto({ into, items }: Select, rows: Rows, { session }: Scope): Rows {
  const variables =
    into?.kind === 'variables' ? into.names : items.map((item) => (item.kind === 'value' ? item.variable : undefined));
  if (!variables.some(Boolean)) return into ? { ...rows, into } : rows;
  const columns = byPosition(
    rows.fields,
    variables.map(() => undefined),
  );
  variables.forEach((name, index) => name && session.assign(name, columns[index]?.value ?? nothing(), rows.influences));
  return { ...rows, into: { kind: 'variables', names: [] } };
}

export function createTable(create: Omit<Create, 'kind'>, rows: Rows, session: Session): void {
  const found = session.table(create.table);
  const isTemporary = create.temporary || /^[#@]/.test(create.table.at(-1)?.text ?? '');
  const state = isTemporary && !found.table.temporary ? session.temporaryTable(create.table) : found;
  const declared = create.declared?.map(({ name }): Column => ({ kind: 'column', name, value: nothing() }));
  const fields = declared ?? rows.fields;
  const names = fields.flatMap((field) =>
    field.kind === 'column' && field.name && !isOnlyHoles(field.name.text) ? [field.name] : [],
  );
  state.created = names.length > 0 && names.length === fields.length ? names : undefined;
  if (isTemporary) {
    // The drop that clears the way for it says nothing about lineage.
    session.writes = session.writes.filter(
      ({ table, action }) => action !== 'drop' || (table !== state.table && table !== found.table),
    );
    state.contents = { fields, influences: rows.influences };
  }
  write(session, state, create.view ? 'create-view' : 'create', rows, create.declared && { declared: create.declared });
}

function insertedFields(
  { columns, partition = [] }: Insert,
  fields: Field[],
  state: TableState,
  scope: Scope,
): Field[] {
  const dynamic = partition
    .filter(({ name, value }) => !value && !columns?.some((column) => column.text === name.text))
    .map(({ name }) => name);
  const fixed = partition.flatMap(({ name, value }): Column[] =>
    value ? [{ kind: 'column', name, value: traceExpression(value, scope) }] : [],
  );
  if (columns?.some((column) => isOnlyHoles(column.text))) {
    const gap = gaps.hole('The column list of the INSERT');
    scope.session.gaps.push(gap);
    return mapValues(fields, (value) => withGap(value, gap));
  }
  if (columns)
    return [...byPosition(asValues(fields, columns.length + dynamic.length), [...columns, ...dynamic]), ...fixed];
  const split =
    dynamic.length > 0 && fields.slice(-dynamic.length).every((field) => field.kind === 'column')
      ? fields.length - dynamic.length
      : fields.length;
  const last = split < fields.length ? byPosition(fields.slice(split), dynamic) : [];
  return [
    ...inTableOrder(
      fields.slice(0, split),
      state,
      scope.session,
      partition.map(({ name }) => name),
    ),
    ...last,
    ...fixed,
  ];
}

/** A lone hole in `VALUES (…)` for several columns holds all of their values. */
function asValues(fields: Field[], count: number): Field[] {
  const isHole = (field: Field): boolean =>
    field.kind === 'column' && field.value.uses.some((use) => use.source.kind === 'hole' && use.kind === 'identity');
  if (fields.length >= count) return fields;
  return fields.map((field) =>
    field.kind === 'column' && isHole(field)
      ? { ...field, isOpen: true, value: withGap(field.value, gaps.hole('The list of values')) }
      : field,
  );
}
