/** Reads one statement, by its first word. */
import { gaps } from '../gaps';
import { holesIn } from '../holes';
import type { SqlWrite } from '../model';
import { readDelete, readMerge, readUpdate } from './changes';
import { isHole, orElse, unreadable, words, type Cursor, type Token } from './cursor';
import { readAlter, readCreate, readDrop, readRename, readTruncate } from './definitions';
import { readTableName } from './from';
import { readInsert, readMultiInsert } from './insert';
import { readBulkInsert, readCopy, readLoad, readUnload } from './loads';
import { readAssignment, readCallEscape, readProcedural, readSetVariables, takeBareCall } from './procedural';
import { readCtes, readQuery } from './query';
import { assignedIn, placed, tablesIn, wordsIn } from './recovery';
import { opaque, type Name, type Opaque, type Statement } from './tree';

/** Statements that move no data. */
const NO_LINEAGE = words(`GRANT REVOKE DENY COMMIT ROLLBACK SAVEPOINT SAVE RELEASE START BEGIN END ABORT VACUUM ANALYZE
  ANALYSE REINDEX CLUSTER COMMENT UNLOCK PRINT RAISERROR THROW NULL DBCC CHECKPOINT WAITFOR PRAGMA FLUSH OPTIMIZE
  REPAIR CHECK MSCK INVALIDATE COMPUTE COLLECT GENERATE GROOM RUNSTATS REORG RESET DISCARD DEALLOCATE CLOSE EXPLAIN
  REFRESH PURGE ADD BT ET NOTIFY LISTEN KILL ENABLE DISABLE RAISE SIGNAL RESIGNAL ASSERT MOVE GET RECONFIGURE`);
const REPORTS = words('SHOW DESCRIBE DESC HELP');
const QUERIES = words('SELECT VALUES TABLE');
const BEFORE_TARGET = words('INTO FROM TABLE VIEW OR REPLACE IGNORE OVERWRITE ONLY IF NOT EXISTS');
const WRITES: Record<string, SqlWrite['action']> = {
  INSERT: 'insert',
  REPLACE: 'insert',
  UPDATE: 'update',
  DELETE: 'delete',
  MERGE: 'merge',
  CREATE: 'create',
};

/** Each reader's cursor stands behind the first word. One statement, such as `DROP TABLE a, b`, may give several. */
const READERS: Record<string, (cursor: Cursor) => Statement[]> = {
  WITH: readWith,
  INSERT: readInsert,
  UPSERT: readInsert,
  REPLACE: (cursor) => (cursor.sees('VIEW') ? readCreate(cursor) : readInsert(cursor)),
  FROM: readMultiInsert,
  UPDATE: (cursor) => (cursor.sees('STATISTICS') ? [] : readUpdate(cursor)),
  DELETE: readDelete,
  MERGE: readMerge,
  CREATE: readCreate,
  ALTER: (cursor) => (cursor.take('SESSION SET') ? readSet(cursor) : readAlter(cursor)),
  DROP: readDrop,
  TRUNCATE: readTruncate,
  RENAME: readRename,
  COPY: readCopy,
  LOAD: readLoad,
  BULK: readBulkInsert,
  UNLOAD: readUnload,
  USE: readUse,
  DATABASE: readUse,
  SET: readSet,
  LOCK: readLocking,
  LOCKING: readLocking,
};

/** Reads the whole run. If that fails, only the statement's tables are known. */
export function readStatement(run: Cursor): Statement[] {
  return orElse(
    () => expectStatement(run),
    () => unreadableStatements(run.over(run.tokens)),
  );
}

function expectStatement(cursor: Cursor): Statement[] {
  const { tokens } = cursor;
  // A bracket that closes too early leaves nothing after it in its place, unless a hole has opened it.
  if (tokens.some(({ kind, word }) => kind === 'symbol' && word === ')') && !tokens.some(holdsHole)) unreadable();
  const procedural = readAssignment(cursor) ?? readCallEscape(cursor) ?? readProcedural(cursor);
  if (procedural) return procedural;
  if (cursor.sees(NO_LINEAGE)) return [];
  if (cursor.sees('()', QUERIES)) return [{ kind: 'query', query: readQuery(cursor) }];
  const first = cursor.next();
  const reader = READERS[first.word];
  if (reader) return reader(cursor);
  if (REPORTS.has(first.word))
    return [{ kind: 'query', query: opaque(gaps.unsupported(`The result of ${first.word}`)) }];
  if (isHole(first)) {
    const gap = gaps.hole(cursor.done ? 'The statement' : 'The start of the statement');
    const start: Opaque = { ...opaque(gap), mayReturnRows: true };
    const isRestWhole = cursor.sees(QUERIES) || cursor.word() in WRITES;
    return isRestWhole ? [start, ...readStatement(cursor.rest())] : [{ ...start, tables: tablesIn(tokens) }];
  }
  return [takeBareCall(first, cursor)];
}

