/** `INSERT`, `CREATE` and `SELECT … INTO`, which put a query's rows somewhere. */
import { distinct } from '../../model/collections';
import { gaps } from '../gaps';
import { isOnlyHoles } from '../holes';
import type { SqlWrite } from '../model';
import type { Create, Insert, Name, Returning, Select } from '../syntax/tree';
import { assignRows } from './assignments';
import { traceAssignment } from './changes';
import { traceExpression } from './expressions';
import { traceItems, traceQuery } from './queries';
import { bindRelations } from './relations';
import {
  byPosition,
  expandStars,
  mapValues,
  namedColumn,
  openStar,
  starOver,
  withColumnList,
  withoutColumns,
} from './rows';
import type { Column, Field, Rows } from './rows';
import { findRelation, innerScope, type BoundRelation, type Scope } from './scope';
import { hasTemporaryName, type Session, type TableState } from './session';
import { uniteByName } from './sets';
import { textsOf } from './texts';
import { withTriggers } from './triggers';
import { constantValue, keyOf, passing, unite, withGap } from './values';

export type Action = SqlWrite['action'];
type Details = Pick<SqlWrite, 'declared' | 'fromFile'> & { events?: string[] };

export function noRows(): Rows {
  return { fields: [], influences: new Set() };
}

/** Records a write. If the target is a temporary table of this text, later queries of it get the new sources too. */
export function write(session: Session, state: TableState, action: Action, rows: Rows, details: Details = {}): void {
  const { events, ...shown } = details;
  const movesRows = !/^(drop|alter|create-view)$/.test(action) && !details.declared;
  session.lastInfluences = rows.influences;
  withTriggers({ state, action, events }, movesRows ? session.guarded(rows) : rows, session, (reaching) =>
    record(session, state, action, reaching, shown),
  );
}

function record(session: Session, state: TableState, action: Action, rows: Rows, details: Details): void {
  const output = session.output(rows);
  const firedBy = session.runs.flatMap(({ trigger }) => (trigger ? [trigger.table] : []));
  session.writes.push({ table: state.table, action, firedBy, ...output, ...details });
  if (!state.contents) return;
  state.filledFrom = [...new Set([...(state.filledFrom ?? []), ...output.reads])];
  if (action === 'create' || action === 'create-view') return;
  const { fields, influences } = state.contents;
  session.countSteps(influences.size + (fields.length * (rows.fields.length + fields.length)) / 8 + 4 * fields.length);
  const isEmptied = (action === 'truncate' || action === 'overwrite') && session.branchDepth === 0;
  const kept = isEmptied ? mapValues(fields, constantValue) : fields;
  const named = withStops(rows.fields, state).filter((field) => field.kind === 'star' || field.name);
  const united = rows.fields.length > 0 ? uniteByName(kept, named) : kept;
  // A value that has no name may have gone to any column, so every column gets its gaps.
  const unplaced = rows.fields.flatMap((field) => (field.kind === 'column' && !field.name ? field.value.gaps : []));
  state.contents = {
    fields: unplaced.length > 0 ? mapValues(united, (value) => unite([value, { uses: [], gaps: unplaced }])) : united,
    influences: new Set([...(isEmptied ? [] : influences), ...rows.influences]),
  };
}

/** Inside a definition, the way through a temporary table is worth showing. */
function withStops(fields: Field[], { table }: TableState): Field[] {
  const stop = ({ value, name, span }: Column): Column['value'] =>
    passing(value, `${table.parts.at(-1)?.text}.${name?.text}`, span);
  return fields.map((field) =>
    field.kind === 'column' && field.span?.within ? { ...field, value: stop(field) } : field,
  );
}

/** `RETURNING` and `OUTPUT` see the values that were written, and the table's own in the other columns. */
export function traceReturning(
  clauses: Returning[] | undefined,
  target: BoundRelation,
  written: Field[],
  scope: Scope,
): Rows | undefined {
  if (!clauses) return undefined;
  const { session, influences } = scope;
  const named = written.filter((field) => field.kind === 'column' && field.name) as Column[];
  const fields =
    named.length < written.length
      ? target.fields
      : mapValues(target.fields, (value, name) => (name && namedColumn(named, name)?.value) || value);
  const pseudo = (text: string, own: Field[]): BoundRelation => ({ name: [{ text, quoted: false }], fields: own });
  const parent = { ...innerScope(scope), relations: [pseudo('inserted', fields), pseudo('deleted', target.fields)] };
  const relations = [{ ...target, fields }, ...scope.relations.filter((each) => each !== target)];
  const inner = {
    ...scope,
    relations,
    parent: session.rules.transactSql ? { ...parent, parent: scope.parent } : scope.parent,
  };
  let returned: Rows | undefined;
  for (const { items, variables, table, columns } of clauses) {
    const own = items.map((item) => item.kind === 'star' && findRelation(parent.relations, item.qualifier)?.fields);
    const rows = {
      influences,
      fields: items.flatMap(
        (item, at) => (item.kind === 'star' && item.qualifier.length > 0 && own[at]) || traceItems([item], inner),
      ),
    };
    if (variables) assignRows(variables, rows, session);
    else if (!table) returned = rows;
    else {
      const state = session.table(table);
      write(session, state, 'insert', {
        ...rows,
        fields: columns ? byPosition(rows.fields, columns) : inTableOrder(rows.fields, state, session),
      });
    }
  }
  return returned;
}

