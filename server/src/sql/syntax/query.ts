/** Cuts a query into its CTEs, branches and clauses. A subquery that cannot be read costs only its own lineage. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { readExpression, readExpressions, readItems, readKeys, readWindow } from './expression';
import { tablesIn } from './fallback';
import { readFrom, readTableName } from './from';
import { fragment } from './rewrite';
import { readStatement } from './statement';
import { Cursor, identifierOf, isHole, namesIn, phrases, spanOf, splitAt, words, type Token } from './tokens';
import { orElse, selectAll, Unreadable, type Clause, type Cte, type Into, type Query, type Select } from './tree';

const SET_OPERATORS: Record<string, 'union' | 'intersect' | 'except'> = {
  UNION: 'union',
  INTERSECT: 'intersect',
  EXCEPT: 'except',
  MINUS: 'except',
};
const MODIFIERS =
  words(`ALL SQL_NO_CACHE SQL_CACHE SQL_CALC_FOUND_ROWS SQL_BIG_RESULT SQL_SMALL_RESULT SQL_BUFFER_RESULT
  HIGH_PRIORITY STRAIGHT_JOIN`);
const DISTINCTS = words('DISTINCT DISTINCTROW UNIQUE');
const QUANTIFIERS = words('ALL DISTINCT');
const TEMPORARY = words('TEMP TEMPORARY');
const FILES = words('OUTFILE DUMPFILE');

type ClauseKind = 'from' | 'into' | 'where' | 'having' | 'group' | 'sort' | 'connect' | 'window' | 'ignored';

/** What opens each clause. `#` stands for a number, parameter, variable or hole, and `_` for any token. */
const CLAUSES: [ClauseKind, string[]][] = (
  [
    ['from', 'FROM'],
    ['into', 'INTO'],
    ['where', 'WHERE'],
    ['having', 'HAVING, QUALIFY'],
    ['group', 'GROUP BY'],
    ['sort', 'ORDER BY, ORDER SIBLINGS BY, SORT BY, CLUSTER BY, DISTRIBUTE BY'],
    ['connect', 'CONNECT BY NOCYCLE, CONNECT BY, START WITH'],
    ['window', 'WINDOW _ AS'],
    [
      'ignored',
      `LIMIT #, LIMIT ALL, OFFSET #, FETCH FIRST, FETCH NEXT, SAMPLE #, OPTION (, OPTIMIZE FOR, AT ISOLATION, LOCK IN,
      FOR UPDATE, FOR SHARE, FOR NO, FOR KEY, FOR READ, FOR FETCH, FOR BROWSE, FOR XML, FOR JSON, WITH UR, WITH CS, WITH RS,
      WITH RR, WITH NC, WITH ROLLUP, WITH CUBE, WITH CHECK, WITH READ, WITH LOCAL, WITH CASCADED, SKIP LOCKED`,
    ],
  ] as const
).flatMap(([kind, list]) => phrases(list).map((phrase): [ClauseKind, string[]] => [kind, phrase]));
const CLAUSE_WORDS = new Set(CLAUSES.map(([, phrase]) => phrase[0]));

export function readQuery(tokens: Token[], rules: DialectRules): Query {
  return orElse(
    () => readWholeQuery(new Cursor(tokens), rules),
    () => ({
      kind: 'opaque',
      gap: tokens.some(isHole) ? gaps.hole('A part of the query') : gaps.tablesOnly(),
      tables: tablesIn(tokens),
    }),
  );
}

/** The cursor stands behind `WITH`. */
export function readCtes(cursor: Cursor, rules: DialectRules): Cte[] {
  const recursive = cursor.take('RECURSIVE') || rules.implicitRecursion === true;
  const ctes: Cte[] = [];
  do {
    if (cursor.take('XMLNAMESPACES') && cursor.group()) continue;
    const name = identifierOf(cursor.next());
    const list = cursor.takeKind('group');
    cursor.expect('AS');
    if (!cursor.take('MATERIALIZED')) cursor.take('NOT', 'MATERIALIZED');
    const [body] = readStatement(cursor.group().children, rules);
    if (!body) throw new Unreadable();
    ctes.push({ name, columns: list && namesIn(list), body, recursive });
  } while (cursor.take(','));
  return ctes;
}

