/** Expands a procedure or function where it is called, with its arguments. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import type { SqlCode, SqlGap, SqlHome, SqlText, SqlValue } from '../model';
import { readScript } from '../syntax/blocks';
import { Cursor } from '../syntax/cursor';
import { tokenise } from '../syntax/lexer';
import type { Argument, Call, Expression, Name, Parameter, Routine, Statement } from '../syntax/tree';
import { asRowOf, assign, evaluate, heldBy, heldRows, taint, variableOf } from './assignments';
import { runStatements } from './control';
import { functionName } from './expressions';
import { isBuiltIn, MOVES_NO_DATA } from './functions';
import { readTable } from './relations';
import { byPosition, mapValues, openStar, type Column, type Rows } from './rows';
import { newScope, type Scope } from './scope';
import type { Output, Result, Session } from './session';
import { uniteByPosition } from './sets';
import { keyOf, unite, unknownValue, withGap } from './values';
import { holding, newFrame, uniteHeld, type Frame, type Held, type Slot } from './variables';
import { noRows, write } from './writes';

export const MAX_CALL_DEPTH = 32;
/** How often a routine may be inside itself, each time with other sources for its arguments. */
const MAX_REENTRIES = 6;

/** What a name means. `frame` holds the variables that its code sees, such as those of its package. */
interface Callee extends Omit<SqlCode, 'texts'> {
  routines: Routine[];
  frame?: Frame;
}

interface Outcome {
  returned: Held;
  results: Result[];
}

const parsed = new WeakMap<SqlText, { rules: DialectRules; statements: Statement[] }>();

/** A definition is parsed once, however many jobs call it. */
export function statementsOf(text: SqlText, session: Session): Statement[] {
  const { rules } = session;
  session.allowFor(text);
  const known = parsed.get(text);
  if (known?.rules === rules) return known.statements;
  const statements = readScript(new Cursor(tokenise(text.text, rules, text), rules));
  parsed.set(text, { rules, statements });
  return statements;
}

export function routinesIn({ texts }: SqlCode, session: Session): Routine[] {
  return texts.flatMap((text) => statementsOf(text, session)).filter((statement) => statement.kind === 'routine');
}

export function callProcedure(call: Call, scope: Scope): void {
  const { session } = scope;
  const { name, into } = call;
  const callee = findCallee(name, call, session);
  // `list.EXTEND` and `list.DELETE` change no source.
  const isMethod = name.length > 1 && heldBy({ kind: 'name', parts: name.slice(0, 1) }, scope);
  if (!callee && (isMethod || MOVES_NO_DATA.test(name.map(keyOf).join('.')))) return void session.calls.delete(call);
  const { returned, results } = follow(
    name,
    callee ?? { routines: [], gap: gaps.procedure(name) },
    call.arguments,
    scope,
  );
  const target = into && variableOf(into);
  if (target) assign(target, returned, session);
  session.addResults(results);
  // In PostgreSQL and Snowflake, a call gives what the procedure hands back as a row.
  const { quotedBodies, colonVariables } = session.rules;
  if (
    !target &&
    results.length === 0 &&
    session.runs.length === 1 &&
    (returned.fields ? quotedBodies || colonVariables : colonVariables)
  )
    session.addResult({
      fields: returned.fields ?? [{ kind: 'column', name: name.at(-1), value: returned.value }],
      influences: returned.influences,
    });
}

/** What a user's function gives. Nothing if there is no such function that we know of. */
export function callFunction(
  call: Pick<Extract<Expression, { kind: 'call' }>, 'name' | 'operands' | 'labels'>,
  scope: Scope,
): Held | undefined {
  const { session } = scope;
  const { name, operands, labels = [] } = call;
  const isPlain = name.length === 1 && (session.rules.transactSql || isBuiltIn(functionName(name)));
  if (isPlain || operands.some(({ kind }) => kind === 'control') || SYSTEM_OWNERS.test(name.at(-2)?.text ?? ''))
    return undefined;
  const callee = findCallee(name, call, session, { mayBeBuiltIn: name.length === 1 });
  const given = operands.map((value, at) => ({ value, label: labels[at] }));
  return callee && follow(name, callee, given, scope).returned;
}

export const SYSTEM_OWNERS = /^(pg_catalog|sys|sysibm|dbms_\w+|utl_raw|safe)$/i;

/** Oracle's `pkg.rate`, which is a package's variable, or a function that takes no arguments. */
export function memberOfPackage(parts: Name, scope: Scope): Held | undefined {
  const { session } = scope;
  const frame = parts.length > 1 ? openPackage(parts.slice(0, -1), session)?.frame : undefined;
  const slot = frame?.slots.get(keyOf(parts.at(-1) as Name[number]));
  if (slot) return session.variables.heldIn(slot);
  const callee = findCallee(parts, parts, session);
  if (!callee) session.calls.delete(parts);
  return callee && follow(parts, callee, [], scope).returned;
}

