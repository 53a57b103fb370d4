/** Reads a `FROM` clause into a flat list of relations, and the conditions that join them. */
import { gaps } from '../gaps';
import type { JoinManner, SqlIdentifier } from '../model';
import { holdsQuery, identifierOf, isHole, takeColumnList, unreadable, words, type Cursor, type Token } from './cursor';
import { readExpression, readExpressions } from './expression';
import { readValueItem } from './items';
import { readCondition, readQuery } from './query';
import { unknownSql } from './recovery';
import { opaque, select, type From, type Name, type Relation, type Source } from './tree';

const BEFORE_JOIN = words('NATURAL INNER LEFT RIGHT FULL CROSS OUTER SEMI ANTI ASOF HASH LOOP MERGE REMOTE EXCEPTION');
const JOINS = words('JOIN APPLY STRAIGHT_JOIN');
/** The first word that a join has decides. Whether an `ASOF JOIN` keeps unmatched rows depends on the database. */
const MANNERS: [word: string, JoinManner | undefined][] = [
  ['SEMI', 'semi'],
  ['ANTI', 'anti'],
  ['FULL', 'full outer'],
  ['RIGHT', 'right outer'],
  ['LEFT', 'left outer'],
  ['ASOF', undefined],
];
const NO_ALIASES = words('ON USING WITH SET WHERE FOR WHEN FROM SELECT VALUES OUTPUT RETURNING TABLE');
const PIVOTS = ['PIVOT ()', 'PIVOT XML', 'UNPIVOT ()', 'UNPIVOT INCLUDE', 'UNPIVOT EXCLUDE'];
const NO_TABLES = words('SELECT FROM WHERE ON JOIN SET AS');
const LOCK_HINTS = words(`NOLOCK HOLDLOCK NOHOLDLOCK READPAST READUNCOMMITTED READCOMMITTED ROWLOCK PAGLOCK TABLOCK
  TABLOCKX UPDLOCK XLOCK NOWAIT NOEXPAND INDEX`);
const BRACKETED_HINTS = words('WITH PARTITION SUBPARTITION SAMPLE TABLESAMPLE REPEATABLE SEED AT BEFORE');

/** Reads the whole run, and adds what it finds to `from`. */
export function readFrom(cursor: Cursor, from: From = { relations: [], clauses: [] }): From {
  let joined = readRelation(cursor, from);
  // These joins still wait for their condition. In `a JOIN b LEFT JOIN c ON … ON …`, the last gets the first one.
  const waiting: (JoinManner | undefined)[] = [];
  while (!cursor.done) {
    if (joinLength(cursor) > 0) {
      const join = Array.from({ length: joinLength(cursor) }, () => cursor.next().word);
      const [, manner] = MANNERS.find(([word]) => join.includes(word)) ?? ['', 'inner'];
      joined = readRelation(cursor, from);
      if (join.includes('NATURAL')) joined.using = { names: 'natural', manner };
      else if (join.includes('JOIN') && !join.includes('CROSS')) waiting.push(manner);
    } else if (cursor.take('ON', 'MATCH_CONDITION')) {
      const condition = cursor.until(() => joinLength(cursor) > 0 || cursor.sees('ON', 'LATERAL VIEW'));
      from.clauses.push({ ...readCondition('join', condition), manner: waiting.pop() });
    } else if (cursor.take('USING')) {
      joined.using = { names: takeColumnList(cursor) ?? unreadable(), manner: waiting.pop() };
    } else if (cursor.take('LATERAL VIEW OUTER', 'LATERAL VIEW')) {
      from.relations.push(readLateralView(cursor));
    } else if (cursor.sees(...PIVOTS)) {
      from.relations = [{ source: readPivot(cursor, from.relations), ...readAlias(cursor) }];
    } else if (isHole(cursor.peek())) {
      const hole = cursor.next();
      from.clauses.push({ kind: 'filter', value: unknownSql(hole), span: cursor.over([hole]).span });
      // In `FROM t ⟨hole⟩ AND a = 1`, the hole holds the `WHERE`.
      if (cursor.take('AND', 'OR')) from.clauses.push({ kind: 'filter', value: readExpression(cursor.rest()) });
    } else {
      unreadable();
    }
  }
  return from;
}

