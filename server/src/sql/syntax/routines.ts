/** Reads the definition of a procedure, a function, a package or a trigger. */
import type { DialectRules } from '../dialects';
import { dotted } from '../gaps';
import { inBlock, readDeclaredBlock, readNested, readScript, readStatements } from './blocks';
import { Cursor, phrases, takeColumnList, unreadable, variableName, words, type Token } from './cursor';
import { readCreate } from './definitions';
import { readExpression } from './expression';
import { readTableName } from './from';
import { tokeniseString } from './lexer';
import { readQuery } from './query';
import { atBatchEnd, atLabel, takeStatement } from './script';
import { takeSearchPath } from './statement';
import { operation, type Name, type Parameter, type Routine, type Statement, type Trigger } from './tree';

const ROUTINES = words('PROCEDURE PROC FUNCTION TRIGGER PACKAGE MACRO RULE');
const OTHER_OBJECTS = words('TABLE VIEW INDEX INTO AS ; EVENT');
const MODES = words('IN OUT INOUT VARIADIC NOCOPY');
/** Types of two words, whose first is no parameter's name. */
const LONG_TYPES = [
  'DOUBLE PRECISION',
  'CHARACTER VARYING',
  'BIT VARYING',
  'TIMESTAMP WITH',
  'TIMESTAMP WITHOUT',
  'TIME WITH',
  'TIME WITHOUT',
];
/** Where no `AS` announces the body, as in MySQL and Db2, one of these starts it. */
const BODY_STARTS =
  words(`BEGIN DECLARE RETURN SELECT INSERT UPDATE DELETE REPLACE MERGE CALL SET IF CASE WHILE REPEAT LOOP
  TRUNCATE CREATE DROP VALUES`);
const EVENTS = words('INSERT UPDATE DELETE TRUNCATE');
const SECTIONS = phrases('BEFORE STATEMENT, BEFORE EACH ROW, AFTER EACH ROW, AFTER STATEMENT, INSTEAD OF EACH ROW');
const STOCK_TRIGGERS = /^(?:tsvector_update_trigger|moddatetime|suppress_redundant_updates_trigger)$/i;
const TYPE_ALIASES: Record<string, string> = {
  integer: 'int',
  int4: 'int',
  int8: 'bigint',
  character: 'varchar',
  decimal: 'numeric',
  boolean: 'bool',
};

/** True for `CREATE OR REPLACE PROCEDURE p …` and a block's own `PROCEDURE p IS`, but not for `CREATE TABLE procedure`. */
export function atRoutine(cursor: Cursor): boolean {
  if (cursor.sees('PROCEDURE', 'FUNCTION', 'PACKAGE')) return cursor.peek(1)?.kind === 'name';
  if (!cursor.sees('CREATE', 'ALTER', 'REPLACE')) return false;
  const head = cursor.tokens.slice(cursor.position + 1, cursor.position + 12);
  return ROUTINES.has(head.find(({ word }) => ROUTINES.has(word) || OTHER_OBJECTS.has(word))?.word ?? '');
}

/** Gives nothing for what has no body, such as `ALTER FUNCTION f OWNER TO etl` or an entry of a package's head. */
export function readRoutine(cursor: Cursor): Statement[] {
  const start = cursor.position;
  if (cursor.sees('ALTER') && !cursor.rules.transactSql) return takeStatement(cursor) && [];
  const isLocal = cursor.until(ROUTINES).done && !cursor.sees('PACKAGE') && cursor.rules.inBlock;
  const word = cursor.next().word;
  const isHead = word === 'PACKAGE' && !cursor.take('BODY');
  cursor.take('IF NOT EXISTS');
  if (word === 'RULE') return readRule(cursor, start);
  const role = isHead ? 'package head' : /^(FUNCTION|PACKAGE|TRIGGER)$/.test(word) ? word.toLowerCase() : 'procedure';
  const routine: Routine = {
    kind: 'routine',
    role: role as Routine['role'],
    name: readTableName(cursor),
    parameters: [],
    isLocal,
  };
  const hasBody = inBlock(cursor, () =>
    role === 'trigger' ? readTrigger(routine, cursor) : readCode(routine, cursor),
  );
  return hasBody ? [{ ...routine, span: cursor.since(start).span }] : [];
}

