/** Reads the statements that define tables and views. Each cursor stands behind the first word. */
import { gaps } from '../gaps';
import { holdsQuery, identifierOf, isHole, phrases, words, type Cursor, type Token } from './cursor';
import { readTableName } from './from';
import { readQuery } from './query';
import { opaque, selectAll, type Create, type Name, type Statement } from './tree';

const MODIFIERS = words(`OR REPLACE ALTER GLOBAL LOCAL PRIVATE TEMP TEMPORARY VOLATILE UNLOGGED TRANSIENT EXTERNAL
  FOREIGN SET MULTISET COLUMN ROW MATERIALIZED RECURSIVE SECURE FORCE NOFORCE NO EDITIONABLE NONEDITIONABLE DYNAMIC
  VIRTUAL TRANSACTIONAL READABLE WRITABLE CACHED MEMORY`);
const TEMPORARY = words('TEMP TEMPORARY VOLATILE');
const CONSTRAINTS = words('CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK LIKE FULLTEXT SPATIAL');
const AFTER_TYPE = words(`NOT NULL DEFAULT PRIMARY UNIQUE REFERENCES CHECK CONSTRAINT IDENTITY AUTO_INCREMENT
  AUTOINCREMENT GENERATED COLLATE COMMENT ENCODE AS FORMAT OPTIONS DISTKEY SORTKEY`);
/** What may follow the query of `CREATE TABLE t AS SELECT …`, to say how its rows are stored. */
const STORAGE = phrases(`WITH DATA, WITH NO, DISTRIBUTED BY, DISTRIBUTED RANDOMLY, DISTRIBUTED REPLICATED,
  DISTRIBUTE ON, ORGANIZE ON, PRIMARY INDEX, UNIQUE PRIMARY, NO PRIMARY, ON COMMIT, DEFINITION ONLY`);
/** An `ALTER TABLE t` that goes on with one of these changes neither columns nor rows. */
const UPKEEP = words('DISABLE ENABLE NOCHECK CHECK OWNER REBUILD LOGGING NOLOGGING');

export function readCreate(cursor: Cursor): Statement[] {
  const start = cursor.position;
  cursor.skipAll(MODIFIERS);
  // MySQL's `CREATE ALGORITHM = MERGE DEFINER = … VIEW`.
  if (cursor.sees('ALGORITHM', 'DEFINER', 'SQL')) cursor.until('TABLE', 'VIEW');
  const temporary = cursor.tokens.slice(start, cursor.position).some(({ word }) => TEMPORARY.has(word));
  const view = cursor.sees('VIEW');
  if (!cursor.take('TABLE', 'VIEW')) return [];
  cursor.take('IF NOT EXISTS');
  const create: Create = { kind: 'create', table: readTableName(cursor), view, temporary };
  // Teradata lists options before the columns: `CREATE TABLE t, NO FALLBACK (a int)`.
  if (cursor.sees(',')) cursor.until('()', 'AS');
  const list = holdsQuery(cursor.peek()) ? undefined : cursor.takeBrackets();
  const columns = cursor
    .over(withoutTypeArguments(list?.tokens ?? []))
    .splitAtCommas()
    .filter(isColumn);
  if (cursor.take('CLONE')) return [{ ...create, query: selectAll(readTableName(cursor)) }];

  const atQuery = (): boolean =>
    cursor.sees('SELECT') || (cursor.sees('AS') && !cursor.follows('STORED', 'DEFINED')) || holdsQuery(cursor.peek());
  const options = cursor.until(atQuery).tokens;
  cursor.take('AS');
  const body = cursor.until(...STORAGE);
  const copiesNoRows = (cursor.sees('WITH NO DATA') && !view) || cursor.sees('DEFINITION');
  const [first, second] = body.tokens;
  if (first && !copiesNoRows) {
    // Teradata's `CREATE TABLE t AS orders WITH DATA` names a table in place of a query.
    const query = first.kind === 'name' && !second && !isHole(first) ? selectAll(first.parts) : readQuery(body);
    const renames = columns.length > 0 && (view || !cursor.rules.createAddsColumns);
    return [{ ...create, query, columns: renames ? columns.map((column) => identifierOf(column.peek())) : undefined }];
  }
  // Hive's `PARTITIONED BY (day date)` declares more columns, but `PARTITIONED BY (day)` only names them.
  const partitions = options.find((_, index) => options[index - 2]?.word === 'PARTITIONED')?.children ?? [];
  columns.push(
    ...cursor
      .over(partitions)
      .splitAtCommas()
      .filter((run) => run.tokens.length > 1),
  );
  if (columns.length > 0)
    create.declared = columns.map((run) => ({ name: identifierOf(run.peek()), type: readType(run) }));
  const location = options[options.findIndex(({ word }) => word === 'LOCATION') + 1];
  const readsFile = location?.kind === 'string' && cursor.contains('EXTERNAL');
  return readsFile ? [create, { kind: 'load', table: create.table, path: location.text }] : [create];
}

