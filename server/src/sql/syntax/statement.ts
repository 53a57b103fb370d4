/** Reads one statement, by its first word. */
import { gaps } from '../gaps';
import type { SqlWrite } from '../model';
import { readDelete, readMerge, readUpdate } from './changes';
import { isHole, orElse, unreadable, words, type Cursor, type Token } from './cursor';
import { readAlter, readCreate, readDrop, readRename, readTruncate } from './definitions';
import { readExpression } from './expression';
import { readTableName } from './from';
import { readInsert, readMultiInsert } from './insert';
import { readBulkInsert, readCopy, readLoad, readUnload } from './loads';
import { readCtes, readQuery } from './query';
import { tablesIn } from './recovery';
import { definesRoutine } from './script';
import { opaque, type Name, type Opaque, type Statement } from './tree';

/** Statements that move no data. `WHEN` is what is left of an exception handler's `WHEN OTHERS THEN`. */
const NO_LINEAGE = words(`GRANT REVOKE DENY COMMIT ROLLBACK SAVEPOINT SAVE RELEASE START BEGIN END ABORT VACUUM ANALYZE
  ANALYSE REINDEX CLUSTER COMMENT UNLOCK PRINT RAISERROR THROW RETURN NULL DBCC CHECKPOINT WAITFOR PRAGMA FLUSH OPTIMIZE
  REPAIR CHECK MSCK INVALIDATE COMPUTE COLLECT GENERATE GROOM RUNSTATS REORG RESET DISCARD DEALLOCATE OPEN CLOSE EXPLAIN
  REFRESH PURGE ADD BT ET NOTIFY LISTEN KILL ENABLE DISABLE RAISE BREAK CONTINUE WHEN`);
const PROCEDURAL = words('DO FOR LOOP FETCH PREPARE');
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
  DECLARE: readDeclare,
  LOCK: readLocking,
  LOCKING: readLocking,
  IF: readIf,
  ELSIF: readIf,
  ELSEIF: readIf,
  WHILE: (cursor) => (cursor.rules.optionalSemicolons ? readIf(cursor) : procedure()),
  CALL: readProcedureCall,
  EXEC: readProcedureCall,
  EXECUTE: readProcedureCall,
  PERFORM: readProcedureCall,
};

/** Reads the whole run. If that fails, only the statement's tables are known. */
export function readStatement(run: Cursor): Statement[] {
  return orElse(
    () => [...expectStatement(run), ...outputInto(run.tokens)],
    () => [unreadableStatement(run.over(run.tokens))],
  );
}

function expectStatement(cursor: Cursor): Statement[] {
  const { tokens } = cursor;
  if (definesRoutine(tokens) || cursor.sees(NO_LINEAGE)) return [];
  // JDBC's `{call p(?)}` and `{? = call f(?)}`.
  const escape = cursor.over(cursor.peek()?.children ?? []);
  escape.until('CALL');
  if (escape.take('CALL')) return readProcedureCall(escape);
  if (cursor.sees('()', QUERIES)) return [{ kind: 'query', query: readQuery(cursor) }];
  const first = cursor.next();
  const reader = READERS[first.word];
  if (reader) return reader(cursor);
  if (PROCEDURAL.has(first.word)) return procedure();
  if (REPORTS.has(first.word))
    return [{ kind: 'query', query: opaque(gaps.unsupported(`The result of ${first.word}`)) }];
  if (isHole(first)) {
    const gap = gaps.hole(cursor.done ? 'The statement' : 'The start of the statement');
    const start: Opaque = { ...opaque(gap), mayReturnRows: true };
    const isRestWhole = cursor.sees(QUERIES) || cursor.word() in WRITES;
    return isRestWhole ? [start, ...readStatement(cursor.rest())] : [{ ...start, tables: tablesIn(tokens) }];
  }
  // Inside a block, `refresh(1)` and `sales.refresh` are calls.
  const isCall = cursor.done ? first.parts.length > 1 : cursor.take('()') && cursor.done;
  return first.kind === 'name' && isCall ? procedure(first.parts) : unreadable();
}

/** Transact-SQL's `OUTPUT inserted.a INTO audit` writes a second table, which is a gap. */
function outputInto(tokens: Token[]): Statement[] {
  const output = tokens.findIndex(({ word }) => word === 'OUTPUT');
  const hasInto = output > 1 && tokens.findLastIndex(({ word }) => word === 'INTO') > output;
  const isWrite = (tokens[0]?.word ?? '') in WRITES && !definesRoutine(tokens);
  return hasInto && isWrite ? [opaque(gaps.unsupported('OUTPUT … INTO'))] : [];
}

