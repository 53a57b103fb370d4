/** Reads the plain statements of procedural code: declarations, assignments, cursors, calls and dynamic SQL. */
import { takeLabel } from './calls';
import {
  holdsQuery,
  orElse,
  takeLastVariables,
  takeVariables,
  unreadable,
  variableName,
  words,
  type Cursor,
  type Token,
} from './cursor';
import { readCreate } from './definitions';
import { CONSTANT, readExpression } from './expression';
import { readTableName } from './from';
import { readQuery } from './query';
import { wordsIn } from './recovery';
import { readParameters } from './routines';
import { readStatement, unreadableStatements } from './statement';
import { operation, type Argument, type Call, type Dynamic, type Expression, type Query, type Statement } from './tree';

const DIRECTIONS = words('NEXT PRIOR FIRST LAST FORWARD BACKWARD ALL FROM IN GLOBAL');
const SETTING_SCOPES = words('SESSION GLOBAL LOCAL PERSIST STATEMENT OPTION CURRENT');
const QUERY_STARTS = words('SELECT WITH VALUES');

/** Each reader's cursor stands behind the first word. */
const READERS: Record<string, (cursor: Cursor) => Statement[]> = {
  DECLARE: (cursor) => (cursor.sees('GLOBAL TEMPORARY') ? readCreate(cursor) : readDeclaration(cursor.rest())),
  LET: (cursor) => readDeclaration(cursor.rest()),
  CALL: (cursor) => [readCall(cursor)],
  EXEC: (cursor) => [readExecute(cursor)],
  EXECUTE: (cursor) => (cursor.sees('AS') ? [] : [readExecute(cursor)]),
  PREPARE: readPrepare,
  PERFORM: readDiscarded,
  DO: readDiscarded,
  OPEN: readOpen,
  FETCH: readFetch,
  RETURN: readReturn,
  PIPE: (cursor) => [{ kind: 'return', goesOn: cursor.take('ROW'), ...valueOf(cursor.rest()) }],
  EXIT: readJump,
  CONTINUE: readJump,
  BREAK: readJump,
  LEAVE: readJump,
  ITERATE: readJump,
  GOTO: readJump,
};

export function readProcedural(cursor: Cursor): Statement[] | undefined {
  return Object.hasOwn(READERS, cursor.word()) ? READERS[cursor.next().word]?.(cursor) : undefined;
}

/** `total := 1`, `r.a := 1` or `list(i) := 1`. PL/pgSQL also takes `=`. */
export function readAssignment(cursor: Cursor): Statement[] | undefined {
  const kind = cursor.peek()?.kind;
  const signs = cursor.rules.inBlock ? [':=', '='] : [':='];
  const isPlain = signs.includes(cursor.word(1));
  let end = 1;
  while (/^(\(\)|\[\]|\.)$/.test(cursor.word(end))) end += cursor.word(end) === '.' ? 2 : 1;
  const isElement = end > 1 && cursor.word(end) === ':=';
  if ((kind !== 'name' && kind !== 'variable' && kind !== 'parameter') || (!isPlain && !isElement)) return undefined;
  const [variable = ''] = takeVariables(cursor);
  cursor.next();
  return [{ ...assignment(variable, cursor.rest()), ...(isElement && { adds: true }) }];
}

/** What follows `SET`: `@a = 1, b = 2`, or `(a, b) = (SELECT …)`. The prefix is what a name gets where it is used. */
export function readSetVariables(cursor: Cursor, prefix = ''): Statement[] {
  if (cursor.word(2) === 'CURSOR') return readDeclaration(cursor.rest());
  return cursor.splitAtCommas().flatMap((run): Statement[] => {
    const list = run.takeBrackets();
    const target = list ? undefined : run.next();
    const sign = run.done ? '' : run.next().word;
    const isSetting = SETTING_SCOPES.has(target?.word ?? '') || (target?.kind === 'name' && !run.contains('='));
    if (!sign.endsWith('=')) return isSetting || sign === '.' ? [] : unreadable();
    if (list)
      return [{ kind: 'fetch', into: takeVariables(list).map((name) => prefix + name), query: readRow(run.rest()) }];
    const variable = prefix + variableName(target as Token);
    if (sign === '=' || sign === ':=') return [assignment(variable, run.rest())];
    const { value, span } = valueOf(run.rest());
    const operands: Expression[] = [{ kind: 'variable', name: variable }, value];
    return [
      {
        kind: 'evaluate',
        variable,
        span,
        value: { kind: 'operation', operator: sign === '+=' ? '+' : undefined, operands },
      },
    ];
  });
}

