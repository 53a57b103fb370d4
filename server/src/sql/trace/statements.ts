/** Runs each kind of statement against the session. */
import { gaps } from '../gaps';
import type { Expression, Name, Opaque, Query, Statement } from '../syntax/tree';
import { assign, evaluate } from './assignments';
import { runProcedural } from './control';
import { traceChange } from './changes';
import { functionName } from './expressions';
import { OFTEN_SELECTED_ALONE } from './functions';
import { traceQuery, withCtes } from './queries';
import { readTable } from './relations';
import { mapValues, type Column, type Rows } from './rows';
import { innerScope, type Scope } from './scope';
import type { Session } from './session';
import { unite, unknownValue } from './values';
import { createTable, noRows, traceCreate, traceInsert, write } from './writes';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** Records what the statement reads and writes, and gives the rows that it returns. */
export function traceStatement(statement: Statement, scope: Scope): Rows | undefined {
  const { session } = scope;
  switch (statement.kind) {
    case 'query':
      return traceSelect(statement, scope);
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
    case 'truncate':
    case 'drop':
    case 'alter':
      changeTable(statement.kind, statement.table, session);
      break;
    case 'rename':
      rename(statement, scope);
      break;
    case 'load':
      load(statement, session);
      break;
    case 'unload':
      session.unloads.push({ ...session.output(traceQuery(statement.query, scope)), path: statement.path });
      break;
    case 'use':
      session.home =
        statement.level === 'database'
          ? { database: statement.name[0], schema: [] }
          : {
              database: session.home.database,
              schema: statement.name,
              preferred: statement.path?.[1] && statement.path,
            };
      break;
    case 'evaluate':
      assign(statement.variable, evaluate(statement.value, scope), session, statement);
      break;
    case 'synonym':
    case 'drop-code':
      break;
    default:
      runProcedural(statement, scope);
  }
  return undefined;
}

function traceSelect({ query, isDiscarded }: Of<'query'>, scope: Scope): Rows | undefined {
  const { session } = scope;
  const traced = traceQuery(query, scope);
  session.lastInfluences = traced.influences;
  for (const call of session.rules.selectsProcedures ? proceduresOf(query) : []) {
    const known = session.calls.get(call);
    if (!known || known.isFollowed) continue;
    known.mayBeBuiltIn = false;
    session.gaps.push(gaps.procedure(call.name));
    session.addBlindSpot(gaps.procedure(call.name));
  }
  const rows = sendInto(traced, session);
  return isDiscarded ? undefined : rows;
}

/** The `refresh_sales` of `SELECT refresh_sales()`. */
function proceduresOf(query: Query): Extract<Expression, { kind: 'call' }>[] {
  if (query.kind !== 'select' || query.relations.length > 0) return [];
  const calls = query.items.flatMap((item) =>
    item.kind === 'value' && item.value.kind === 'call' ? [item.value] : [],
  );
  return calls.filter(
    ({ name }) => !OFTEN_SELECTED_ALONE.has(functionName(name)) && !/^(PG|ST)_/.test(functionName(name)),
  );
}

/** A select with an `INTO` returns no rows. */
function sendInto(rows: Rows, session: Session): Rows | undefined {
  const { into } = rows;
  if (into?.kind === 'table') createTable({ table: into.name, temporary: into.temporary }, rows, session);
  if (into?.kind === 'file') session.unloads.push({ ...session.output(rows), path: into.path });
  return into ? undefined : rows;
}

function traceOpaque(statement: Opaque, scope: Scope): Rows | undefined {
  const { target, mayReturnRows, gap } = statement;
  const rows = traceQuery(statement, scope);
  // With no target to be seen, it may have written anything.
  if (!target && (mayReturnRows || gap.reason === 'unparsed-sql')) scope.session.addBlindSpot(gap);
  return mayReturnRows ? { ...rows, mayBeAbsent: true } : undefined;
}

function changeTable(action: 'truncate' | 'drop' | 'alter', table: Name, session: Session): void {
  const state = session.table(table);
  if (action !== 'truncate') state.createdColumns = undefined;
  if (action === 'drop' && state.contents) {
    // A temporary table that the text both makes and drops is no dataset.
    session.writes = session.writes.filter((earlier) => earlier.table !== state.table);
    session.forget(state);
  } else {
    write(session, state, action, noRows());
  }
}

/** A rename is told as a copy to the new name, and a drop of the old one. */
function rename({ table, to }: Of<'rename'>, outer: Scope): void {
  const { session } = outer;
  const scope = innerScope(outer);
  const { fields, state } = readTable(table, scope);
  const rows = { fields, influences: scope.influences };
  if (state?.contents) createTable({ table: to, temporary: true }, rows, session);
  else write(session, session.table(to), 'create', rows);
  changeTable('drop', table, session);
}

function load({ table, columns = [], path, overwrite }: Of<'load'>, session: Session): void {
  const state = session.table(table);
  const value = unknownValue(gaps.unsupported('A column that is loaded from a file'));
  const fields = columns.map((name): Column => ({ kind: 'column', name, value }));
  write(session, state, overwrite ? 'overwrite' : 'insert', { ...noRows(), fields }, { fromFile: path });
  if (state.contents) state.contents.fields = mapValues(state.contents.fields, (held) => unite([held, value]));
}
