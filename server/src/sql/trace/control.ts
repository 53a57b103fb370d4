/** Runs procedural code. Every branch is followed, and a loop until another round would add no source. */
import { gaps } from '../gaps';
import type { SqlInfluence } from '../model';
import type { Expression, Procedural, Query, Statement } from '../syntax/tree';
import { assign, assignRows, evaluate, heldBy, heldRows, underGuards, variableOf } from './assignments';
import { runDynamic } from './dynamic';
import { traceExpression } from './expressions';
import { traceQuery } from './queries';
import { bindArguments, callProcedure, outputsAsRow, returnRows } from './routines';
import { openStar, type Rows } from './rows';
import { innerScope, type Scope } from './scope';
import type { Guard, Session } from './session';
import { traceStatement } from './statements';
import { keyOf, unknownValue } from './values';
import { holding, newFrame, uniteHeld } from './variables';

type Of<Kind> = Extract<Procedural, { kind: Kind }>;

/** `a := b; b := c; c := d` moves each source on by one variable a round. */
const MAX_ROUNDS = 20;

export function runStatements(statements: Statement[], scope: Scope): void {
  const { session } = scope;
  for (const statement of statements) {
    session.readsOfStatement.clear();
    session.countSteps(1);
    const rows = traceStatement(statement, innerScope(scope));
    if (rows) session.addResult(rows);
  }
}

export function runProcedural(statement: Procedural, scope: Scope): void {
  const { session } = scope;
  const { variables } = session;
  switch (statement.kind) {
    case 'block':
      return inFrame(session, () => runBlock(statement, scope));
    case 'choice':
      return runChoice(statement, scope);
    case 'loop':
      return runLoop(statement, scope);
    case 'declare': {
      const other = statement.aliasFor && variables.find(variableOf(statement.aliasFor) ?? '');
      if (other) variables.frame.slots.set(statement.variable, other);
      // In Transact-SQL, a declaration inside a loop leaves the value as it is.
      else if (!session.rules.transactSql || session.loopDepth === 0 || !variables.find(statement.variable))
        variables.declare(statement.variable).rowOf = statement.rowOf;
      return;
    }
    case 'declare-cursor':
      variables.declare(statement.name).cursor = { ...statement, frame: variables.frame };
      return;
    case 'open':
      return open(statement, scope);
    case 'fetch':
      return fetch(statement, scope);
    case 'return':
      return runReturn(statement, scope);
    case 'jump':
      return leave(session, statement.hasLabel ? Math.min(1, session.loopDepth) : session.loopDepth);
    case 'routine':
      return session.define(statement);
    case 'call':
      return callProcedure(statement, scope);
    case 'dynamic':
      return runDynamic(statement, scope);
  }
}

/** The rows of a cursor. One that is declared with its query is traced where it is opened. */
export function cursorRows({ name, arguments: given }: Extract<Query, { kind: 'cursor' }>, scope: Scope): Rows {
  const { session } = scope;
  const { variables } = session;
  const slot = variables.find(name);
  const held = slot && variables.heldIn(slot);
  if (slot?.cursor && (given.length > 0 || !held?.fields)) {
    const { parameters, query, frame } = slot.cursor;
    const values = given.map((each) => evaluate(each.value, scope));
    return variables.within(newFrame(frame), () => {
      bindArguments(parameters, given, values, scope);
      return traceQuery(query, scope);
    });
  }
  for (const table of held?.reads ?? []) session.readsOfStatement.add(table);
  if (held?.fields) return { fields: held.fields, influences: held.influences };
  session.gaps.push(gaps.unknownCursor(name));
  return { fields: [openStar(unknownValue(gaps.unknownCursor(name)))], influences: new Set() };
}

/** Transact-SQL's variables belong to their batch or routine, and not to a block. */
function inFrame(session: Session, run: () => void): void {
  const { variables } = session;
  return session.rules.transactSql ? run() : variables.within(newFrame(variables.frame), run);
}

function runBlock({ body, handlers }: Of<'block'>, scope: Scope): void {
  const { variables } = scope.session;
  const [mark, before] = [variables.mark, handlers.length > 0 ? new Map(variables.state) : undefined];
  runStatements(body, scope);
  if (!before) return;
  const states = [new Map(variables.state)];
  variables.widen(mark, before);
  const failed = variables.state;
  for (const handler of handlers) {
    states.push((variables.state = new Map(failed)));
    scope.session.mayBeSkipped([], () => runStatements(handler, scope));
  }
  variables.join(states);
}