/** Also reads `@rows`, `IDENTIFIER('t')`, `library/table` (Db2 for i) and `my-project.sales.orders` (BigQuery). */
export function readTableName(cursor: Cursor): Name {
  const token = cursor.next();
  if (token.kind === 'variable') return [{ text: token.text, quoted: false }];
  if (token.kind === 'string' && cursor.rules.doubleQuotedStrings) return [identifierOf(token)];
  const spelled = token.word === 'IDENTIFIER' ? cursor.takeBrackets()?.peek() : undefined;
  if (spelled) return nameIn(spelled.text);
  if (token.kind !== 'name' || NO_TABLES.has(token.word)) unreadable();
  if (cursor.take('/')) return [...token.parts, identifierOf(cursor.next())];
  let path = token.text;
  while (cursor.rules.pathNames && cursor.take('-')) path += `-${cursor.next().text}`;
  return path === token.text ? token.parts : path.split('.').map((text) => ({ text, quoted: false }));
}

/** The name in the string of Snowflake's `IDENTIFIER('sales.orders')`. */
export function nameIn(spelled: string): Name {
  return spelled.split('.').map((text) => ({ text: text.replaceAll('"', ''), quoted: text.startsWith('"') }));
}

/** Skips what says how to read a table: `WITH (NOLOCK)`, `SAMPLE BLOCK (5)`, `USE INDEX (i)`, `AS OF SCN 7`. */
export function skipHints(cursor: Cursor): void {
  for (;;) {
    if (seesLockHint(cursor)) cursor.position += 1;
    else if (cursor.sees(BRACKETED_HINTS) && cursor.word(1) === '()') cursor.position += 2;
    else if (cursor.sees('SAMPLE', 'TABLESAMPLE') && /^(SYSTEM|BERNOULLI|BLOCK|ROW)$/.test(cursor.word(1)))
      cursor.position += 3;
    else if (cursor.sees('USE', 'FORCE', 'IGNORE') && /^(INDEX|KEY)$/.test(cursor.word(1))) {
      cursor.until('()');
      cursor.take('()');
    } else if (cursor.take('FOR SYSTEM_TIME AS OF', 'AS OF TIMESTAMP', 'AS OF SCN')) {
      cursor.next();
      cursor.take('()');
    } else if (!cursor.take('HOLDLOCK', 'NOHOLDLOCK', '*', 'FOR SYSTEM_TIME ALL', 'WITH ORDINALITY')) return;
  }
}

/** The brackets of `orders (NOLOCK)` make no call. */
function seesLockHint(cursor: Cursor): boolean {
  return cursor.sees('()') && LOCK_HINTS.has(cursor.peek()?.children[0]?.word ?? '');
}

/** How many tokens the join at the cursor takes up: 1 for a comma, 3 for `LEFT OUTER JOIN`, 0 if there is none. */
function joinLength(cursor: Cursor): number {
  if (cursor.sees(',')) return 1;
  let length = 0;
  while (length < 4 && BEFORE_JOIN.has(cursor.word(length))) length++;
  return JOINS.has(cursor.word(length)) ? length + 1 : 0;
}

/** Adds the next relation to `from`, or all those of `(a JOIN b ON …)`, and returns the first. */
function readRelation(cursor: Cursor, from: From): Relation {
  cursor.takeUnlessLast('LATERAL', 'ONLY');
  const isWrapped = cursor.sees('TABLE ()') && cursor.take('TABLE');
  const isQuery = holdsQuery(cursor.peek());
  const inner = cursor.takeBrackets();
  let relation: Relation;
  if (!inner) {
    relation = readTableOrFunction(cursor);
  } else if (isQuery) {
    relation = { source: { kind: 'query', query: readQuery(inner) }, ...readAlias(cursor) };
  } else if (isWrapped && inner.tokens.length === 1 && inner.peek()?.kind === 'name' && !isHole(inner.peek())) {
    // Oracle's `TABLE(o.items)` makes rows of a column, as `UNNEST(o.items)` does.
    const name = [{ text: 'UNNEST', quoted: false }];
    relation = { source: { kind: 'function', name, operands: [readExpression(inner)] }, ...readAlias(cursor) };
  } else {
    const nested = readFrom(inner);
    const [first = unreadable(), second] = nested.relations;
    const naming = readAlias(cursor);
    if (!naming.alias || !second) {
      if (naming.alias) Object.assign(first, naming);
      // The hole of `(⟨hole⟩) x` is a whole query, not a table's name.
      if (naming.alias && isHole(inner.tokens[0]))
        first.source = { kind: 'query', query: opaque(gaps.hole('A subquery')) };
      from.relations.push(...nested.relations);
      from.clauses.push(...nested.clauses);
      return first;
    }
    // `(a JOIN b ON …) x` is `(SELECT * FROM a JOIN b ON …) x`.
    relation = { source: { kind: 'query', query: select(nested) }, ...naming };
  }
  from.relations.push(relation);
  return relation;
}