/** The rows that a client gets first. Where branches give rows of one shape, they may be those of any. */
export function firstResult(results: Result[]): Output | undefined {
  const real = results.filter(({ rows }) => !rows.mayBeAbsent);
  const certain = real.findIndex(({ isCertain }) => isCertain);
  const candidates = certain < 0 ? real : real.slice(0, certain + 1);
  const width = ({ rows }: Output): number =>
    rows.fields.some(({ kind }) => kind === 'star') ? Infinity : rows.fields.length;
  const widest = Math.max(...candidates.map(width));
  const [first = results.at(-1), ...others] = candidates.filter((each) => width(each) === widest);
  return others.reduce<Output | undefined>(
    (all, { rows, reads }) =>
      all && {
        rows: {
          fields: uniteByPosition(all.rows.fields, rows.fields),
          influences: new Set([...all.rows.influences, ...rows.influences]),
        },
        reads: [...new Set([...all.reads, ...reads])],
      },
    first,
  );
}

/** Declares the parameters in the present frame. Gives the slot that each argument went to. */
export function bindArguments(
  parameters: Parameter[],
  given: Argument[],
  values: Held[],
  scope: Scope,
): (Slot | undefined)[] {
  const { session } = scope;
  const targets = matchArguments(parameters, given, session) ?? [];
  const slots = new Map<Parameter | undefined, Slot>();
  // `$1` counts a PostgreSQL function's inputs first.
  const ordered = parameters.toSorted((a, b) => Number(b.isInput) - Number(a.isInput));
  for (const parameter of parameters) {
    const own = parameter.isInput ? values.filter((_, at) => targets[at] === parameter) : [];
    const fallback = own.length === 0 && parameter.fallback ? evaluate(parameter.fallback, scope) : undefined;
    const held = own.reduce<Held | undefined>(uniteHeld, fallback) ?? { ...holding(), isUnset: true };
    slots.set(parameter, session.bind([parameter.name, `?${ordered.indexOf(parameter) + 1}`], held));
  }
  return given.map((_, at) => slots.get(targets[at]));
}

/** What a function returns, under the names that its head gives the columns. */
export function returnRows(held: Held, session: Session, { isQuery = false } = {}): Held {
  const { routine, outputs } = session.run;
  const { fields } = held;
  if (!fields || !routine) return held;
  const names = outputs.map(({ name }) => ({ text: name, quoted: false }));
  if (isQuery && names.length > 0) return { ...held, fields: byPosition(fields, names) };
  const table = routine.returns && 'rowOf' in routine.returns ? routine.returns.rowOf : undefined;
  const isTable = table && (fields.length > 1 || fields[0]?.kind === 'star') && session.table(table).star.allNames();
  return table && isTable ? { ...held, fields: asRowOf(table, fields, session) } : held;
}

/** A function's `OUT` parameters, as they are now. */
export function outputsAsRow(session: Session): Held {
  const { outputs } = session.run;
  const all = outputs.map((slot) => session.variables.heldIn(slot));
  const fields = outputs.map(({ name }, at): Column => ({
    kind: 'column',
    name: { text: name, quoted: false },
    value: all[at]?.value as SqlValue,
  }));
  return { ...all.reduce(uniteHeld, holding()), texts: undefined, fields };
}

/** Runs code in its own schema. A `#temporary` table and a table variable end with the routine that made them. */
export function atHome<T>(home: SqlHome | undefined, session: Session, run: () => T): T {
  const [outer, reads] = [session.home, [...session.readsOfStatement]];
  if (home) session.home = home;
  const restoreTables = session.enterRoutine();
  try {
    return run();
  } finally {
    restoreTables();
    if (home) session.home = outer;
    session.readsOfStatement.clear();
    for (const table of reads) session.readsOfStatement.add(table);
  }
}

function findCallee(name: Name, site: object, session: Session, { mayBeBuiltIn = false } = {}): Callee | undefined {
  const [own = '', owner] = name.map(keyOf).reverse();
  for (let frame: Frame | undefined = session.variables.frame; frame; frame = frame.parent) {
    const routines = owner === undefined || owner === frame.name ? frame.routines.get(own) : undefined;
    if (routines) return { routines, frame };
  }
  const created = session.created
    .filter((each) => each.role !== 'trigger' && keyOf(each.name.at(-1) as Name[number]) === own)
    .slice(-1);
  if (created.length > 0) return { routines: created };
  const qualified = session.qualified(name);
  const parent = name.length > 1 ? openPackage(name.slice(0, -1), session) : undefined;
  const code = parent ? undefined : session.catalog?.code('routine', qualified);
  session.calls.set(site, {
    name: parent ? session.qualified(name.slice(0, -1)) : qualified,
    mayBeBuiltIn,
    isFollowed: !!(code ?? parent),
  });
  if (parent) return { ...parent, routines: parent.frame?.routines.get(own) ?? [] };
  return code && { ...code, routines: routinesIn(code, session) };
}

