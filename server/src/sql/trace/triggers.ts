/** What a write sets off in the database: its table's triggers, or the write to the table behind a view. */
import { gaps } from '../gaps';
import type { SqlCode, SqlIdentifier } from '../model';
import type { Routine } from '../syntax/tree';
import { plainColumn } from './changes';
import { driversOf, runStatements } from './control';
import { traceQuery } from './queries';
import { atHome, routinesIn, statementsOf, withDoubt } from './routines';
import {
  expandStars,
  findColumn,
  mapValues,
  openStar,
  withColumnList,
  withoutColumns,
  type Column,
  type Field,
  type Rows,
} from './rows';
import { newScope } from './scope';
import type { Session, TableState } from './session';
import { constantValue, keyOf, unite, withGap } from './values';
import { holding, newFrame } from './variables';
import { write, type Action } from './writes';

const EVENTS: Partial<Record<Action, string[]>> = {
  insert: ['INSERT'],
  overwrite: ['INSERT'],
  update: ['UPDATE'],
  delete: ['DELETE'],
  merge: ['INSERT', 'UPDATE', 'DELETE'],
  truncate: ['TRUNCATE'],
};

export interface Firing {
  state: TableState;
  action: Action;
  /** In place of those that the action implies. */
  events?: string[];
}

/** Calls `record` with the rows that reach the table, unless a trigger or a view sends them elsewhere. */
export function withTriggers(firing: Firing, given: Rows, session: Session, record: (rows: Rows) => void): void {
  const { state, action, events = EVENTS[action] ?? [] } = firing;
  const code =
    events.length > 0 && !state.table.temporary ? session.catalog?.code('triggers', state.table.parts) : undefined;
  const created = session.created.filter(({ trigger }) => trigger && session.table(trigger.table) === state);
  // A trigger that writes its own table is not fired again.
  const triggers = [...(code ? routinesIn(code, session) : []), ...created].filter(
    (each) => !session.runs.some(({ routine }) => routine === each),
  );
  if (code?.gap) session.gaps.push(code.gap);
  let rows = given;
  const fire = (timing: string): boolean => {
    const due = triggers.flatMap((routine) =>
      events
        .filter((event) => routine.trigger?.timing === timing && routine.trigger.events.includes(event))
        .map((event) => ({ routine, event })),
    );
    for (const { routine, event } of due) {
      const changed = runTrigger(routine, event, state, rows, code, session);
      const kept =
        due.length > 1 && events.length > 1
          ? changed.map((each) => ({
              ...each,
              value: unite([each.value, findColumn(rows.fields, each.name) ?? constantValue()]),
            }))
          : changed;
      if (timing === 'before' && kept.length > 0)
        rows = {
          ...rows,
          fields: [
            ...withoutColumns(
              rows.fields,
              kept.map(({ name }) => name),
            ),
            ...kept,
          ],
        };
    }
    return due.length > 0;
  };
  if (fire('instead')) return;
  fire('before');
  if (events.length === 0 || !writeThroughView(firing, rows, session)) record(rows);
  fire('after');
}

/** Gives the columns that the trigger assigns, as in `NEW.total := NEW.price * NEW.quantity`. */
function runTrigger(
  routine: Routine,
  event: string,
  state: TableState,
  rows: Rows,
  code: SqlCode | undefined,
  session: Session,
): (Column & { name: SqlIdentifier })[] {
  const { variables } = session;
  const { names } = routine.trigger ?? { names: { new: [], old: [] } };
  const written = rows.fields.flatMap((field) => (field.kind === 'column' && field.name) || []);
  const hasStar = rows.fields.some(({ kind }) => kind === 'star');
  const empty = [openStar(constantValue())];
  // What the write does not set, such as a generated key, is the table's own column.
  const unplaced = rows.fields.flatMap((field) => (field.kind === 'column' && !field.name ? field.value.gaps : []));
  const unset = mapValues(withoutColumns([state.star], written), (value) => unplaced.reduce(withGap, value));
  const fresh = event === 'DELETE' ? empty : hasStar ? rows.fields : inOrder([...rows.fields, ...unset], state);
  const old = event === 'INSERT' ? empty : [state.star];
  const reads = [...session.readsOfStatement];
  const scope = newScope(session);
  return atHome(code?.home, session, () =>
    variables.within(newFrame(), () => {
      const row = session.bind(names.new, { ...holding(), reads, fields: fresh });
      session.bind(names.old, { ...holding(), fields: old });
      for (const name of names.new) scope.ctes.set(name, { rows: { ...rows, fields: fresh } });
      for (const name of names.old) scope.ctes.set(name, { rows: { ...rows, fields: old } });
      const fix = (name: string, text: string): unknown =>
        (session.bind([name], { ...holding(), texts: [text] }).isFixed = true);
      fix('tg_op', event);
      fix('tg_table_name', state.table.parts.at(-1)?.text ?? '');
      for (const each of ['INSERT', 'UPDATE', 'DELETE'])
        fix(`${each.replace(/E$/, '').toLowerCase()}ing`, each === event ? 'TRUE' : '');
      session.mayBeSkipped(driversOf(rows.influences), () =>
        session.inRun({ routine, trigger: { table: state.table.parts, frame: variables.frame, scope } }, () => {
          runStatements(routine.body ?? [], scope);
          variables.joinExits(session.run.leftWith);
        }),
      );
      return (variables.heldIn(row).fields ?? []).flatMap((field) => {
        if (field.kind !== 'column' || !field.name) return [];
        const before = findColumn(fresh, field.name);
        if (before && session.printOf(before) === session.printOf(field.value)) return [];
        // `IF NEW.id IS NULL THEN NEW.id := …` reads a column that has no value yet.
        const uses = field.value.uses.filter(
          ({ source }) => event !== 'INSERT' || source.kind !== 'column' || source.table !== state.table,
        );
        return [{ ...field, name: field.name, value: { ...field.value, uses } }];
      });
    }),
  );
}

/** `NEW.*` has the columns in the table's order. */
function inOrder(fields: Field[], { star }: TableState): Field[] {
  return (
    star.allNames()?.map((name) => ({ kind: 'column', name, value: findColumn(fields, name) ?? constantValue() })) ??
    fields
  );
}

/** A write to a view changes the table that its columns come from. */
function writeThroughView({ state, action, events }: Firing, rows: Rows, session: Session): boolean {
  const code = state.table.temporary ? undefined : session.catalog?.code('view', state.table.parts);
  const view = code?.texts.flatMap((text) => statementsOf(text, session)).find((each) => each.kind === 'create');
  const { query, columns } = view ?? {};
  if (!query || session.openViews.has(query)) return false;
  const own = atHome(code?.home, session, () => traceQuery(query, newScope(session)));
  const fields = withColumnList(own.fields, columns);
  const written = expandStars(rows.fields);
  const origins = written?.map(({ name }) => plainColumn(name && findColumn(fields, name, { mustExist: true })));
  const [table, ...others] = new Set(origins?.length === 0 ? own.tables : origins?.map((origin) => origin?.table));
  if (!table || !written || others.length > 0) {
    session.gaps.push(
      gaps.unsupported(`Which table a write to the view ${state.table.parts.map(keyOf).at(-1)} changes`),
    );
    return false;
  }
  const moved: Rows = {
    fields: written.map((column, at) => ({ ...column, name: origins?.[at]?.column })),
    influences: action === 'insert' ? rows.influences : new Set([...rows.influences, ...own.influences]),
  };
  session.openViews.add(query);
  write(session, session.table(table.parts), action, code?.gap ? withDoubt(moved, code.gap) : moved, { events });
  session.openViews.delete(query);
  return true;
}