/** Reads the clauses from `FROM` on into a select. `UPDATE` and `DELETE` end in the same ones. */
export function readClauses(cursor: Cursor, select: Select, rules: DialectRules): void {
  while (!cursor.done) {
    if (isHole(cursor.peek())) {
      select.clauses.push({ kind: 'filter', value: fragment(cursor.next()), aliases: 'none' });
      continue;
    }
    const [kind, phrase] = clauseAt(cursor) ?? [];
    if (!kind || !phrase) throw new Unreadable();
    const opening = phrase.map(() => cursor.next());
    readClause(kind, opening, untilClause(cursor), select, rules);
  }
}

export function untilClause(cursor: Cursor): Token[] {
  return cursor.until(() => clauseAt(cursor) !== undefined);
}

export function skipTop(cursor: Cursor): void {
  if (!cursor.sees('TOP') || !(isAmount(cursor.peek(1)) || cursor.peek(1)?.kind === 'group')) return;
  cursor.position += 2;
  cursor.take('PERCENT');
  cursor.take('WITH', 'TIES');
}

function readWholeQuery(cursor: Cursor, rules: DialectRules): Query {
  if (cursor.take('WITH')) return { kind: 'with', ctes: readCtes(cursor, rules), query: readWholeQuery(cursor, rules) };
  const atOperator = (): boolean =>
    Object.hasOwn(SET_OPERATORS, cursor.word()) &&
    cursor.word(-1) !== '*' &&
    cursor.peek(-1)?.kind !== 'star' &&
    cursor.word(-1) !== 'AS';
  const runs: { tokens: Token[]; operator: 'union' | 'intersect' | 'except'; byName?: boolean }[] = [
    { tokens: cursor.until(atOperator), operator: 'union' },
  ];
  while (!cursor.done) {
    const operator = SET_OPERATORS[cursor.next().word] ?? 'union';
    cursor.takeAny(QUANTIFIERS);
    runs.push({ operator, byName: cursor.take('BY', 'NAME'), tokens: cursor.until(atOperator) });
  }
  const last = runs.at(-1) as (typeof runs)[number];
  if (runs.length === 1 && last.tokens[0]?.word === 'SELECT') return readSelect(new Cursor(last.tokens), rules);

  // The last `ORDER BY` sorts all the branches, by the names of the first.
  const tail = new Cursor(last.tokens);
  last.tokens = last.tokens[0]?.kind === 'group' ? [tail.next()] : tail.until(() => tail.sees('ORDER', 'BY'));
  const branches = runs.map(({ tokens, ...branch }) => ({ ...branch, query: readBranch(tokens, rules) }));
  const query: Query = branches.length === 1 && branches[0] ? branches[0].query : { kind: 'set', branches };
  if (tail.done) return query;
  const sorted: Select = { ...selectAll([]), relations: [{ source: { kind: 'query', query } }] };
  readClauses(tail, sorted, rules);
  return sorted;
}

function readBranch(tokens: Token[], rules: DialectRules): Query {
  const cursor = new Cursor(tokens);
  if (cursor.sees('SELECT')) return readQuery(tokens, rules);
  if (cursor.take('TABLE')) return selectAll(readTableName(cursor, rules));
  if (cursor.take('VALUES') || cursor.take('VALUE')) return readValues(cursor.rest(), rules);
  if (isHole(cursor.peek())) return { kind: 'opaque', gap: gaps.hole('The query'), tables: tablesIn(tokens) };
  const group = cursor.group();
  if (!cursor.done) throw new Unreadable();
  return readQuery(group.children, rules);
}

function readValues(tokens: Token[], rules: DialectRules): Query {
  const branches = splitAt(tokens).map((row) => {
    if (row[0]?.word === 'ROW') row.shift();
    if (row.length === 1 && isHole(row[0]))
      return {
        operator: 'union',
        query: { kind: 'opaque', gap: gaps.hole('The list of values'), tables: [] } as Query,
      } as const;
    const runs = row.length === 1 && row[0]?.kind === 'group' ? splitAt(row[0].children) : [row];
    const items = runs.map((run) => ({ kind: 'value', value: readExpression(run, rules), span: spanOf(run) }) as const);
    return {
      operator: 'union',
      query: { kind: 'select', items, relations: [], clauses: [], isValues: true } as Query,
    } as const;
  });
  if (branches.length === 0) throw new Unreadable();
  return { kind: 'set', branches };
}