/** A package's variables last from its first use to the end of the text. */
function openPackage(name: Name, session: Session): Callee | undefined {
  const code = session.rules.declareOpensBlock ? session.catalog?.code('package', session.qualified(name)) : undefined;
  const [key] = code?.texts ?? [];
  if (!code || !key) return code && { ...code, routines: [] };
  let frame = session.packages.get(key);
  if (!frame) {
    session.packages.set(key, (frame = newFrame(undefined, keyOf(name.at(-1) as Name[number]))));
    const body = routinesIn(code, session).flatMap((each) => each.body ?? []);
    const declare = (): unknown => session.inRun({}, () => runStatements(body, newScope(session)));
    session.variables.within(frame, () => atHome(code.home, session, declare), { isKept: true });
  }
  return { ...code, frame, routines: [] };
}

function follow(name: Name, callee: Callee, given: Argument[], scope: Scope): Outcome {
  const { session } = scope;
  const tables = given.map(({ value }) => (value.kind === 'variable' ? session.tableVariable(value.name) : undefined));
  const values = given.map(({ value }, at) => (tables[at] ? holding() : evaluate(value, scope)));
  if (callee.described) return described(name, callee.described, scope);
  const fitting = callee.routines.filter(({ parameters, role }) =>
    session.run.trigger && session.rules.quotedBodies
      ? parameters.length === 0
      : matchArguments(parameters, given, session, role),
  );
  const gap =
    (fitting.length === 0 ? (callee.gap ?? gaps.noOverload(name)) : undefined) ??
    (fitting.some(({ body }) => !body) ? gaps.otherLanguage(name) : undefined);
  if (gap) return notFollowed(gap, given, values, session);

  const print = values
    .map((held) => session.printOf(held.value) + (held.texts?.join().replace(/\uE000\d+/g, '') ?? ''))
    .join(';');
  const outer = session.runs.filter(({ routine }) => routine && fitting.includes(routine));
  // A call that repeats one that is under way can bring only what that one has brought so far.
  const repeated = outer.find((run) => run.print === print);
  if (repeated) return { returned: values.reduce(uniteHeld, repeated.returned ?? holding()), results: [] };
  if (outer.length >= MAX_REENTRIES || session.runs.length > MAX_CALL_DEPTH)
    return notFollowed(gaps.deepCall(name), given, values, session);

  const doubt = callee.gap ?? (fitting.length > 1 ? gaps.overloads(name) : undefined);
  const earlier = new Set(doubt && session.writes);
  const outcomes = fitting.map((routine) => {
    const path = routine.searchPath;
    const home = path ? { database: callee.home?.database, schema: path.slice(0, 1), preferred: path } : callee.home;
    // PostgreSQL's trigger only names a function, which sees the trigger's rows.
    const trigger = session.rules.quotedBodies ? session.run.trigger : undefined;
    const frame = newFrame(trigger?.frame ?? callee.frame, keyOf(routine.name.at(-1) as Name[number]));
    return atHome(home, session, () => {
      tables.forEach(
        (table, at) => table && session.nameTable(given[at]?.label ?? routine.parameters[at]?.name ?? '', table),
      );
      return session.variables.within(frame, () =>
        expand(routine, given, values, print, trigger?.scope ?? newScope(session)),
      );
    });
  });
  const doubted = (held: Held): Held =>
    doubt
      ? {
          ...held,
          value: withGap(held.value, doubt),
          fields: held.fields && withDoubt({ ...noRows(), fields: held.fields }, doubt).fields,
        }
      : held;
  given.forEach(({ value }, at) => {
    const [target, held] = [
      variableOf(value),
      outcomes.flatMap(({ handedBack }) => handedBack[at] ?? []).reduce<Held | undefined>(uniteHeld, undefined),
    ];
    if (target && held) assign(target, doubted(held), session);
  });
  const results = outcomes.flatMap((each) => each.results);
  if (doubt) {
    session.gaps.push(doubt);
    for (const each of [...session.writes, ...results])
      if (!earlier.has(each as never)) each.rows = withDoubt(each.rows, doubt);
  }
  return { returned: doubted(outcomes.map((each) => each.returned).reduce(uniteHeld)), results };
}

export function withDoubt(rows: Rows, gap: SqlGap): Rows {
  return { ...rows, fields: mapValues(rows.fields, (value) => withGap(value, gap)) };
}