/** `IN day date DEFAULT now()`, `day IN OUT date`, `@day date = NULL OUTPUT`, or only a type. */
export function readParameters(list: Cursor): Parameter[] {
  return list.splitAtCommas().map((run) => {
    const modes = new Set<string>();
    const takeModes = (): void => {
      while (run.sees(MODES) && run.peek(1)) modes.add(run.next().word);
    };
    takeModes();
    const isUnnamed = run.sees(...LONG_TYPES) || /^(\(\)|\[\]|DEFAULT|=)$/.test(run.word(1)) || !run.peek(1);
    const name = isUnnamed && run.peek()?.kind !== 'variable' ? '' : variableName(run.next());
    takeModes();
    run.take('AS');
    const written = run.until('DEFAULT', '=', ':=', 'OUT', 'OUTPUT').peek()?.text.toLowerCase() ?? '';
    const fallback = run.take('DEFAULT', '=', ':=')
      ? readExpression(run.until('OUT', 'OUTPUT', 'READONLY'))
      : undefined;
    if (run.sees('OUT', 'OUTPUT')) modes.add('INOUT');
    return {
      name,
      type: Object.hasOwn(TYPE_ALIASES, written) ? (TYPE_ALIASES[written] ?? written) : written,
      isInput: !modes.has('OUT') || modes.has('IN'),
      isOutput: modes.has('OUT') || modes.has('INOUT'),
      fallback,
      takesRest: modes.has('VARIADIC'),
    };
  });
}

/** The body in the string of `AS $$ … $$ LANGUAGE plpgsql` or `DO $$ … $$`. Nothing if it is in another language. */
export function readQuotedBody(
  { tokens, rules }: Cursor,
  { mayBeValue }: { mayBeValue?: boolean } = {},
): Statement[] | undefined {
  const body = tokens.find(
    (token, at) => token.kind === 'string' && /^(AS|DO|PLPGSQL)$/.test(tokens[at - 1]?.word ?? ''),
  );
  const language = languageIn(tokens);
  if (!body || !/^(plpgsql|sql|nzplsql|edbspl|)$/.test(language)) return undefined;
  const isPlain = language === 'sql' && rules.quotedBodies === true;
  const inner: DialectRules = { ...rules, inBlock: !isPlain, declareOpensBlock: !isPlain };
  const cursor = new Cursor(tokeniseString(body, inner), inner);
  // The body of a Snowflake function is an expression or a query.
  if (mayBeValue && !cursor.sees('SELECT', 'WITH', 'BEGIN', 'DECLARE'))
    return [{ kind: 'return', span: cursor.span, value: readExpression(cursor) }];
  // `#variable_conflict use_column` and the like.
  while (cursor.sees('#VARIABLE_CONFLICT', '#PRINT_STRICT_PARAMS')) cursor.position += 2;
  return readScript(cursor);
}

function languageIn(tokens: Token[]): string {
  return tokens.find((_, at) => tokens[at - 1]?.word === 'LANGUAGE')?.text.toLowerCase() ?? '';
}

