/** Reads a query: its CTEs, its branches and their clauses. */
import { gaps } from '../gaps';
import { followsIsDistinct, readWindow } from './calls';
import {
  holdsQuery,
  identifierOf,
  isHole,
  orElse,
  phrases,
  takeColumnList,
  takeLastVariables,
  takeVariables,
  unreadable,
  words,
  type Cursor,
  type Token,
} from './cursor';
import { readExpression, readExpressions } from './expression';
import { readFrom, readTableName } from './from';
import { readKeys, readSelectItems } from './items';
import { assignedIn, placed, tablesIn, unknownSql } from './recovery';
import { readStatement } from './statement';
import {
  opaque,
  select,
  selectAll,
  type Branch,
  type Clause,
  type Cte,
  type Into,
  type Opaque,
  type Query,
  type Select,
} from './tree';

const SET_OPERATORS = new Map<string, Branch['operator']>([
  ['UNION', 'union'],
  ['INTERSECT', 'intersect'],
  ['EXCEPT', 'except'],
  ['MINUS', 'except'],
]);
const MODIFIERS = words(`ALL SQL_NO_CACHE SQL_CACHE SQL_CALC_FOUND_ROWS SQL_BIG_RESULT SQL_SMALL_RESULT
  SQL_BUFFER_RESULT HIGH_PRIORITY STRAIGHT_JOIN`);
const SORTS = phrases('ORDER BY, ORDER SIBLINGS BY, SORT BY, CLUSTER BY, DISTRIBUTE BY');
const CLAUSES = [
  ...phrases('FROM, INTO, BULK COLLECT INTO, WHERE, HAVING, QUALIFY, GROUP BY, CONNECT BY, START WITH'),
  ...SORTS,
];
/** Clauses that name no source. So do `LIMIT 10`, `OFFSET 10` and `SAMPLE 10`. */
const OPTIONS = phrases(`LIMIT ALL, LIMIT (), OFFSET (), FETCH FIRST, FETCH NEXT, OPTION (), OPTIMIZE FOR, AT ISOLATION,
  LOCK IN, FOR UPDATE, FOR SHARE, FOR NO, FOR KEY, FOR READ, FOR FETCH, FOR BROWSE, FOR XML, FOR JSON, WITH UR, WITH CS,
  WITH RS, WITH RR, WITH NC, WITH ROLLUP, WITH CUBE, WITH CHECK, WITH READ, WITH LOCAL, WITH CASCADED, SKIP LOCKED`);
const FIRST_WORDS = words([...CLAUSES, ...OPTIONS, 'WINDOW', 'SAMPLE'].map((phrase) => phrase.split(' ')[0]).join(' '));

/** Reads the whole run. If that fails, only the query's tables are known, and the query around it is still traced. */
export function readQuery(run: Cursor): Query {
  const { tokens } = run;
  return orElse(
    () => expectQuery(run),
    () => {
      const gap = tokens.some(isHole) ? gaps.hole('A part of the query') : gaps.unreadableStatement();
      return { ...opaque(placed(gap, run), tablesIn(tokens)), assigns: assignedIn(tokens), ...intoTable(run) };
    },
  );
}

/** The table that an unreadable `SELECT … INTO t` makes. */
function intoTable({ tokens, rules }: Cursor): Pick<Opaque, 'target'> {
  const name = tokens.find((_, index) => tokens[index - 1]?.word === 'INTO');
  return rules.transactSql && name?.kind === 'name' ? { target: { table: name.parts, action: 'create' } } : {};
}

/** The cursor stands behind `WITH`. */
export function readCtes(cursor: Cursor): Cte[] {
  const recursive = cursor.take('RECURSIVE') || cursor.rules.implicitRecursion === true;
  const ctes: Cte[] = [];
  do {
    if (cursor.take('XMLNAMESPACES') && cursor.expectBrackets()) continue;
    const name = identifierOf(cursor.next());
    const columns = takeColumnList(cursor);
    cursor.expect('AS MATERIALIZED', 'AS NOT MATERIALIZED', 'AS');
    const [body = unreadable()] = readStatement(cursor.expectBrackets());
    ctes.push({ name, columns, body, recursive });
  } while (cursor.take(','));
  return ctes;
}