/** What follows `DECLARE`, or one entry of a block's declarations. */
export function readDeclaration(run: Cursor): Statement[] {
  return orElse(
    () => expectDeclaration(run),
    () => [
      ...run.tokens
        .filter(({ kind, word }) => kind === 'name' && word !== 'CURSOR')
        .slice(0, 1)
        .map((name): Statement => ({ kind: 'declare', variable: variableName(name) })),
      ...unreadableStatements(run.over(run.tokens)),
    ],
  );
}

/** A query, `EXECUTE 'text'`, or a cursor with its arguments. */
export function readRowSource(run: Cursor): Query {
  if (run.sees(QUERY_STARTS) || holdsQuery(run.peek())) return readQuery(run);
  if (run.take('EXECUTE')) return { kind: 'result', of: readDynamic(run) };
  const name = variableName(run.next());
  return { kind: 'cursor', name, arguments: readArguments(run.takeBrackets()) };
}

/** JDBC's `{call p(?)}` and `{? = call f(?)}`. */
export function readCallEscape(cursor: Cursor): Statement[] | undefined {
  const escape = cursor.over(cursor.peek()?.children ?? []);
  const into = escape.word(1) === '=' ? readExpression(escape.until('=')) : undefined;
  return escape.take('CALL', '= CALL') ? [{ ...readCall(escape), into }] : undefined;
}

/** Inside a block, `refresh(1)` and `refresh` are calls. So is `refresh 1` at the start of a Transact-SQL batch. */
export function takeBareCall(name: Token, cursor: Cursor): Call {
  if (name.kind !== 'name') unreadable();
  const list = cursor.takeBrackets();
  const { inBlock, transactSql } = cursor.rules;
  const takesList = transactSql && !inBlock && !list && !cursor.done && cursor.peek()?.kind !== 'name';
  if (!takesList && !(cursor.done && (list || inBlock || name.parts.length > 1))) unreadable();
  return { kind: 'call', name: name.parts, arguments: readArguments(list ?? cursor) };
}

/** What follows `EXEC` or `EXECUTE`, which runs a procedure, a text or a prepared statement. */
export function readExecute(cursor: Cursor): Call | Dynamic {
  const { inBlock, quotedBodies, transactSql, variablesHideColumns: isMysql, labelledDurations: isDb2 } = cursor.rules;
  const isWord = cursor.follows('EXECUTE') && !transactSql && !cursor.sees('PROCEDURE', 'FUNCTION');
  if (cursor.take('IMMEDIATE') || cursor.sees('()') || cursor.peek()?.kind === 'string') return readDynamic(cursor);
  if (isWord && inBlock && quotedBodies) return readDynamic(cursor);
  if (isWord && (quotedBodies || isMysql || isDb2)) {
    const text: Expression = { kind: 'variable', name: preparedName(cursor.next()) };
    cursor.take('USING');
    return { kind: 'dynamic', text, arguments: readArguments(cursor.takeBrackets() ?? cursor), span: cursor.span };
  }
  cursor.takeUnlessLast('PROCEDURE', 'FUNCTION');
  const into = cursor.word(1) === '=' ? readExpression(cursor.until('=')) : undefined;
  cursor.take('=');
  const { span } = cursor;
  const call = { ...readCall(cursor), into };
  if (call.name.at(-1)?.text.toLowerCase() !== 'sp_executesql') return call;
  // Its second argument declares the parameters that the others fill.
  const [statement, declared, ...given] = call.arguments;
  const names = (declared?.value.kind === 'literal' && declared.value.text?.toLowerCase().match(/@\w+/g)) || [];
  const labelled = given.map((each, at) => ({ ...each, label: each.label ?? names[at] }));
  return { kind: 'dynamic', text: statement?.value ?? unreadable(), arguments: labelled, span };
}

/** PL/pgSQL's `PERFORM` and MySQL's `DO` are a `SELECT` whose rows nobody gets. */
function readDiscarded(cursor: Cursor): Statement[] {
  const verb: Token = { ...(cursor.peek(-1) as Token), word: 'SELECT' };
  return [{ kind: 'query', query: readQuery(cursor.over([verb, ...cursor.rest().tokens])), isDiscarded: true }];
}