export function readAlter(cursor: Cursor): Statement[] {
  if (cursor.sees('VIEW') && cursor.contains('AS')) return readCreate(cursor);
  cursor.skipAll(MODIFIERS);
  if (!cursor.take('TABLE', 'VIEW')) return [];
  cursor.take('IF EXISTS');
  cursor.take('ONLY');
  const table = readTableName(cursor);
  if (cursor.take('RENAME TO', 'RENAME AS') || (!cursor.peek(2) && cursor.take('RENAME')))
    return [readNewName(table, cursor)];
  if (cursor.sees(UPKEEP)) return [];
  const alter: Statement = { kind: 'alter', table };
  const movesRows = cursor.sees('SWAP', 'SWITCH', 'EXCHANGE', 'APPEND');
  return movesRows ? [alter, opaque(gaps.unsupported(`ALTER TABLE … ${cursor.word()}`))] : [alter];
}

export function readRename(cursor: Cursor): Statement[] {
  if (cursor.sees('COLUMN', 'INDEX', 'USER')) return [];
  cursor.take('TABLE', 'VIEW');
  return cursor.splitAtCommas().map((pair) => {
    const table = readTableName(pair);
    pair.expect('TO', 'AS');
    return readNewName(table, pair);
  });
}

export function readDrop(cursor: Cursor): Statement[] {
  cursor.skipAll(MODIFIERS);
  return cursor.take('TABLE', 'VIEW') ? readTables('drop', cursor) : [];
}

export function readTruncate(cursor: Cursor): Statement[] {
  cursor.take('TABLE');
  return readTables('truncate', cursor);
}

function readTables(kind: 'drop' | 'truncate', cursor: Cursor): Statement[] {
  const statements: Statement[] = [];
  cursor.take('IF EXISTS');
  do {
    cursor.take('ONLY');
    statements.push({ kind, table: readTableName(cursor) });
  } while (cursor.take(','));
  return statements;
}

/** `sales.a RENAME TO b` gives `sales.b`. Where there are no schemas, `b` lies in the current database. */
function readNewName(table: Name, cursor: Cursor): Statement {
  const to = readTableName(cursor);
  return {
    kind: 'rename',
    table,
    to: to.length === 1 && !cursor.rules.noSchemas ? [...table.slice(0, -1), ...to] : to,
  };
}

/** The comma of `map<string, int>` separates no columns, so all between `<` and `>` is left out. */
function withoutTypeArguments(tokens: Token[]): Token[] {
  let depth = 0;
  return tokens.filter(({ word }) => {
    const closes = word === '>>' ? 2 : word === '>' ? 1 : 0;
    depth = Math.max(0, depth + (word === '<' ? 1 : -closes));
    return depth === 0 && closes === 0;
  });
}

function isColumn(run: Cursor): boolean {
  if (run.done || run.sees(CONSTRAINTS, 'KEY ()', 'INDEX ()')) return false;
  // `KEY by_name (name)` is an index, but `key varchar(10)` is a column.
  return !(run.sees('KEY', 'INDEX') && run.word(2) === '()' && run.peek(2)?.children[0]?.kind === 'name');
}

/** The `decimal(9,2)` of `price decimal(9, 2) NOT NULL`. The strings of an `ENUM` are literals, and stay out. */
function readType(column: Cursor): string {
  column.next();
  const written = column
    .rest()
    .until(AFTER_TYPE, 'CHARACTER SET')
    .tokens.map(({ kind, word, parts, children }) => {
      if (word !== '()') return kind === 'name' ? ` ${parts.at(-1)?.text}` : word;
      const size = children.map((child) => child.text).join(' ');
      return children.some((child) => child.kind === 'string') ? '' : `(${size.replaceAll(' , ', ',')})`;
    });
  return written.join('').trim();
}