/** Adds the clauses from `FROM` on to a select. `UPDATE` and `DELETE` end in the same ones. */
export function readClauses(cursor: Cursor, query = select()): Select {
  const { rules } = cursor;
  const groupAliases = rules.noGroupAliases ? undefined : 'last';
  const addKeys = (kind: Clause['kind'], aliases: Clause['aliases']): void => {
    const keys = untilClause(cursor);
    if (keys.tokens.length === 1 && keys.sees('ALL')) query.groupsByAll ||= kind === 'group';
    else query.clauses.push(...readKeys(keys).map((value) => ({ kind, value, aliases, span: keys.span })));
  };
  while (!cursor.done) {
    if (isHole(cursor.peek())) query.clauses.push({ kind: 'filter', value: unknownSql(cursor.next()) });
    else if (!atClause(cursor)) unreadable();
    else if (cursor.take('FROM')) readFrom(untilClause(cursor), query);
    else if (cursor.take('INTO', 'BULK COLLECT INTO')) query.into = readInto(untilClause(cursor));
    else if (cursor.take('WHERE', 'START WITH')) query.clauses.push(readCondition('filter', untilClause(cursor)));
    else if (cursor.take('CONNECT BY NOCYCLE', 'CONNECT BY'))
      query.clauses.push(readCondition('join', untilClause(cursor)));
    else if (cursor.take('HAVING', 'QUALIFY')) {
      const aliases = rules.havingPrefersAliases ? 'first' : groupAliases;
      query.clauses.push({ ...readCondition('filter', untilClause(cursor)), aliases });
    } else if (cursor.take('GROUP BY')) addKeys('group', groupAliases);
    else if (cursor.take(...SORTS)) addKeys('sort', 'first');
    else if (cursor.take('WINDOW')) query.windows = readNamedWindows(untilClause(cursor));
    else {
      query.isOneDocument ||= cursor.sees('FOR XML', 'FOR JSON');
      // Every option opens with two tokens. A `SELECT` after it is a statement that we failed to cut off.
      cursor.position += 2;
      if (untilClause(cursor).contains('SELECT')) unreadable();
    }
  }
  return query;
}

export function readCondition(kind: 'filter' | 'join', run: Cursor): Clause {
  return { kind, value: readExpression(run), span: run.span };
}

export function untilClause(cursor: Cursor): Cursor {
  return cursor.until(() => atClause(cursor));
}

export function skipTop(cursor: Cursor): void {
  if (!cursor.sees('TOP') || !(isAmount(cursor.peek(1)) || cursor.word(1) === '()')) return;
  cursor.position += 2;
  cursor.take('PERCENT');
  cursor.take('WITH TIES');
}

function expectQuery(cursor: Cursor): Query {
  if (cursor.take('WITH')) return { kind: 'with', ctes: readCtes(cursor), query: expectQuery(cursor) };
  // The `EXCEPT` of `* EXCEPT (a)` belongs to the star. That of `AS except` is a name, and so is `minus` in many databases.
  const atOperator = (): boolean =>
    SET_OPERATORS.has(cursor.word()) &&
    !cursor.follows('*', 'AS') &&
    cursor.peek(-1)?.kind !== 'star' &&
    (!cursor.sees('MINUS') ||
      /^(SELECT|ALL|DISTINCT)$/.test(cursor.word(1)) ||
      holdsQuery(cursor.peek(1)) ||
      isHole(cursor.peek(1)));
  const branches: Branch[] = [];
  let joining: Omit<Branch, 'query'> = { operator: 'union' };
  let run = cursor.until(atOperator);
  if (cursor.done && run.sees('SELECT')) return readSelect(run);
  for (; !cursor.done; run = cursor.until(atOperator)) {
    branches.push({ ...joining, query: readBranch(run) });
    const operator = SET_OPERATORS.get(cursor.next().word) ?? unreadable();
    const isDistinct = !cursor.sees('ALL');
    cursor.take('ALL', 'DISTINCT');
    joining = { operator, isDistinct, byName: cursor.take('BY NAME') };
  }
  // An `ORDER BY` after the last branch sorts all of them, so it is read as part of a `SELECT *` around them.
  const last = readBranch(run.sees('()') ? run.over([run.next()]) : run.until('ORDER BY'));
  const query: Query =
    branches.length > 0 ? { kind: 'set', branches: [...branches, { ...joining, query: last }] } : last;
  return run.done ? query : readClauses(run, select({ relations: [{ source: { kind: 'query', query } }] }));
}

function readBranch(run: Cursor): Query {
  if (run.sees('SELECT')) return readQuery(run);
  if (run.take('TABLE')) return selectAll(readTableName(run));
  if (run.take('VALUES', 'VALUE'))
    return run.done ? unreadable() : { kind: 'set', branches: run.splitAtCommas().map(readRow) };
  if (isHole(run.peek())) return opaque(gaps.hole('The query'), tablesIn(run.tokens));
  const inner = run.expectBrackets();
  return run.done ? readQuery(inner) : unreadable();
}

