/** Reads the statements that define tables and views. Each cursor stands behind the first word. */
import { gaps } from '../gaps';
import type { SqlDeclaredColumn } from '../model';
import { holdsQuery, identifierOf, isHole, phrases, words, type Cursor, type Token } from './cursor';
import { readTableName } from './from';
import { readQuery } from './query';
import { readParameters } from './routines';
import { opaque, selectAll, type ColumnChange, type Create, type Name, type Statement } from './tree';

const MODIFIERS = words(`OR REPLACE ALTER GLOBAL LOCAL PRIVATE TEMP TEMPORARY VOLATILE UNLOGGED TRANSIENT EXTERNAL
  FOREIGN SET MULTISET COLUMN ROW MATERIALIZED RECURSIVE SECURE FORCE NOFORCE NO EDITIONABLE NONEDITIONABLE DYNAMIC
  VIRTUAL TRANSACTIONAL READABLE WRITABLE CACHED MEMORY PUBLIC EDITIONING ICEBERG HYBRID`);
const TEMPORARY = words('TEMP TEMPORARY VOLATILE');
const CONSTRAINTS = words('CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK LIKE FULLTEXT SPATIAL');
/** After `ADD` or `DROP`, these start something other than a column. */
const NO_COLUMNS = words('PARTITION SUBPARTITION INDEX KEY SUPPLEMENTAL DEFAULT CLUSTERING PERIOD SYSTEM IDENTITY');
const CODE_ROLES = {
  PROCEDURE: 'procedure',
  PROC: 'procedure',
  FUNCTION: 'function',
  PACKAGE: 'package',
  TRIGGER: 'trigger',
  RULE: 'trigger',
  SYNONYM: 'synonym',
} as const;
const AFTER_TYPE = words(`NOT NULL DEFAULT PRIMARY UNIQUE REFERENCES CHECK CONSTRAINT IDENTITY AUTO_INCREMENT
  AUTOINCREMENT GENERATED COLLATE COMMENT ENCODE AS FORMAT OPTIONS DISTKEY SORTKEY FIRST AFTER USING ENABLE INVISIBLE`);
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
  if (cursor.take('SYNONYM', 'ALIAS')) {
    const name = readTableName(cursor);
    cursor.expect('FOR');
    return [{ kind: 'synonym', name, target: readTableName(cursor) }];
  }
  if (!cursor.take('TABLE', 'VIEW')) return [];
  const ifNotExists = cursor.take('IF NOT EXISTS');
  const { span } = cursor;
  const create: Create = { kind: 'create', table: readTableName(cursor), view, temporary, ifNotExists, span };
  if (cursor.take('LIKE', 'PARTITION OF')) return [{ ...create, like: [{ table: readTableName(cursor), after: 0 }] }];
  // Teradata lists options before the columns: `CREATE TABLE t, NO FALLBACK (a int)`.
  if (cursor.sees(',')) cursor.until('()', 'AS');
  // So does Snowflake's `GET_DDL`: `CREATE TABLE t CLUSTER BY (a)(a int)`.
  cursor.take('CLUSTER BY ()', 'CLUSTER BY LINEAR ()', 'COPY GRANTS');
  const list = holdsQuery(cursor.peek()) ? undefined : cursor.takeBrackets();
  const entries = cursor.over(withoutTypeArguments(list?.tokens ?? [])).splitAtCommas();
  const columns = entries.filter(isColumn);
  const like = entries.flatMap((entry, at) =>
    entry.sees('LIKE')
      ? [{ table: entry.peek(1)?.parts ?? [], after: entries.slice(0, at).filter(isColumn).length }]
      : [],
  );
  const parents = cursor.take('INHERITS') ? cursor.expectBrackets().splitAtCommas() : [];
  like.unshift(...parents.map((parent) => ({ table: readTableName(parent), after: 0 })));
  if (like.length > 0) create.like = like;
  if (cursor.take('CLONE')) return [{ ...create, query: selectAll(readTableName(cursor)) }];

  const atQuery = (): boolean =>
    cursor.sees('SELECT') ||
    (cursor.sees('AS') && !cursor.follows('STORED', 'STORE', 'DEFINED')) ||
    holdsQuery(cursor.peek());
  const options = cursor.until(atQuery).tokens;
  cursor.take('AS');
  const body = cursor.until(...STORAGE);
  const copiesNoRows = (cursor.sees('WITH NO DATA') && !view) || cursor.sees('DEFINITION');
  const [first, second] = body.tokens;
  if (first) {
    // Teradata's `CREATE TABLE t AS orders WITH DATA` names a table in place of a query.
    const query = first.kind === 'name' && !second && !isHole(first) ? selectAll(first.parts) : readQuery(body);
    const renames = columns.length > 0 && (view || !cursor.rules.createAddsColumns);
    const names = renames ? columns.map((column) => identifierOf(column.peek())) : undefined;
    return [{ ...create, ...(copiesNoRows ? { shape: query } : { query }), columns: names }];
  }
  // Hive's `PARTITIONED BY (day date)` declares more columns, but `PARTITIONED BY (day)` only names them.
  const partitions = options.find((_, index) => options[index - 2]?.word === 'PARTITIONED')?.children ?? [];
  columns.push(
    ...cursor
      .over(partitions)
      .splitAtCommas()
      .filter((run) => run.tokens.length > 1),
  );
  if (columns.length > 0) create.declared = columns.map(readColumn);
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
  if (cursor.take('SET SCHEMA')) return [{ kind: 'rename', table, to: [...readTableName(cursor), ...table.slice(-1)] }];
  if (!cursor.sees('SWAP', 'SWITCH', 'EXCHANGE', 'APPEND'))
    return [{ kind: 'alter', table, changes: readChanges(cursor) }];
  return [{ kind: 'alter', table, changes: [] }, opaque(gaps.unsupported(`ALTER TABLE … ${cursor.word()}`))];
}