function holdsHole({ text, children }: Token): boolean {
  return holesIn(text).length > 0 || children.some(holdsHole);
}

/** Finds the tables that the run reads, and each that it may write: a slip may have glued several statements together. */
export function unreadableStatements(cursor: Cursor): Statement[] {
  const { tokens } = cursor;
  const gap = tokens.some(isHole) ? gaps.hole('A part of the statement') : gaps.unreadableStatement();
  const statement = { ...opaque(placed(gap, cursor), tablesIn(tokens)), assigns: assignedIn(tokens) };
  const targets = tokens.flatMap((_, at) => {
    cursor.position = at;
    return cursor.follows('FOR', 'ON', 'KEY', 'DO', 'OR')
      ? []
      : orElse(
          () => readTarget(cursor),
          () => [],
        );
  });
  for (const { table, action } of targets)
    if (action === 'merge' || (action === 'update' && cursor.contains('WHERE'))) statement.tables.push(table);
  const isWrite = targets.length > 0 && (tokens[0]?.word === 'WITH' || Object.hasOwn(WRITES, tokens[0]?.word ?? ''));
  // The slip may hide the verb or the table, so any name that it is not seen to read may be what it writes.
  const read = new Set(statement.tables.map((table) => table.at(-1)?.text.toLowerCase()));
  const mayWrite = wordsIn(tokens).filter((word) => !read.has(word));
  const writes = targets.map((target) => ({ ...statement, target, mayWrite }));
  return isWrite ? writes : [{ ...statement, mayReturnRows: true, mayWrite, assigns: mayWrite }, ...writes];
}

/** The table of the write that starts at the cursor, if one does. */
function readTarget(cursor: Cursor): NonNullable<Opaque['target']>[] {
  const action = WRITES[cursor.next().word];
  if (!action || cursor.sees('()', 'SET', 'VALUES')) return [];
  const temporary = cursor.sees('TEMP', 'TEMPORARY', 'VOLATILE');
  if (action === 'create') cursor.until('TABLE', 'VIEW');
  cursor.skipAll(BEFORE_TARGET);
  return [{ table: readTableName(cursor), action, temporary }];
}

function readWith(cursor: Cursor): Statement[] {
  const ctes = readCtes(cursor);
  return cursor.sees('WITH') ? unreadable() : [{ kind: 'with', ctes, statements: readStatement(cursor.rest()) }];
}

/** `USE sales`, or Snowflake's `USE DATABASE sales`, `USE SCHEMA public` and `USE ROLE loader`. */
function readUse(cursor: Cursor): Statement[] {
  if (cursor.takeUnlessLast('ROLE', 'WAREHOUSE', 'SECONDARY')) return [];
  const isSchema = cursor.peek(1) !== undefined && cursor.next().word === 'SCHEMA';
  const name = readTableName(cursor);
  return [{ kind: 'use', level: isSchema || cursor.rules.noSchemas || name.length > 1 ? 'schema' : 'database', name }];
}

/** `SET @day = 1`, or `SET search_path TO sales, public`, of which the first schema counts. */
function readSet(cursor: Cursor): Statement[] {
  if (cursor.peek()?.kind === 'variable') return readSetVariables(cursor);
  if (cursor.peek()?.kind === 'symbol') unreadable();
  cursor.take('SESSION', 'LOCAL', 'CURRENT');
  if (!cursor.take('SEARCH_PATH', 'SCHEMA', 'CURRENT_SCHEMA')) {
    const { dollarVariables, inBlock, transactSql, quotedBodies } = cursor.rules;
    if (dollarVariables) return readSetVariables(cursor, '$');
    return inBlock && !transactSql && !quotedBodies ? readSetVariables(cursor) : [];
  }
  const path = takeSearchPath(cursor.rest());
  return [{ kind: 'use', level: 'schema', name: path.slice(0, 1), path }];
}

/** The schemas of `TO sales, public`. */
export function takeSearchPath(cursor: Cursor): Name {
  cursor.take('TO', '=');
  const namesIn = ({ kind, text, parts }: Token): Name =>
    kind === 'string' ? text.split(',').map((name) => ({ text: name.trim(), quoted: false })) : parts;
  const names: Name = [];
  do names.push(...(cursor.done ? [] : namesIn(cursor.next())));
  while (cursor.take(','));
  return names.filter(({ text }) => text !== '' && !/^"?\$user|^default$/i.test(text));
}

/** Teradata's `LOCKING ROW FOR ACCESS` stands before a statement. Other locks stand alone. */
function readLocking(cursor: Cursor): Statement[] {
  // The `UPDATE` of `LOCK t IN SHARE UPDATE EXCLUSIVE MODE` starts no statement.
  cursor.until(() => cursor.sees('SELECT', 'WITH', 'INSERT', 'UPDATE', 'DELETE', 'MERGE') && !cursor.follows('SHARE'));
  return cursor.done ? [] : readStatement(cursor.rest());
}
