/** Reads one statement, by its first word. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import type { SqlWrite } from '../model';
import { readAlter, readCreate, readDrop, readRename, readTruncate } from './definitions';
import { readExpression } from './expression';
import { tablesIn } from './fallback';
import { readTableName } from './from';
import { readInsert, readMultiInsert } from './insert';
import { readBulkInsert, readCopy, readLoad, readUnload } from './loads';
import { readDelete, readMerge, readUpdate } from './changes';
import { readCtes, readQuery } from './query';
import { definesRoutine } from './script';
import { Cursor, isHole, splitAt, words, type Token } from './tokens';
import { orElse, Unreadable, type Name, type Statement } from './tree';

type Reader = (cursor: Cursor, rules: DialectRules) => Statement[];

const NO_LINEAGE =
  words(`GRANT REVOKE DENY COMMIT ROLLBACK SAVEPOINT SAVE RELEASE START BEGIN END ABORT VACUUM ANALYZE ANALYSE
  REINDEX CLUSTER COMMENT UNLOCK PRINT RAISERROR THROW RETURN NULL DBCC CHECKPOINT WAITFOR PRAGMA FLUSH OPTIMIZE REPAIR
  CHECK MSCK INVALIDATE COMPUTE COLLECT GENERATE GROOM RUNSTATS REORG RESET DISCARD DEALLOCATE OPEN CLOSE EXPLAIN REFRESH
  PURGE ADD BT ET NOTIFY LISTEN KILL ENABLE DISABLE RAISE BREAK CONTINUE`);
const REPORTS = words('SHOW DESCRIBE DESC HELP');
const QUERIES = words('SELECT VALUES TABLE');
const LOCKED = words('SELECT WITH INSERT UPDATE DELETE MERGE');
const SCHEMA_SETTINGS = words('SEARCH_PATH SCHEMA CURRENT_SCHEMA');
const SETTING_SCOPES = words('SESSION LOCAL CURRENT');
const ACTIONS: Record<string, SqlWrite['action']> = {
  INSERT: 'insert',
  REPLACE: 'insert',
  UPDATE: 'update',
  DELETE: 'delete',
  MERGE: 'merge',
  CREATE: 'create',
};
const BEFORE_TARGET = words('INTO FROM TABLE VIEW OR REPLACE IGNORE OVERWRITE ONLY IF NOT EXISTS');

const readers: Record<string, Reader> = {
  WITH: readWith,
  INSERT: readInsert,
  UPSERT: readInsert,
  REPLACE: (cursor, rules) => (cursor.sees('VIEW') ? readCreate(cursor, rules) : readInsert(cursor, rules)),
  FROM: readMultiInsert,
  UPDATE: (cursor, rules) => (cursor.sees('STATISTICS') ? [] : readUpdate(cursor, rules)),
  DELETE: readDelete,
  MERGE: readMerge,
  CREATE: readCreate,
  ALTER: (cursor, rules) => (cursor.take('SESSION', 'SET') ? readSet(cursor, rules) : readAlter(cursor, rules)),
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
  IF: readCondition,
  ELSIF: readCondition,
  ELSEIF: readCondition,
  WHILE: (cursor, rules) => (rules.optionalSemicolons ? readCondition(cursor, rules) : procedure()),
  WHEN: () => [],
  CALL: readCall,
  EXEC: readCall,
  EXECUTE: readCall,
  PERFORM: readCall,
  DO: () => procedure(),
  FOR: () => procedure(),
  LOOP: () => procedure(),
  FETCH: () => procedure(),
  PREPARE: () => procedure(),
};

export function readStatement(tokens: Token[], rules: DialectRules): Statement[] {
  return orElse(
    () => [...readKnownStatement(new Cursor(tokens), rules), ...outputInto(tokens)],
    () => [tablesOnly(tokens, rules)],
  );
}

function readKnownStatement(cursor: Cursor, rules: DialectRules): Statement[] {
  const { tokens } = cursor;
  const first = cursor.next();
  if (definesRoutine(tokens) || NO_LINEAGE.has(first.word)) return [];
  const call = first.children.findIndex((token) => token.word === 'CALL');
  if (call >= 0) return readCall(new Cursor(first.children.slice(call + 1)));
  if (first.kind === 'group' || QUERIES.has(first.word)) return [{ kind: 'query', query: readQuery(tokens, rules) }];
  if (Object.hasOwn(readers, first.word)) return readers[first.word]?.(cursor, rules) ?? [];
  if (REPORTS.has(first.word))
    return [
      { kind: 'query', query: { kind: 'opaque', gap: gaps.unsupported(`The result of ${first.word}`), tables: [] } },
    ];
  if (isHole(first)) {
    const gap: Statement = {
      kind: 'opaque',
      gap: gaps.hole(cursor.done ? 'The statement' : 'The start of the statement'),
      tables: [],
      returnsRows: true,
    };
    const isWhole = QUERIES.has(cursor.word()) || Object.hasOwn(ACTIONS, cursor.word());
    return isWhole ? [gap, ...readStatement(cursor.rest(), rules)] : [{ ...gap, tables: tablesIn(tokens) }];
  }
  // A block calls a procedure by its bare name.
  if (
    first.kind === 'name' &&
    (tokens.length === 2 ? cursor.peek()?.kind === 'group' : cursor.done && first.parts.length > 1)
  )
    return procedure(first.parts);
  throw new Unreadable();
}

/** Transact-SQL's `OUTPUT inserted.a INTO audit` writes a second table. */
function outputInto(tokens: Token[]): Statement[] {
  const output = tokens.findIndex((token) => token.word === 'OUTPUT');
  const writesMore =
    output > 1 &&
    Object.hasOwn(ACTIONS, tokens[0]?.word ?? '') &&
    tokens.findLastIndex((token) => token.word === 'INTO') > output;
  return writesMore && !definesRoutine(tokens)
    ? [{ kind: 'opaque', gap: gaps.unsupported('OUTPUT … INTO'), tables: [] }]
    : [];
}

