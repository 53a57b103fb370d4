import { gaps } from '../gaps';
import type { Statement } from '../syntax/tree';
import { traceChange } from './changes';
import { traceExpression } from './expressions';
import { traceQuery, withCtes } from './queries';
import { readTable } from './relations';
import { mapValues, openStar, type Column, type Rows } from './rows';
import { newScope, type Scope } from './scope';
import type { Session } from './session';
import { nothing, unite, unknownValue } from './values';
import { createTable, noRows, traceCreate, traceInsert, write } from './writes';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** Records what the statement reads and writes, and gives the rows that it returns. */
export function traceStatement(statement: Statement, scope: Scope): Rows | undefined {
  const { session } = scope;
  switch (statement.kind) {
    case 'query':
      return deliver(traceQuery(statement.query, scope), session);
    case 'with': {
      const inner = withCtes(statement.ctes, scope);
      return statement.statements.map((body) => traceStatement(body, inner)).at(-1);
    }
    case 'insert':
      return traceInsert(statement, scope);
    case 'change':
      return traceChange(statement, scope);
    case 'opaque':
      return traceOpaque(statement, scope);
    case 'create':
      traceCreate(statement, scope);
      break;
    case 'define':
      define(statement, session);
      break;
    case 'rename':
      rename(statement, scope);
      break;
    case 'load':
      load(statement, session);
      break;
    case 'unload':
      session.unloads.push({ rows: traceQuery(statement.query, scope), path: statement.path });
      break;
    case 'use':
      if (statement.level === 'database') session.database = statement.name[0];
      session.schema = statement.level === 'schema' ? statement.name : [];
      break;
    case 'evaluate': {
      const value = traceExpression(statement.value, newScope(session, scope));
      // An earlier value may still hold, since the statement may stand in a branch.
      if (statement.variable)
        session.variables.set(
          statement.variable,
          unite([session.variables.get(statement.variable) ?? nothing(), value]),
        );
    }
  }
  return undefined;
}

function deliver(rows: Rows, session: Session): Rows | undefined {
  const { into } = rows;
  if (into?.kind === 'table') createTable({ table: into.name, temporary: into.temporary }, rows, session);
  if (into?.kind === 'file') session.unloads.push({ rows, path: into.path });
  return into ? undefined : rows;
}

function traceOpaque({ gap, tables, target, returnsRows }: Of<'opaque'>, scope: Scope): Rows | undefined {
  const rows = traceQuery({ kind: 'opaque', gap, tables }, scope);
  if (target)
    write(
      scope.session,
      scope.session.table(target.table),
      target.action,
      target.action === 'delete' ? noRows() : rows,
    );
  return returnsRows ? { ...rows, isUnsure: true } : undefined;
}

function define({ action, table }: Of<'define'>, session: Session): void {
  const state = session.table(table);
  if (action !== 'truncate') state.created = undefined;
  if (action === 'drop' && state.contents) {
    session.writes = session.writes.filter((earlier) => earlier.table !== state.table);
    session.forget(state);
  } else {
    write(session, state, action, noRows());
  }
}

function rename({ table, to }: Of<'rename'>, outer: Scope): void {
  const { session } = outer;
  const scope = newScope(session, outer);
  const { fields, state } = readTable(table, scope);
  const rows = { fields, influences: scope.influences };
  if (state?.contents) createTable({ table: to, temporary: true }, rows, session);
  else write(session, session.table(to), 'create', rows, { renamedFrom: state?.table });
  define({ kind: 'define', action: 'drop', table }, session);
}

function load({ table, columns = [], path, overwrite }: Of<'load'>, session: Session): void {
  const state = session.table(table);
  const fields = columns.map((name): Column => ({
    kind: 'column',
    name,
    value: unknownValue(gaps.unsupported('A column that is loaded from a file')),
  }));
  write(
    session,
    state,
    overwrite ? 'overwrite' : 'insert',
    { ...noRows(), fields },
    path === undefined ? {} : { fromFile: path },
  );
  if (!state.contents) return;
  const loaded = unknownValue(gaps.unsupported('A column that is loaded from a file'));
  state.contents.fields =
    state.contents.fields.length > 0
      ? mapValues(state.contents.fields, (value) => unite([value, loaded]))
      : [openStar(loaded)];
}