function readSelect(cursor: Cursor, rules: DialectRules): Select {
  const select: Select = { kind: 'select', items: [], relations: [], clauses: [] };
  cursor.expect('SELECT');
  cursor.skipAll(MODIFIERS);
  skipTop(cursor);
  if (cursor.take('DISTINCT', 'ON')) {
    const keys = cursor.group();
    select.clauses.push(
      ...readExpressions(keys.children, rules).map((value): Clause => ({
        kind: 'group',
        value,
        aliases: 'first',
        span: spanOf([keys]),
      })),
    );
  } else if (cursor.takeAny(DISTINCTS)) {
    select.distinct = true;
  }
  cursor.skipAll(MODIFIERS);
  skipTop(cursor);
  // Informix and Firebird.
  while (/^(FIRST|SKIP)$/.test(cursor.word()) && cursor.peek(1)?.kind === 'number') cursor.position += 2;
  select.items = readItems(untilClause(cursor), rules);
  if (select.items.length === 0) throw new Unreadable();
  readClauses(cursor, select, rules);
  return select;
}

function readClause(kind: ClauseKind, opening: Token[], tokens: Token[], select: Select, rules: DialectRules): void {
  const span = spanOf(tokens);
  const aliases = rules.noGroupAliases ? 'none' : 'last';
  switch (kind) {
    case 'from': {
      const from = readFrom(tokens, rules);
      select.relations.push(...from.relations);
      select.clauses.push(...from.clauses);
      return;
    }
    case 'into':
      select.into = readInto(new Cursor(tokens), rules);
      return;
    case 'where':
    case 'connect':
    case 'having':
      select.clauses.push({
        kind: opening[0]?.word === 'CONNECT' ? 'join' : 'filter',
        value: readExpression(tokens, rules),
        aliases: kind !== 'having' ? 'none' : rules.havingPrefersAliases ? 'first' : aliases,
        span,
      });
      return;
    case 'group':
    case 'sort':
      if (tokens.length === 1 && tokens[0]?.word === 'ALL') select.groupsByAll ||= kind === 'group';
      else
        select.clauses.push(
          ...readKeys(tokens, rules).map((value): Clause => ({
            kind,
            value,
            aliases: kind === 'sort' ? 'first' : aliases,
            span,
          })),
        );
      return;
    case 'window':
      select.windows = new Map(
        splitAt([...opening.slice(1), ...tokens]).map(([name, , group]) => [
          name?.text.toLowerCase() ?? '',
          readWindow(group?.children ?? [], rules),
        ]),
      );
      return;
    case 'ignored':
      select.foldsRows ||= /^(XML|JSON)$/.test(opening[1]?.word ?? '');
      if (tokens.some((token) => token.word === 'SELECT')) throw new Unreadable();
  }
}

function readInto(cursor: Cursor, rules: DialectRules): Into {
  if (cursor.takeAny(FILES)) return { kind: 'file', path: cursor.next().text };
  if (
    cursor.peek()?.kind === 'variable' ||
    cursor.word(1) === ',' ||
    (rules.declareOpensBlock && cursor.tokens.length === 1)
  )
    return { kind: 'variables', names: splitAt(cursor.rest()).map((run) => run[0]?.text.toLowerCase() ?? '') };
  const temporary = cursor.peek(1) !== undefined && cursor.takeAny(TEMPORARY) !== undefined;
  cursor.take('UNLOGGED');
  cursor.take('TABLE');
  return { kind: 'table', name: readTableName(cursor, rules), temporary };
}

function clauseAt(cursor: Cursor): [ClauseKind, string[]] | undefined {
  if (!CLAUSE_WORDS.has(cursor.word()) || cursor.word(-1) === 'AS') return undefined;
  if (cursor.word(-1) === 'DISTINCT' && /^(IS|NOT)$/.test(cursor.word(-2))) return undefined;
  const fits = (word: string, offset: number): boolean => {
    const token = cursor.peek(offset);
    if (word === '#') return isAmount(token) || (token?.kind === 'group' && !cursor.sees('SAMPLE'));
    return word === '(' ? token?.kind === 'group' : token !== undefined && (word === '_' || token.word === word);
  };
  return CLAUSES.find(([, phrase]) => phrase.every(fits));
}

function isAmount(token: Token | undefined): boolean {
  return token?.kind === 'number' || token?.kind === 'parameter' || token?.kind === 'variable' || isHole(token);
}