/** The cursor stands behind the name. */
function readCode(routine: Routine, cursor: Cursor): boolean {
  const { transactSql } = cursor.rules;
  const atAs = (): boolean =>
    cursor.sees('AS', 'IS') &&
    !cursor.follows('EXECUTE', 'EXEC') &&
    !(transactSql && cursor.peek(-1)?.kind === 'variable');
  const list = cursor.takeBrackets() ?? (transactSql ? cursor.until(() => atAs() || cursor.sees('WITH')) : undefined);
  routine.parameters = list ? readParameters(list) : [];
  const start = cursor.position;
  const declarations = readReturns(routine, cursor);
  const atBody = (): boolean =>
    cursor.sees('SET')
      ? cursor.rules.variablesHideColumns === true && !cursor.follows('CHARACTER')
      : cursor.sees(BODY_STARTS) || atLabel(cursor) || /^:begin$/i.test(cursor.peek(1)?.text ?? '');
  cursor.until(() => atAs() || atBody() || cursor.sees(';') || atBatchEnd(cursor));
  if (cursor.done || cursor.sees(';') || atBatchEnd(cursor))
    return /^(?!sql$)./.test(languageIn(cursor.since(start).tokens));
  const hasAs = cursor.take('AS', 'IS');
  if (
    hasAs &&
    (cursor.peek()?.kind === 'string' ||
      cursor.sees('LANGUAGE', 'EXTERNAL') ||
      (cursor.rules.quotedBodies && cursor.peek()?.kind !== 'name'))
  ) {
    cursor.until(() => cursor.sees(';') || atBatchEnd(cursor));
    const rest = cursor.since(start);
    routine.body = readQuotedBody(rest, { mayBeValue: routine.role === 'function' && cursor.rules.colonVariables });
    routine.returnsLast = routine.role === 'function' && routine.body?.[0]?.kind !== 'block';
    rest.until('SEARCH_PATH');
    if (rest.take('SEARCH_PATH')) routine.searchPath = takeSearchPath(rest);
  } else if (transactSql) {
    routine.body = [...declarations, ...readBatch(routine, cursor)];
  } else if (hasAs && cursor.sees('()')) {
    // A Teradata macro.
    routine.body = readScript(cursor.expectBrackets());
  } else {
    routine.returnsLast = routine.role === 'function' && cursor.rules.quotedBodies;
    const block = hasAs ? readDeclaredBlock(cursor) : undefined;
    routine.body = !block ? readNested(cursor) : routine.role.startsWith('package') ? block.body : [block];
  }
  return true;
}

/** A Transact-SQL routine runs to the end of its batch. */
function readBatch({ role }: Routine, cursor: Cursor): Statement[] {
  if (role === 'function' && cursor.take('RETURN'))
    return [{ kind: 'return', query: readQuery(cursor.until(() => cursor.sees(';') || atBatchEnd(cursor))) }];
  const batch = cursor.until(() => atBatchEnd(cursor) || atRoutine(cursor));
  return readScript(batch.tokens.length === 1 && batch.sees('()') ? batch.expectBrackets() : batch);
}

/** Reads what a function returns. Transact-SQL's `RETURNS @rows TABLE (a int)` declares a table too. */
function readReturns(routine: Routine, cursor: Cursor): Statement[] {
  // Oracle's head says `RETURN`, with which a body starts elsewhere.
  if (cursor.rules.declareOpensBlock && cursor.take('RETURN')) cursor.next();
  if (!cursor.take('RETURNS')) return [];
  const variable = cursor.takeKind('variable');
  if (variable) {
    routine.returns = { rowOf: [{ text: variable.text, quoted: false }] };
    return readCreate(cursor.over([cursor.next(), variable, cursor.next()]));
  }
  if (cursor.take('SETOF')) routine.returns = { rowOf: cursor.next().parts };
  else if (cursor.take('TABLE')) routine.returns = { columns: takeColumnList(cursor) ?? [] };
  return [];
}