export function traceInsert(insert: Insert, outer: Scope): Rows | undefined {
  const { session } = outer;
  const state = session.table(insert.table);
  // `DECLARE @rows dbo.Lines` shows neither that it is a table nor its columns.
  if (insert.table[0]?.text.startsWith('@')) state.contents ??= { ...noRows(), fields: [openStar(constantValue())] };
  for (const name of insert.columns ?? []) state.star.markProven?.(name);
  const rows = insert.query ? traceQuery(insert.query, outer) : noRows();
  const scope = { ...innerScope(outer), influences: new Set(rows.influences) };
  let fields = insert.query ? insertedFields(insert, rows.fields, state, scope) : [];
  const target = { name: insert.alias ? [insert.alias] : insert.table, fields: state.contents?.fields ?? [state.star] };
  if (insert.upsert) {
    // In the upsert, a bare name is the target's column, and `excluded.a` is the value that was to be inserted.
    const inner = { ...scope, parent: innerScope(outer), relations: [target] };
    inner.parent.relations.push({ name: [insert.upsert.rowAlias ?? { text: 'excluded', quoted: false }], fields });
    // MySQL's `ON DUPLICATE KEY UPDATE a = s.a` may name the tables of the select.
    if (insert.upsert.seesQueryTables && insert.query?.kind === 'select') bindRelations(insert.query.relations, inner);
    const updates = insert.upsert.assignments.flatMap((assignment) => traceAssignment(assignment, inner));
    if (usesTable(updates, state)) session.read(state.table);
    fields = uniteByName(fields, updates);
  }
  write(
    session,
    state,
    insert.overwrite ? 'overwrite' : 'insert',
    { ...rows, fields, influences: scope.influences },
    { events: insert.upsert && ['INSERT', 'UPDATE'] },
  );
  return traceReturning(insert.returning, target, fields, scope);
}

/** Names the values of an insert without a column list. If the table's order is not known, they keep their names. */
export function inTableOrder(fields: Field[], state: TableState, session: Session, skipped: Name = []): Field[] {
  const without = (names: Name): Name =>
    withoutColumns([state.star], names).flatMap((star) => (star.kind === 'star' && star.allNames()) || []);
  const columns = expandStars(fields);
  const all = without(skipped);
  const order = columns?.length === all.length ? all : without([...skipped, ...(state.star.skippedNames?.() ?? [])]);
  // PostgreSQL fills the first columns, and leaves the rest at their defaults.
  const isCounted = !columns?.some(({ value }) => value.gaps.some(({ reason }) => reason === 'unparsed-sql'));
  if (columns && columns.length < order.length && isCounted && session.rules.quotedBodies)
    order.length = columns.length;
  if (order.length > 0 && (columns?.length === order.length || (!columns && state.createdColumns)))
    return byPosition(fields, order);
  return fields.map((field): Field => {
    if (field.kind === 'star')
      return starOver([field], { span: field.span, value: (name) => withGap(field.value(name), gaps.insertByName()) });
    if (!field.name) session.gaps.push(gaps.insertUnnamed());
    return { ...field, value: withGap(field.value, field.name ? gaps.insertByName() : gaps.insertUnnamed()) };
  });
}

/** Whether the columns are made from the physical table's own, as in `SET n = n + 1`. */
export function usesTable(columns: Column[], { table, contents }: TableState): boolean {
  const uses = contents ? [] : columns.flatMap(({ value }) => value.uses);
  return uses.some(({ source }) => source.kind === 'column' && source.table === table);
}

export function traceCreate(create: Create, scope: Scope): void {
  const { session } = scope;
  if (create.like || create.shape)
    return createTable({ ...create, declared: borrowedColumns(create, scope) }, noRows(), session);
  const rows = create.query ? traceQuery(create.query, scope) : noRows();
  createTable(create, { ...rows, fields: withColumnList(rows.fields, create.columns) }, scope.session);
}