function expectDeclaration(run: Cursor): Statement[] {
  if (run.sees('TYPE', 'SUBTYPE', 'PRAGMA') && run.word(2) !== ':=' && (run.sees('PRAGMA') || run.word(2) === 'IS'))
    return [];
  if (run.contains('CURSOR') && (run.contains('FOR') || run.contains('IS'))) {
    run.take('CURSOR');
    const name = variableName(run.next());
    const head = run.until(
      () => (run.sees(QUERY_STARTS) && run.follows('FOR', 'IS')) || (run.follows('FOR', 'IS') && !run.peek(1)),
    );
    const list = head.tokens.find(({ word }) => word === '()');
    const parameters = readParameters(run.over(list?.children ?? []));
    return [{ kind: 'declare-cursor', name, parameters, query: readOpened(run.rest()) }];
  }
  const first = run.peek() ?? unreadable();
  if (first.kind === 'variable' && run.contains('TABLE')) {
    // `DECLARE @rows TABLE (a int)` is read as `CREATE TABLE @rows (a int)`.
    run.until('TABLE');
    return readCreate(run.over([run.next(), first, ...run.rest().tokens]));
  }
  const entries = run.splitAtCommas();
  // In MySQL's `DECLARE a, b int DEFAULT 0`, the last entry speaks for all.
  const shared = entries.at(-1)?.tokens.slice(1) ?? [];
  return entries.flatMap(({ tokens }) => readVariable(run.over(tokens.length === 1 ? [...tokens, ...shared] : tokens)));
}

/** `total int := 0`, `r orders%ROWTYPE` or `day ALIAS FOR $1`. */
function readVariable(run: Cursor): Statement[] {
  if (run.peek()?.kind === 'symbol') unreadable();
  const variable = variableName(run.next());
  if (run.take('ALIAS FOR')) return [{ kind: 'declare', variable, aliasFor: readExpression(run.rest()) }];
  const type = run.until(':=', '=', 'DEFAULT');
  const declaration: Statement = {
    kind: 'declare',
    variable,
    rowOf: type.contains('ROWTYPE') ? type.peek()?.parts : undefined,
  };
  return run.take(':=', '=', 'DEFAULT') ? [declaration, assignment(variable, run.rest())] : [declaration];
}

/** In Snowflake a variable may take rows: `result := (EXECUTE IMMEDIATE :text)`. */
function assignment(variable: string, run: Cursor): Statement {
  const inner = run.over(run.tokens.length === 1 ? (run.peek()?.children ?? []) : []);
  if (inner.take('EXECUTE')) return { kind: 'open', name: variable, query: { kind: 'result', of: readExecute(inner) } };
  if (inner.take('CALL')) return { kind: 'open', name: variable, query: { kind: 'result', of: readCall(inner) } };
  return { kind: 'evaluate', variable, ...valueOf(run) };
}

function valueOf(run: Cursor): { value: Expression; span: Cursor['span'] } {
  const { span } = run;
  // PL/pgSQL reads an expression as a select list, so `total := sum(a) FROM t` is valid.
  const isQuery = run.rules.quotedBodies && run.contains('FROM') && !run.contains('DISTINCT');
  if (!isQuery) return { span, value: readExpression(run) };
  const verb: Token = { ...(run.peek() as Token), kind: 'name', word: 'SELECT', children: [] };
  return { span, value: { kind: 'subquery', query: readQuery(run.over([verb, ...run.tokens])) } };
}

/** `(SELECT a, b …)` or `(1, 2)`. */
function readRow(run: Cursor): Query {
  const first = run.peek() ?? unreadable();
  return readQuery(holdsQuery(first) ? run : run.over([{ ...first, kind: 'name', word: 'VALUES' }, first]));
}

function readCall(cursor: Cursor): Call {
  const name = readTableName(cursor);
  const list = cursor.takeBrackets() ?? cursor.until('WITH', 'INTO');
  const call: Call = { kind: 'call', name, arguments: readArguments(list) };
  return cursor.take('INTO') ? { ...call, into: readExpression(cursor.rest()) } : call;
}

function readArguments(list: Cursor | undefined): Argument[] {
  return (list?.splitAtCommas() ?? []).map((run) => {
    const isNamed = run.peek()?.kind === 'variable' && run.word(1) === '=' && !run.rules.doubleQuotedStrings;
    const label = isNamed ? variableName(run.next()) : takeLabel(run);
    if (isNamed) run.next();
    const isMarked = run.takeUnlessLast('IN OUT', 'OUT');
    run.takeUnlessLast('IN');
    const value = run.until(() => run.sees('OUT', 'OUTPUT') && run.position > 0 && !run.peek(1));
    // Transact-SQL takes a bare word for a string.
    const isWord = run.rules.transactSql && value.tokens.length === 1 && /^[A-Z_]\w*$/.test(value.word());
    const text = value.sees('NULL', 'DEFAULT') ? undefined : value.peek()?.text;
    // An argument that cannot be read may hold a variable that the call assigns.
    const given = isWord ? { ...CONSTANT, text } : readExpression(value);
    const isDamaged = given.kind === 'unknown' && given.gap.reason === 'unparsed-sql';
    return isDamaged ? unreadable() : { label, isOutput: isMarked || !run.done, value: given };
  });
}

