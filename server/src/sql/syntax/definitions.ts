/** Reads the statements that define tables and views. Each cursor stands behind the first word. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { readTableName } from './from';
import { readQuery } from './query';
import { Cursor, identifierOf, isHole, phrases, splitAt, startsQuery, words, type Token } from './tokens';
import { selectAll, type Create, type Name, type Statement } from './tree';

const MODIFIERS =
  words(`OR REPLACE ALTER GLOBAL LOCAL PRIVATE TEMP TEMPORARY VOLATILE UNLOGGED TRANSIENT EXTERNAL FOREIGN SET
  MULTISET COLUMN ROW MATERIALIZED RECURSIVE SECURE FORCE NOFORCE NO EDITIONABLE NONEDITIONABLE DYNAMIC VIRTUAL TRANSACTIONAL
  READABLE WRITABLE CACHED MEMORY`);
const TEMPORARY = words('TEMP TEMPORARY VOLATILE');
const OBJECTS = words('TABLE VIEW');
const CONSTRAINTS = words('CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK LIKE FULLTEXT SPATIAL');
const AFTER_TYPE =
  words(`NOT NULL DEFAULT PRIMARY UNIQUE REFERENCES CHECK CONSTRAINT IDENTITY AUTO_INCREMENT AUTOINCREMENT
  GENERATED COLLATE COMMENT ENCODE AS FORMAT OPTIONS DISTKEY SORTKEY`);
/** What follows a query, and says how its rows are stored. */
const STORAGE =
  phrases(`WITH DATA, WITH NO, DISTRIBUTED BY, DISTRIBUTED RANDOMLY, DISTRIBUTED REPLICATED, DISTRIBUTE ON,
  ORGANIZE ON, PRIMARY INDEX, UNIQUE PRIMARY, NO PRIMARY, ON COMMIT, DEFINITION ONLY`);
/** What an `ALTER TABLE` does to a table's upkeep, not to its columns or rows. */
const UPKEEP = words('DISABLE ENABLE NOCHECK CHECK OWNER REBUILD LOGGING NOLOGGING');

export function readCreate(cursor: Cursor, rules: DialectRules): Statement[] {
  const start = cursor.position;
  cursor.skipAll(MODIFIERS);
  if (/^(ALGORITHM|DEFINER|SQL)$/.test(cursor.word())) cursor.until(OBJECTS);
  const temporary = cursor.tokens.slice(start, cursor.position).some((token) => TEMPORARY.has(token.word));
  const object = cursor.takeAny(OBJECTS);
  if (!object) return [];
  cursor.take('IF', 'NOT', 'EXISTS');
  const create: Create = { kind: 'create', table: readTableName(cursor, rules), view: object === 'VIEW', temporary };
  // Teradata lists its options before the columns.
  if (cursor.sees(',')) cursor.until(() => cursor.peek()?.kind === 'group' || cursor.sees('AS'));
  const list = startsQuery(cursor.peek()?.children ?? []) ? undefined : cursor.takeKind('group');
  const definitions = splitAt(withoutTypeArguments(list?.children ?? [])).filter(isColumn);
  if (cursor.take('CLONE')) return [{ ...create, query: selectAll(readTableName(cursor, rules)) }];

  const options = cursor.until(
    () =>
      cursor.sees('SELECT') ||
      (cursor.sees('AS') && !/^(STORED|DEFINED)$/.test(cursor.word(-1))) ||
      startsQuery(cursor.peek()?.children ?? []),
  );
  cursor.take('AS');
  const body = cursor.until(() => STORAGE.some((phrase) => cursor.sees(...phrase)));
  const isEmpty = (cursor.sees('WITH', 'NO', 'DATA') && !create.view) || cursor.sees('DEFINITION');
  if (body.length > 0 && !isEmpty) {
    const query =
      body.length === 1 && body[0]?.kind === 'name' && !isHole(body[0])
        ? selectAll(body[0].parts)
        : readQuery(body, rules);
    const renames = definitions.length > 0 && (create.view || !rules.createAddsColumns);
    return [{ ...create, query, columns: renames ? definitions.map(([name]) => identifierOf(name)) : undefined }];
  }
  const partitions = options.findIndex((token) => token.word === 'PARTITIONED');
  if (partitions >= 0)
    definitions.push(...splitAt(options[partitions + 2]?.children ?? []).filter((run) => run.length > 1));
  if (definitions.length > 0)
    create.declared = definitions.map(([name, ...rest]) => ({ name: identifierOf(name), type: typeOf(rest) }));
  const location = options[options.findIndex((token) => token.word === 'LOCATION') + 1];
  const loads: Statement[] =
    location?.kind === 'string' && cursor.tokens.some((token) => token.word === 'EXTERNAL')
      ? [{ kind: 'load', table: create.table, path: location.text }]
      : [];
  return [create, ...loads];
}