/** The columns of `CREATE TABLE t (LIKE u)` and of `… AS SELECT … WITH NO DATA`, if they are known. */
function borrowedColumns({ like = [], declared = [], shape, columns }: Create, scope: Scope): Create['declared'] {
  const lists = like.map(({ table }) => scope.session.table(table).star.allNames());
  if (shape) lists.push(starOver(withColumnList(traceQuery(shape, scope).fields, columns)).allNames());
  if (lists.includes(undefined)) return undefined;
  const borrowedAfter = (count: number): NonNullable<Create['declared']> =>
    lists.flatMap((names = [], at) =>
      (like[at]?.after ?? 0) === count ? names.map((name) => ({ name, type: '' })) : [],
    );
  return distinct(
    [...borrowedAfter(0), ...declared.flatMap((column, at) => [column, ...borrowedAfter(at + 1)])],
    ({ name }) => keyOf(name),
  );
}

/**
 * Assigns the variables of `SELECT a INTO @v` or `SELECT @v = a`, and marks rows that go elsewhere than to the caller.
 */
export function selectInto({ into, items, relations }: Select, rows: Rows, scope: Scope): Rows {
  const { session } = scope;
  const variables =
    into?.kind === 'variables' ? into.names : items.map((item) => (item.kind === 'value' ? item.onlySets : undefined));
  if (!variables.some(Boolean)) return into ? { ...rows, into } : rows;
  // Without a table, `SELECT @text = 'a' + @b` is a plain assignment, whose text may be run later.
  const plain =
    relations.length === 0 && items.length === variables.length ? items.filter((item) => item.kind === 'value') : [];
  const texts = plain.map(({ value }) => textsOf(value, scope));
  assignRows(variables, rows, session);
  texts.forEach((own, at) => {
    const slot = session.variables.find(variables[at] ?? '');
    if (slot && own) session.variables.set(slot, { ...session.variables.heldIn(slot), texts: own });
  });
  return { ...rows, into: { kind: 'variables', names: [] } };
}

export function createTable(create: Omit<Create, 'kind'>, rows: Rows, session: Session): void {
  const found = session.table(create.table);
  const isTemporary = create.temporary || hasTemporaryName(create.table);
  const state = isTemporary && !found.table.temporary ? session.temporaryTable(create.table) : found;
  const declared = create.declared?.map(({ name }): Column => ({ kind: 'column', name, value: constantValue() }));
  const fields = declared ?? rows.fields;
  const names = fields.flatMap((field) =>
    field.kind === 'column' && field.name && !isOnlyHoles(field.name.text) ? [field.name] : [],
  );
  state.createdColumns = names.length > 0 && names.length === fields.length ? names : undefined;
  state.skippedColumns = create.declared?.flatMap(({ name, isSkipped }) => (isSkipped ? [name] : []));
  if (isTemporary) {
    // An earlier `DROP TABLE IF EXISTS` only cleared the way for it, and is no write.
    session.writes = session.writes.filter(
      ({ table, action }) => action !== 'drop' || (table !== state.table && table !== found.table),
    );
    // Two branches may each create it, and `IF NOT EXISTS` may leave it as it is.
    const earlier = session.branchDepth > 0 || create.ifNotExists ? state.contents : undefined;
    const own = fields.length > 0 ? withStops(fields, state) : [openStar(constantValue())];
    const { influences } = declared ? rows : session.guarded(rows);
    state.contents = earlier
      ? { fields: uniteByName(earlier.fields, own), influences: new Set([...earlier.influences, ...influences]) }
      : { fields: own, influences };
  }
  write(session, state, create.view ? 'create-view' : 'create', rows, create.declared && { declared: create.declared });
}

/** The query's fields under the names of the target's columns. */
function insertedFields(insert: Insert, fields: Field[], state: TableState, scope: Scope): Field[] {
  const { columns, partition = [] } = insert;
  // In Hive's `PARTITION (country = 'FR', day)`, `country` is fixed, and `day` is dynamic: the last select item.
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
    return [...byPosition(openHoles(fields, columns.length + dynamic.length), [...columns, ...dynamic]), ...fixed];
  const endsInDynamic = dynamic.length > 0 && fields.slice(-dynamic.length).every((field) => field.kind === 'column');
  const split = endsInDynamic ? fields.length - dynamic.length : fields.length;
  const last = endsInDynamic ? byPosition(fields.slice(split), dynamic) : [];
  const skipped = partition.map(({ name }) => name);
  return [...inTableOrder(fields.slice(0, split), state, scope.session, skipped), ...last, ...fixed];
}

/** In `INSERT INTO t (a, b, c) VALUES (1, ⟨hole⟩)`, values are missing, so the hole must hold several. */
function openHoles(fields: Field[], count: number): Field[] {
  const isHole = (field: Field): boolean =>
    field.kind === 'column' && field.value.uses.some((use) => use.source.kind === 'hole' && use.kind === 'identity');
  if (fields.length >= count) return fields;
  return fields.map((field) =>
    field.kind === 'column' && isHole(field)
      ? { ...field, isOpen: true, value: withGap(field.value, gaps.hole('The list of values')) }
      : field,
  );
}