function tablesOnly(tokens: Token[], rules: DialectRules): Statement {
  const cursor = new Cursor(tokens);
  if (cursor.sees('WITH')) cursor.until(() => Object.hasOwn(ACTIONS, cursor.word()));
  const action = Object.hasOwn(ACTIONS, cursor.word()) ? ACTIONS[cursor.next().word] : undefined;
  if (action === 'create') cursor.until(() => cursor.sees('TABLE') || cursor.sees('VIEW'));
  cursor.skipAll(BEFORE_TARGET);
  const table =
    action &&
    orElse<Name | undefined>(
      () => readTableName(cursor, rules),
      () => undefined,
    );
  const gap = tokens.some(isHole) ? gaps.hole('A part of the statement') : gaps.tablesOnly();
  const tables = tablesIn(tokens);
  if (!action || !table) return { kind: 'opaque', gap, tables, returnsRows: !action };
  const readsTarget = action === 'merge' || (action === 'update' && tokens.some((token) => token.word === 'WHERE'));
  return { kind: 'opaque', gap, tables: readsTarget ? [...tables, table] : tables, target: { table, action } };
}

function readWith(cursor: Cursor, rules: DialectRules): Statement[] {
  const ctes = readCtes(cursor, rules);
  if (cursor.sees('WITH')) throw new Unreadable();
  return [{ kind: 'with', ctes, statements: readStatement(cursor.rest(), rules) }];
}

function readUse(cursor: Cursor, rules: DialectRules): Statement[] {
  if (cursor.peek(1) && /^(ROLE|WAREHOUSE|SECONDARY)$/.test(cursor.word())) return [];
  const isSchema = cursor.peek(1) !== undefined && cursor.next().word === 'SCHEMA';
  const name = readTableName(cursor, rules);
  return [{ kind: 'use', level: isSchema || rules.noSchemas || name.length > 1 ? 'schema' : 'database', name }];
}

function readSet(cursor: Cursor, rules: DialectRules): Statement[] {
  if (cursor.peek()?.kind === 'variable') return splitAt(cursor.rest()).flatMap((run) => readVariable(run, rules));
  cursor.takeAny(SETTING_SCOPES);
  if (!cursor.takeAny(SCHEMA_SETTINGS)) return rules.dollarVariables ? readVariable(cursor.rest(), rules, '$') : [];
  if (!cursor.take('TO')) cursor.take('=');
  const names = cursor
    .rest()
    .flatMap((token) =>
      token.kind === 'string'
        ? token.text.split(',').map((text) => ({ text: text.trim(), quoted: false }))
        : token.parts,
    );
  const schema = names.find(({ text }) => !/^"?\$user/.test(text));
  return [{ kind: 'use', level: 'schema', name: schema && schema.text.toUpperCase() !== 'DEFAULT' ? [schema] : [] }];
}

function readDeclare(cursor: Cursor, rules: DialectRules): Statement[] {
  if (cursor.sees('GLOBAL', 'TEMPORARY')) return readCreate(cursor, rules);
  const variable = cursor.peek();
  if (variable?.kind !== 'variable') return procedure();
  const table = cursor.tokens.findIndex((token) => token.word === 'TABLE');
  if (table < 0) return splitAt(cursor.rest()).flatMap((run) => readVariable(run, rules));
  return readCreate(new Cursor([cursor.tokens[table] as Token, variable, ...cursor.tokens.slice(table + 1)]), rules);
}

function readVariable(tokens: Token[], rules: DialectRules, prefix = ''): Statement[] {
  const equals = tokens.findIndex((token) => token.word.endsWith('='));
  if (equals < 0) return [];
  return [
    {
      kind: 'evaluate',
      variable: tokens[0] && prefix + tokens[0].text.toLowerCase(),
      value: readExpression(tokens.slice(equals + 1), rules),
    },
  ];
}

function readCondition(cursor: Cursor, rules: DialectRules): Statement[] {
  return [{ kind: 'evaluate', value: readExpression(cursor.rest(), rules) }];
}

/** Teradata's `LOCKING ROW FOR ACCESS` stands before a statement; other locks stand alone. */
function readLocking(cursor: Cursor, rules: DialectRules): Statement[] {
  cursor.until(() => LOCKED.has(cursor.word()) && cursor.word(-1) !== 'SHARE');
  return cursor.done ? [] : readStatement(cursor.rest(), rules);
}

function readCall(cursor: Cursor): Statement[] {
  if (cursor.word(1) === '=') cursor.position += 2;
  return procedure(cursor.sees('IMMEDIATE') ? undefined : cursor.takeKind('name')?.parts);
}

function procedure(name?: Name): Statement[] {
  return [{ kind: 'opaque', gap: gaps.procedure(name), tables: [], returnsRows: true }];
}