/** The cursor stands behind the name. A trigger on a schema or a database gives nothing. */
function readTrigger(routine: Routine, cursor: Cursor): boolean {
  const { transactSql } = cursor.rules;
  const head = cursor.until('ON');
  cursor.expect('ON');
  const isOnTable = !cursor.sees('DATABASE', 'SCHEMA', 'ALL SERVER');
  const table = readTableName(cursor);
  const options = transactSql
    ? cursor.until(() => cursor.sees('AS') && !cursor.follows('EXECUTE'))
    : cursor.until(BODY_STARTS, 'EXECUTE', 'WHEN', 'COMPOUND');
  const all = [...head.tokens, ...options.tokens].map(({ word }) => word);
  const isBefore = all.includes('BEFORE') || cursor.sees('COMPOUND');
  const timing = all.includes('INSTEAD') ? 'instead' : isBefore ? 'before' : 'after';
  const trigger: Trigger = { table, timing, events: all.filter((word) => EVENTS.has(word)), names: rowNames(options) };
  const when = cursor.take('WHEN')
    ? cursor.sees('()')
      ? cursor.over([cursor.next()])
      : cursor.until('BEGIN')
    : undefined;
  let body: Statement[] | undefined;
  if (transactSql && cursor.take('AS')) body = readBatch(routine, cursor);
  else if (cursor.take('COMPOUND TRIGGER')) body = readCompound(cursor.until(() => atBatchEnd(cursor)));
  else if (cursor.sees('EXECUTE')) body = readStatements(cursor.over(takeStatement(cursor).tokens)).flatMap(asStock);
  else body = cursor.done ? unreadable() : readNested(cursor);
  if (when && body) body = [{ kind: 'choice', branches: [{ span: when.span, condition: readExpression(when), body }] }];
  Object.assign(routine, { trigger, body });
  return isOnTable;
}

/** Oracle's compound trigger: declarations, then sections such as `BEFORE EACH ROW IS BEGIN … END BEFORE EACH ROW;`. */
function readCompound(cursor: Cursor): Statement[] {
  const atSection = (): boolean => cursor.sees(...SECTIONS) && !cursor.follows('END');
  const body = readDeclaredBlock(cursor.until(atSection)).body;
  while (cursor.take(...SECTIONS)) {
    cursor.take('IS');
    body.push(readDeclaredBlock(cursor.until(atSection)));
  }
  return body;
}

/** The trigger functions that come with PostgreSQL fill the column that their first argument names. */
function asStock(call: Statement): Statement[] {
  if (call.kind !== 'call' || !STOCK_TRIGGERS.test(call.name.at(-1)?.text ?? '')) return [call];
  const [target, , ...sources] = call.arguments.map(({ value }): Name => {
    const text = value.kind === 'name' ? value.parts[0]?.text : value.kind === 'literal' ? value.text : '';
    return ['new', text ?? ''].map((part) => ({ text: part, quoted: false }));
  });
  const value = operation(...sources.map((parts) => ({ kind: 'name' as const, parts })));
  return target ? [{ kind: 'evaluate', variable: dotted(target).toLowerCase(), value }] : [];
}

/** PostgreSQL's `CREATE RULE r AS ON INSERT TO t WHERE c DO INSTEAD …` acts as a trigger does. */
function readRule(outer: Cursor, start: number): Statement[] {
  const cursor = outer.until(() => outer.sees(';') || atBatchEnd(outer));
  const name = readTableName(cursor);
  if (!cursor.take('AS ON')) return [];
  const events = [cursor.next().word];
  cursor.expect('TO');
  const table = readTableName(cursor);
  const when = cursor.take('WHERE') ? cursor.until('DO') : undefined;
  cursor.expect('DO ALSO', 'DO');
  const timing = cursor.take('INSTEAD') && !when ? 'instead' : 'after';
  const actions = cursor.take('NOTHING') ? [] : readScript(cursor.takeBrackets() ?? cursor);
  const body: Statement[] = when
    ? [{ kind: 'choice', branches: [{ span: when.span, condition: readExpression(when), body: actions }] }]
    : actions;
  const trigger: Trigger = { table, timing, events, names: { new: ['new'], old: ['old'] } };
  return [{ kind: 'routine', role: 'trigger', name, parameters: [], body, trigger, span: outer.since(start).span }];
}

/** `REFERENCING NEW AS n OLD TABLE AS gone`. */
function rowNames(options: Cursor): Trigger['names'] {
  const names = {
    new: [options.rules.transactSql ? 'inserted' : 'new'],
    old: [options.rules.transactSql ? 'deleted' : 'old'],
  };
  for (options.until('REFERENCING'); !options.done;) {
    const side = /^(NEW|OLD)(_TABLE)?$/.exec(options.next().word)?.[1];
    if (!side) continue;
    options.take('ROW', 'TABLE');
    options.take('AS');
    names[side === 'NEW' ? 'new' : 'old'].push(variableName(options.next()));
  }
  return names;
}