export function readAlter(cursor: Cursor, rules: DialectRules): Statement[] {
  if (cursor.sees('VIEW') && cursor.tokens.some((token) => token.word === 'AS')) return readCreate(cursor, rules);
  cursor.skipAll(MODIFIERS);
  if (!cursor.takeAny(OBJECTS)) return [];
  cursor.take('IF', 'EXISTS');
  cursor.take('ONLY');
  const table = readTableName(cursor, rules);
  if (cursor.take('RENAME', 'TO') || cursor.take('RENAME', 'AS') || (!cursor.peek(2) && cursor.take('RENAME')))
    return [renamed(table, readTableName(cursor, rules), rules)];
  if (UPKEEP.has(cursor.word())) return [];
  const alter: Statement = { kind: 'define', action: 'alter', table };
  const movesRows = /^(SWAP|SWITCH|EXCHANGE|APPEND)$/.test(cursor.word());
  return movesRows
    ? [alter, { kind: 'opaque', gap: gaps.unsupported(`ALTER TABLE … ${cursor.word()}`), tables: [] }]
    : [alter];
}

export function readRename(cursor: Cursor, rules: DialectRules): Statement[] {
  if (/^(COLUMN|INDEX|USER)$/.test(cursor.word())) return [];
  cursor.takeAny(OBJECTS);
  return splitAt(cursor.rest()).map((run) => {
    const pair = new Cursor(run);
    const table = readTableName(pair, rules);
    if (!pair.take('AS')) pair.expect('TO');
    return renamed(table, readTableName(pair, rules), rules);
  });
}

export function readDrop(cursor: Cursor, rules: DialectRules): Statement[] {
  cursor.skipAll(MODIFIERS);
  if (!cursor.takeAny(OBJECTS)) return [];
  cursor.take('IF', 'EXISTS');
  return eachTable('drop', cursor, rules);
}

export function readTruncate(cursor: Cursor, rules: DialectRules): Statement[] {
  cursor.take('TABLE');
  cursor.take('IF', 'EXISTS');
  return eachTable('truncate', cursor, rules);
}

function eachTable(action: 'drop' | 'truncate', cursor: Cursor, rules: DialectRules): Statement[] {
  const statements: Statement[] = [];
  do {
    cursor.take('ONLY');
    statements.push({ kind: 'define', action, table: readTableName(cursor, rules) });
  } while (cursor.take(','));
  return statements;
}

/** A bare new name stays in the old schema, except where a database is the schema. */
function renamed(table: Name, to: Name, rules: DialectRules): Statement {
  return { kind: 'rename', table, to: to.length === 1 && !rules.noSchemas ? [...table.slice(0, -1), ...to] : to };
}

/** The commas of `map<string, int>` separate no columns. */
function withoutTypeArguments(tokens: Token[]): Token[] {
  let depth = 0;
  return tokens.filter(({ word }) => {
    const closes = word === '>>' ? 2 : word === '>' ? 1 : 0;
    depth = Math.max(0, depth + (word === '<' ? 1 : -closes));
    return depth === 0 && closes === 0;
  });
}

function isColumn([first, second, third]: Token[]): boolean {
  if (!first || CONSTRAINTS.has(first.word)) return false;
  if (first.word !== 'KEY' && first.word !== 'INDEX') return true;
  // `KEY name (a)` is an index, `key varchar(10)` a column.
  return second?.kind !== 'group' && !(third?.kind === 'group' && third.children[0]?.kind === 'name');
}

function typeOf(tokens: Token[]): string {
  const cursor = new Cursor(tokens);
  const type = cursor.until(() => AFTER_TYPE.has(cursor.word()) || cursor.sees('CHARACTER', 'SET'));
  const written = type.map((token) => {
    if (token.kind === 'list') return '[]';
    if (token.kind !== 'group') return token.kind === 'name' ? ` ${token.parts.at(-1)?.text}` : token.word;
    // The strings of an ENUM are literals, and stay out.
    return token.children.some((child) => child.kind === 'string')
      ? ''
      : `(${token.children
          .map((child) => child.text)
          .join(' ')
          .replaceAll(' , ', ',')})`;
  });
  return written.join('').trim();
}