/** `ADD a int, DROP COLUMN b`, but also `ADD a int, b int`, `ADD (a int, b int)` and Db2's list without commas. */
function readChanges(list: Cursor): ColumnChange[] {
  const changes: ColumnChange[] = [];
  const verbs = ['ADD', 'DROP', 'RENAME', 'CHANGE', 'MODIFY', 'ALTER'];
  const cursor = list.over(withoutTypeArguments(list.rest().tokens));
  let verb = '';
  for (; !cursor.done; cursor.take(',')) {
    const hasVerb = cursor.sees(...verbs);
    if (hasVerb) verb = cursor.next().word;
    const isSaid = cursor.take('COLUMN', 'COLUMNS');
    cursor.take('IF NOT EXISTS', 'IF EXISTS');
    const entry = cursor.until(',', 'ADD', 'DROP COLUMN');
    const isOption = !hasVerb && (entry.word(1) === '=' || entry.sees('OWNER TO', 'SET', 'ENABLE', 'DISABLE'));
    if (isOption || (!isSaid && (entry.sees(NO_COLUMNS) || !isColumn(entry)))) verb = '';
    for (const run of verb ? (entry.takeBrackets()?.splitAtCommas() ?? [entry]) : [])
      if (run.peek()?.kind === 'name' && !run.sees(CONSTRAINTS)) changes.push(...readChange(verb, run));
  }
  return changes;
}

function readChange(verb: string, run: Cursor): ColumnChange[] {
  const name = identifierOf(run.peek());
  const { tokens } = run;
  if (verb === 'DROP') return [{ kind: 'drop', name }];
  if (verb === 'RENAME') return [{ kind: 'change', name, to: { name: identifierOf(tokens.at(-1)), type: '' } }];
  if (verb === 'CHANGE') run.next();
  const isFirst = tokens.at(-1)?.word === 'FIRST';
  const place = isFirst ? 'first' : tokens.at(-2)?.word === 'AFTER' ? identifierOf(tokens.at(-1)) : undefined;
  const to = readColumn(run.rest());
  if (verb === 'ADD') return [{ kind: 'add', name, to, place }];
  // `ALTER a TYPE text` and `ALTER COLUMN a text` give a type, but `ALTER a SET DEFAULT 1` does not.
  const type = to.type.replace(/^(set data )?type /i, '').replace(/^(set|drop|restart)\b.*/i, '');
  return [{ kind: 'change', name, to: { name: to.name, type }, place }];
}

function readColumn(run: Cursor): SqlDeclaredColumn {
  const name = identifierOf(run.peek());
  const isFilled =
    run.rules.transactSql && run.tokens.slice(1).some(({ word }) => /^(IDENTITY|AS|ROWVERSION)$/.test(word));
  return { name, type: readType(run), ...(isFilled && { isSkipped: true }) };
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
  if (cursor.take('TABLE', 'VIEW')) return readTables('drop', cursor);
  if (!Object.hasOwn(CODE_ROLES, cursor.word())) return [];
  const role = CODE_ROLES[cursor.next().word as keyof typeof CODE_ROLES];
  cursor.take('BODY');
  cursor.take('IF EXISTS');
  const name = readTableName(cursor);
  const list = cursor.takeBrackets();
  const types = list && readParameters(list).flatMap(({ type, isInput }) => (isInput ? [type] : []));
  return [{ kind: 'drop-code', role, name, types, table: cursor.take('ON') ? readTableName(cursor) : undefined }];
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
  if (run.done || run.sees(CONSTRAINTS, 'KEY ()', 'INDEX ()', 'PERIOD FOR', 'SUPPLEMENTAL LOG', 'EXCLUDE USING'))
    return false;
  // `KEY by_name (name)` is an index, but `key varchar(10)` is a column.
  const list = run.peek(/^(NON)?CLUSTERED$/.test(run.word(2)) ? 3 : 2);
  return !(run.sees('KEY', 'INDEX') && list?.word === '()' && list.children[0]?.kind === 'name');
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