function readTableOrFunction(cursor: Cursor): Relation {
  // Transact-SQL's `@list.nodes('/item')` makes rows of a variable.
  if (cursor.peek()?.kind === 'variable' && cursor.word(1) === '.' && cursor.word(2) === 'NODES') {
    const [operand, , method] = [cursor.next(), cursor.next(), cursor.next(), cursor.next()];
    const operands = [readExpression(cursor.over([operand]))];
    return { source: { kind: 'function', name: method.parts, operands }, ...readAlias(cursor) };
  }
  const name = readTableName(cursor);
  if (!cursor.sees('()') || seesLockHint(cursor)) return { source: { kind: 'table', name }, ...readAlias(cursor) };
  const source = readFunction(name, cursor);
  // `OPENJSON(a) WITH (id int) j` declares its columns before its alias.
  const declared = cursor.sees('WITH ()') && cursor.take('WITH') ? takeColumnList(cursor) : undefined;
  const { alias, columns = declared } = readAlias(cursor);
  if (cursor.take('WITH OFFSET')) readAlias(cursor);
  return { source, alias, columns };
}

/** The cursor stands behind the function's name. */
function readFunction(name: Name, cursor: Cursor): Source {
  if (!cursor.sees('()')) unreadable();
  const call = readExpression(cursor.over([cursor.peek(-1) as Token, cursor.next()]));
  return {
    kind: 'function',
    name,
    ...(call.kind === 'call' ? { operands: call.operands, labels: call.labels } : { operands: [call] }),
  };
}

/** `AS o (a, b)`, or a bare `o`, or nothing, with the hints around it. */
function readAlias(cursor: Cursor): Pick<Relation, 'alias' | 'columns'> {
  skipHints(cursor);
  const next = cursor.peek();
  const isName = next?.kind === 'name' && next.parts.length === 1 && !isHole(next);
  const isBare = isName && !cursor.sees(NO_ALIASES, 'LATERAL VIEW', ...PIVOTS) && joinLength(cursor) === 0;
  const alias = cursor.take('AS') || isBare ? identifierOf(cursor.next()) : undefined;
  skipHints(cursor);
  return { alias, columns: alias && takeColumnList(cursor) };
}

/** What follows Hive's `LATERAL VIEW`: `explode(tags) t AS tag`. */
function readLateralView(cursor: Cursor): Relation {
  const source = readFunction(cursor.next().parts, cursor);
  const { alias } = readAlias(cursor);
  if (!cursor.take('AS')) return { source, alias };
  const columns: SqlIdentifier[] = [];
  do columns.push(identifierOf(cursor.next()));
  while (cursor.take(','));
  return { source, alias, columns };
}

/** `PIVOT (sum(amount) FOR month IN (jan, feb))` or `UNPIVOT (amount FOR month IN (jan, feb))`. */
function readPivot(cursor: Cursor, input: Relation[]): Source {
  const isUnpivot = cursor.next().word === 'UNPIVOT';
  cursor.take('INCLUDE NULLS', 'EXCLUDE NULLS');
  const inner = cursor.expectBrackets();
  const values = inner.until('FOR');
  inner.expect('FOR');
  const key = inner.over([inner.next()]);
  inner.expect('IN');
  const listed = inner.expectBrackets().splitAtCommas();
  if (isUnpivot) {
    const columns = listed.map((run) => readExpression(run.over(run.tokens.slice(0, 1))));
    return { kind: 'unpivot', input, value: identifierOf(values.peek()), label: identifierOf(key.peek()), columns };
  }
  const names = listed.map(({ tokens }) => {
    const last = tokens.at(-1) ?? unreadable();
    return last.kind === 'name' ? identifierOf(last) : { text: last.text, quoted: true };
  });
  const aggregates = values.splitAtCommas().map(readValueItem);
  return { kind: 'pivot', input, aggregates, keys: readExpressions(key.takeBrackets() ?? key), names };
}