/** One row of `VALUES`: `(1, 2)`, `ROW(1, 2)`, a bare `1`, or a hole. */
function readRow(cursor: Cursor): Branch {
  cursor.take('ROW');
  const row = cursor.rest();
  const isOneToken = row.tokens.length === 1;
  if (isOneToken && isHole(row.peek())) return { operator: 'union', query: opaque(gaps.hole('The list of values')) };
  if (!isOneToken && row.peek()?.children.some(({ word }) => word === ',')) unreadable();
  const runs = isOneToken && row.sees('()') ? row.expectBrackets().splitAtCommas() : [row];
  const items = runs.map((run) => ({ kind: 'value', value: readExpression(run), span: run.span }) as const);
  return { operator: 'union', query: select({ items, isValues: true }) };
}

function readSelect(cursor: Cursor): Select {
  const query = select();
  cursor.expect('SELECT');
  cursor.skipAll(MODIFIERS);
  skipTop(cursor);
  if (cursor.take('DISTINCT ON')) {
    const { span } = cursor.over([cursor.peek() ?? unreadable()]);
    for (const value of readExpressions(cursor.expectBrackets()))
      query.clauses.push({ kind: 'group', value, aliases: 'first', span });
  } else {
    query.distinct = cursor.take('DISTINCT', 'DISTINCTROW', 'UNIQUE');
  }
  cursor.skipAll(MODIFIERS);
  skipTop(cursor);
  // Informix and Firebird write `SELECT FIRST 10 SKIP 5 a`.
  while (cursor.sees('FIRST', 'SKIP') && cursor.peek(1)?.kind === 'number') cursor.position += 2;
  // PL/pgSQL also takes `SELECT INTO total sum(a)`.
  if (cursor.take('INTO STRICT', 'INTO')) query.into = { kind: 'variables', names: takeVariables(cursor) };
  const list = untilClause(cursor);
  // An unclosed `CASE` has swallowed the clauses.
  if (list.contains('INTO') && cursor.done) unreadable();
  query.items = readSelectItems(list);
  return query.items.length > 0 ? readClauses(cursor, query) : unreadable();
}

/** `w AS (PARTITION BY a), v AS (w ORDER BY b)`. */
function readNamedWindows(list: Cursor): Select['windows'] {
  const definitions = list.splitAtCommas().map(({ tokens }) => tokens);
  return new Map(
    definitions.map(([name, , body]) => [name?.text.toLowerCase() ?? '', readWindow(list.over(body?.children ?? []))]),
  );
}

function readInto(cursor: Cursor): Into {
  if (cursor.take('OUTFILE', 'DUMPFILE')) return { kind: 'file', path: cursor.next().text };
  const { declareOpensBlock, inBlock, transactSql } = cursor.rules;
  cursor.takeUnlessLast('STRICT');
  // In a block, the bare name of `INTO total` is a variable too.
  const isBareVariable = (declareOpensBlock || (inBlock && !transactSql)) && cursor.peek(1)?.kind !== 'name';
  if (isBareVariable || /^(variable|parameter)$/.test(cursor.peek()?.kind ?? '') || cursor.word(1) === ',')
    return { kind: 'variables', names: takeLastVariables(cursor) };
  const temporary = cursor.takeUnlessLast('TEMP', 'TEMPORARY');
  cursor.take('UNLOGGED');
  cursor.take('TABLE');
  const name = readTableName(cursor);
  return cursor.done || cursor.sees('ON', 'IN', 'LOCK') || isHole(cursor.peek())
    ? { kind: 'table', name, temporary }
    : unreadable();
}

/** Most of these words may also be names, as in `SELECT limit, 1 AS from`, so their neighbours decide. */
function atClause(cursor: Cursor): boolean {
  if (!cursor.sees(FIRST_WORDS) || cursor.follows('AS') || followsIsDistinct(cursor)) return false;
  if (cursor.sees('WINDOW')) return cursor.word(2) === 'AS';
  return cursor.sees(...CLAUSES, ...OPTIONS) || (cursor.sees('LIMIT', 'OFFSET', 'SAMPLE') && isAmount(cursor.peek(1)));
}

function isAmount(token: Token | undefined): boolean {
  return token?.kind === 'number' || token?.kind === 'parameter' || token?.kind === 'variable' || isHole(token);
}