/** Finds the tables that the statement reads, and the one that it writes. */
function unreadableStatement(cursor: Cursor): Statement {
  const { tokens } = cursor;
  const gap = tokens.some(isHole) ? gaps.hole('A part of the statement') : gaps.unreadableStatement();
  const statement = opaque(gap, tablesIn(tokens));
  if (cursor.sees('WITH')) cursor.until(...Object.keys(WRITES));
  const action = WRITES[cursor.word()];
  if (!action) return { ...statement, mayReturnRows: true };
  cursor.next();
  if (action === 'create') cursor.until('TABLE', 'VIEW');
  cursor.skipAll(BEFORE_TARGET);
  const withTarget = (): Statement => {
    const table = readTableName(cursor);
    if (action === 'merge' || (action === 'update' && cursor.contains('WHERE'))) statement.tables.push(table);
    return { ...statement, target: { table, action } };
  };
  return orElse(withTarget, () => statement);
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
  if (cursor.peek()?.kind === 'variable') return cursor.splitAtCommas().flatMap((run) => readVariable(run));
  cursor.take('SESSION', 'LOCAL', 'CURRENT');
  if (!cursor.take('SEARCH_PATH', 'SCHEMA', 'CURRENT_SCHEMA'))
    return cursor.rules.dollarVariables ? readVariable(cursor.rest(), '$') : [];
  cursor.take('TO', '=');
  const namesIn = ({ kind, text, parts }: Token): Name =>
    kind === 'string' ? text.split(',').map((name) => ({ text: name.trim(), quoted: false })) : parts;
  const names = cursor.rest().tokens.flatMap(namesIn);
  const schema = names.find(({ text }) => !/^"?\$user/.test(text));
  return [{ kind: 'use', level: 'schema', name: schema && schema.text.toUpperCase() !== 'DEFAULT' ? [schema] : [] }];
}

function readDeclare(cursor: Cursor): Statement[] {
  if (cursor.sees('GLOBAL TEMPORARY')) return readCreate(cursor);
  const variable = cursor.peek();
  if (variable?.kind !== 'variable') return procedure();
  if (!cursor.contains('TABLE')) return cursor.splitAtCommas().flatMap((run) => readVariable(run));
  // `DECLARE @rows TABLE (a int)` is read as `CREATE TABLE @rows (a int)`.
  cursor.until('TABLE');
  return readCreate(cursor.over([cursor.next(), variable, ...cursor.rest().tokens]));
}

/** `@day = 1` or `@day int = 1`. The prefix is what the name gets where it is used. */
function readVariable(run: Cursor, prefix = ''): Statement[] {
  const variable = prefix + (run.peek()?.text.toLowerCase() ?? '');
  run.position = run.tokens.findIndex(({ word }) => word.endsWith('=')) + 1;
  return run.position > 0 ? [{ kind: 'evaluate', variable, value: readExpression(run.rest()) }] : [];
}

/** Only the condition is left here: `splitScript` has made statements of the branches. */
function readIf(cursor: Cursor): Statement[] {
  return [{ kind: 'evaluate', value: readExpression(cursor.rest()) }];
}

/** Teradata's `LOCKING ROW FOR ACCESS` stands before a statement. Other locks stand alone. */
function readLocking(cursor: Cursor): Statement[] {
  // The `UPDATE` of `LOCK t IN SHARE UPDATE EXCLUSIVE MODE` starts no statement.
  cursor.until(() => cursor.sees('SELECT', 'WITH', 'INSERT', 'UPDATE', 'DELETE', 'MERGE') && !cursor.follows('SHARE'));
  return cursor.done ? [] : readStatement(cursor.rest());
}

/** What follows `CALL` or `EXEC`: `refresh(1)`, `@status = refresh 1` or `IMMEDIATE '…'`. */
function readProcedureCall(cursor: Cursor): Statement[] {
  if (cursor.word(1) === '=') cursor.position += 2;
  return procedure(cursor.sees('IMMEDIATE') ? undefined : cursor.takeKind('name')?.parts);
}

/** A call, or without a name a block of procedural code. Neither is followed. */
function procedure(name?: Name): Statement[] {
  return [{ ...opaque(gaps.procedure(name)), mayReturnRows: true }];
}