function runChoice({ branches }: Of<'choice'>, scope: Scope): void {
  const { session } = scope;
  const { variables } = session;
  const before = variables.state;
  const states = [];
  const guards: Guard[] = [];
  let isCovered = false;
  for (const { condition, span, body } of branches) {
    variables.state = before;
    const truth = condition ? truthOf(condition, scope) : true;
    if (truth === false) continue;
    if (condition && !truth) {
      const inner = innerScope(scope);
      const value = traceExpression(condition, inner);
      const isTelling = value.uses.length + value.gaps.length > 0;
      if (isTelling)
        guards.push({ influence: session.interned({ kind: 'filter', ...value, span }), choosesValues: true });
      guards.push(...driversOf(inner.influences));
    }
    session.countSteps(before.size / 8);
    variables.state = new Map(before);
    session.mayBeSkipped(guards, () => runStatements(body, scope));
    states.push(variables.state);
    if ((isCovered = truth === true)) break;
  }
  variables.join(isCovered ? states : [before, ...states]);
}

/** Known only for a trigger's `TG_OP = 'DELETE'` and `IF INSERTING`. */
function truthOf(condition: Expression, scope: Scope): boolean | undefined {
  const isComparison = condition.kind === 'operation' && condition.operator === '=';
  const [subject, other] = isComparison ? condition.operands : [condition];
  if (subject?.kind !== 'name' || !scope.session.variables.find(subject.parts.map(keyOf).join('.'))?.isFixed)
    return undefined;
  const wanted = !other ? 'TRUE' : other.kind === 'literal' ? other.text : undefined;
  return wanted === undefined ? undefined : heldBy(subject, scope)?.texts?.[0] === wanted;
}

export function driversOf(influences: Iterable<SqlInfluence>): Guard[] {
  return [...influences].map((influence) => ({ influence, choosesValues: false }));
}

/** Each round starts from all that the earlier ones may have left, so the last one's writes stand for all. */
function runLoop({ head, body }: Of<'loop'>, scope: Scope): void {
  const { session } = scope;
  const { variables, run } = session;
  const [writes, unloads, results] = [new Set(session.writes), session.unloads.length, run.results.length];
  const depth = ++session.loopDepth;
  for (let round = 0, print = session.fingerprint(); round < MAX_ROUNDS; round++) {
    session.writes = session.writes.filter((write) => writes.has(write));
    session.unloads.length = unloads;
    run.results.length = results;
    const [mark, before] = [variables.mark, new Map(variables.state)];
    session.mayBeSkipped([], () => inFrame(session, () => runStatements([...head, ...body], scope)));
    variables.widen(mark, before);
    // A text that still changes, as in `s := s || ', x'`, has no end.
    if (round > 1)
      for (const [slot, held] of variables.state)
        if (held.texts?.length !== before.get(slot)?.texts?.length)
          variables.state.set(slot, { ...held, texts: undefined });
    if (print === (print = session.fingerprint())) break;
  }
  run.exits = run.exits.filter((exit) => exit.loopDepth < depth);
  session.loopDepth--;
}

/** What follows an early exit runs only if the exit's conditions fail, up to the end of the loop or routine. */
function leave(session: Session, loopDepth: number): void {
  const { run, enclosing, variables } = session;
  const known = new Set(run.exits.flatMap((exit) => (exit.loopDepth <= loopDepth ? exit.influence : [])));
  for (const guard of enclosing.slice(run.guardCount))
    if (!known.has(guard.influence)) run.exits.push({ ...guard, loopDepth });
  if (loopDepth <= run.loopDepth) run.leftWith.push(new Map(variables.state));
}

function open({ name, query }: Of<'open'>, scope: Scope): void {
  const { session } = scope;
  const slot = session.variables.find(name);
  // A cursor that is opened again sees the variables as they are now.
  if (slot?.cursor && query.kind === 'cursor') session.variables.set(slot, holding());
  const rows = traceQuery(query, scope);
  assign(name, heldRows(rows, session), session);
}

function fetch({ query, into, drives }: Of<'fetch'>, scope: Scope): void {
  const { session } = scope;
  const { variables } = session;
  const rows = traceQuery(query, scope);
  const names =
    into.length > 0
      ? into
      : rows.fields.map((field) => (field.kind === 'column' && field.name ? keyOf(field.name) : undefined));
  // PL/pgSQL's loops fill variables that are declared before them, and the others have their own.
  if (drives && !session.rules.quotedBodies) for (const name of names) if (name) variables.declare(name);
  session.lastInfluences = rows.influences;
  assignRows(names, rows, session);
  if (drives) session.enclosing.push(...driversOf(rows.influences));
}

function runReturn({ value, query, goesOn, span }: Of<'return'>, scope: Scope): void {
  const { session } = scope;
  const { run } = session;
  let held = query ? heldRows(traceQuery(query, scope), session) : value ? evaluate(value, scope) : undefined;
  if (held && !run.routine && query) session.addResult({ fields: held.fields ?? [], influences: held.influences });
  held = held
    ? returnRows(held, session, { isQuery: !!query })
    : run.outputs.length > 0
      ? outputsAsRow(session)
      : undefined;
  if (held)
    run.returned = uniteHeld(
      run.returned,
      underGuards(held, session, run.routine?.name.at(-1)?.text ?? 'RETURN', span),
    );
  if (!goesOn) leave(session, run.loopDepth);
}