function expand(
  routine: Routine,
  given: Argument[],
  values: Held[],
  print: string,
  scope: Scope,
): Outcome & { handedBack: (Held | undefined)[] } {
  const { session } = scope;
  const { variables, rules } = session;
  const { parameters, returns, role } = routine;
  const slots = bindArguments(parameters, given, values, scope);
  const isOutput = (slot: Slot | undefined): boolean =>
    parameters.some((each) => each.isOutput && each.name === slot?.name);
  const columns = returns && 'columns' in returns ? returns.columns : [];
  const own = rules.quotedBodies ? [...new Set(variables.frame.slots.values())].filter(isOutput) : [];
  const outputs = [
    ...own,
    ...columns.map((column) => (rules.quotedBodies ? variables.declare(keyOf(column)) : { name: column.text })),
  ];
  const run = session.inRun({ routine, print, outputs }, () => {
    runStatements(routine.body ?? [], scope);
    const { run } = session;
    const last = routine.returnsLast ? run.results.at(-1) : undefined;
    if (last)
      run.returned = returnRows({ ...heldRows(last.rows, session), reads: last.reads }, session, { isQuery: true });
    variables.joinExits(run.leftWith);
    const table =
      returns && 'rowOf' in returns ? session.tableVariable(keyOf(returns.rowOf[0] as Name[number])) : undefined;
    if (table?.contents) run.returned = { ...heldRows(table.contents, session), reads: table.filledFrom ?? [] };
    if (own.length > 0 && !last && !returns) run.returned = uniteHeld(run.returned, outputsAsRow(session));
  });
  const handsBack = ({ isOutput: isMarked, value }: Argument): boolean =>
    !rules.transactSql || isMarked === true || value.kind === 'parameter';
  return {
    returned: { ...(run.returned ?? holding()), isUnset: false },
    results: role === 'function' || rules.quotedBodies ? [] : run.results,
    handedBack: slots.map((slot, at) =>
      slot && isOutput(slot) && handsBack(given[at] as Argument) ? variables.heldIn(slot) : undefined,
    ),
  };
}

/** The parameter that each argument goes to, if the arguments fit. */
function matchArguments(
  all: Parameter[],
  given: Argument[],
  { rules }: Session,
  role?: Routine['role'],
): Parameter[] | undefined {
  // A PostgreSQL function's `OUT` parameters are its result. Only JDBC's calls name them.
  const inputs = all.filter(({ isInput }) => isInput);
  const parameters = rules.quotedBodies && role !== 'procedure' && given.length <= inputs.length ? inputs : all;
  const rest = parameters.find(({ takesRest }) => takesRest);
  const targets = given.map(({ label }, at) =>
    label ? all.find(({ name }) => name === label) : (parameters[at] ?? rest),
  );
  const isFilled = parameters.every(
    (each) => each.fallback || each.takesRest || !each.isInput || targets.includes(each),
  );
  return isFilled && targets.every((each) => each !== undefined) ? targets : undefined;
}

/** Code that we cannot see may assign its arguments and fill any temporary table. */
function notFollowed(gap: SqlGap, given: Argument[], values: Held[], session: Session): Outcome {
  const assignable = given.filter(
    ({ isOutput, value }) => isOutput || value.kind === 'parameter' || !session.rules.transactSql,
  );
  taint(
    assignable.flatMap(({ value }) => variableOf(value) ?? []),
    gap,
    session,
  );
  // The function of a PostgreSQL trigger may set any column of the row.
  if (session.run.routine?.trigger && session.rules.quotedBodies) taint(['new'], gap, session);
  session.gaps.push(gap);
  session.addBlindSpot(gap);
  const rows: Rows = { fields: [openStar(unknownValue(gap))], influences: new Set(), mayBeAbsent: true };
  const uses = unite(values.map(({ value }) => value)).uses.map((use) =>
    use.kind === 'identity' ? { ...use, kind: 'transformation' as const } : use,
  );
  return {
    returned: { ...holding({ uses, gaps: [gap] }), fields: rows.fields },
    results: [{ rows, reads: [], isCertain: false }],
  };
}

function described(name: Name, { reads, writes }: NonNullable<SqlCode['described']>, scope: Scope): Outcome {
  const { session } = scope;
  for (const table of reads) readTable(table, scope);
  for (const table of writes) write(session, session.table(table), 'merge', noRows());
  const value = reads.length > 0 ? unknownValue(gaps.described(name)) : holding().value;
  const rows: Rows = { ...noRows(), fields: [openStar(value)], mayBeAbsent: true };
  return {
    returned: { ...holding(value), fields: rows.fields },
    results: [{ ...session.output(rows), isCertain: false }],
  };
}