/** `text INTO a, b USING c, d`, in either order. */
function readDynamic(cursor: Cursor): Dynamic {
  const clauses = ['INTO', 'BULK COLLECT', 'USING', 'RETURNING', 'AT'];
  const text = cursor.until(() => cursor.sees(...clauses) && !cursor.sees('AT TIME'));
  const dynamic: Dynamic = {
    kind: 'dynamic',
    span: text.span,
    words: wordsIn(text.tokens),
    text: readExpression(text),
    arguments: [],
  };
  while (!cursor.done) {
    if (cursor.take('INTO STRICT', 'INTO', 'BULK COLLECT INTO', 'RETURNING INTO')) dynamic.into = takeVariables(cursor);
    else if (!cursor.take('USING')) unreadable();
    else {
      const list = cursor.until(...clauses);
      dynamic.arguments = readArguments((list.tokens.length === 1 && list.takeBrackets()) || list);
    }
  }
  return dynamic;
}

/** A prepared statement is kept as a variable that holds its text. */
function readPrepare(cursor: Cursor): Statement[] {
  if (cursor.sees('TRANSACTION')) return [];
  const variable = preparedName(cursor.next());
  cursor.takeBrackets();
  if (cursor.take('FROM')) return [{ kind: 'evaluate', variable, value: readExpression(cursor.rest()) }];
  // PostgreSQL's is plain SQL, and is taken as run.
  cursor.expect('AS');
  return [...readStatement(cursor.rest()), { kind: 'evaluate', variable, value: { ...CONSTANT, text: '' } }];
}

function preparedName(token: Token): string {
  return `@prepared ${variableName(token)}`;
}

/** `OPEN c`, `OPEN c(1)`, `OPEN c FOR query` or `OPEN c FOR 'text'`. */
function readOpen(cursor: Cursor): Statement[] {
  if (cursor.sees('SYMMETRIC KEY', 'MASTER KEY')) return [];
  cursor.takeUnlessLast('GLOBAL');
  const head = cursor.until('FOR');
  const name = variableName(head.peek() ?? unreadable());
  return [{ kind: 'open', name, query: cursor.take('FOR') ? readOpened(cursor.rest()) : readRowSource(head) }];
}

function readOpened(run: Cursor): Query {
  if (run.sees(QUERY_STARTS, 'EXECUTE') || holdsQuery(run.peek())) return readRowSource(run);
  const isResultSet = run.rules.colonVariables && run.tokens.length === 1;
  return isResultSet ? readRowSource(run) : { kind: 'result', of: readDynamic(run) };
}

function readFetch(cursor: Cursor): Statement[] {
  const name = variableName(
    cursor.until('INTO', 'BULK COLLECT').tokens.findLast(({ word }) => !DIRECTIONS.has(word)) ?? unreadable(),
  );
  const query: Query = { kind: 'cursor', name, arguments: [] };
  return [
    cursor.take('INTO', 'BULK COLLECT INTO')
      ? { kind: 'fetch', query, into: takeLastVariables(cursor) }
      : { kind: 'query', query },
  ];
}

function readReturn(cursor: Cursor): Statement[] {
  if (cursor.take('QUERY')) return [{ kind: 'return', query: readRowSource(cursor.rest()), goesOn: true }];
  const goesOn = cursor.take('NEXT');
  if (cursor.done) return [{ kind: 'return', goesOn }];
  if (cursor.take('TABLE')) return [{ kind: 'return', query: readRowSource(cursor.expectBrackets()) }];
  if (cursor.sees(QUERY_STARTS)) return [{ kind: 'return', query: readQuery(cursor.rest()) }];
  return [{ kind: 'return', goesOn, ...valueOf(cursor.rest()) }];
}

/** `EXIT outer WHEN done`. */
function readJump(cursor: Cursor): Statement[] {
  const jump: Statement = { kind: 'jump', hasLabel: !cursor.until('WHEN').done };
  if (!cursor.take('WHEN')) return [jump];
  const { value, span } = valueOf(cursor.rest());
  return [{ kind: 'choice', branches: [{ condition: operation(value), span, body: [jump] }] }];
}
