/**
 * Cuts a script into statements. Control flow is dropped: `IF a THEN b; ELSE c; END IF` gives `IF a`, `b` and `c`,
 * since either branch may run.
 */
import { words, type Cursor, type Token } from './cursor';

/** Where semicolons are optional, these words may start the next statement. */
const STARTERS = words(`SELECT INSERT UPDATE DELETE MERGE CREATE ALTER DROP TRUNCATE EXEC EXECUTE DECLARE SET COMMIT
  ROLLBACK GRANT REVOKE DBCC RAISERROR WAITFOR WITH DEALLOCATE`);
/** So may these in Transact-SQL. Elsewhere they are columns, or parts of a statement. */
const TRANSACT_SQL_STARTERS = words('IF ELSE BEGIN END PRINT RETURN USE BULK WHILE');
/** No statement ends in one of these: `UNION ALL SELECT`, `FOR UPDATE`, `ON DELETE`. */
const CONTINUATIONS = words('UNION ALL EXCEPT INTERSECT MINUS DISTINCT AS FOR THEN DO KEY ON OR , =');
/** These mention other statements, as in `GRANT SELECT, INSERT ON t TO loader`. */
const MENTION_STATEMENTS = words('GRANT REVOKE DENY EXPLAIN SHOW');
const WRITES = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];
const ROUTINES = words('PROCEDURE PROC FUNCTION TRIGGER PACKAGE MACRO');
const OTHER_OBJECTS = words('TABLE VIEW INDEX INTO');
const BLOCK_WORDS = words('BEGIN ELSE TRY CATCH ATOMIC EXCEPTION');
/** After `BEGIN`, these start a transaction and not a block. */
const TRANSACTION_WORDS = words('TRAN TRANSACTION WORK ISOLATION READ DISTRIBUTED IMMEDIATE');

export function splitScript(cursor: Cursor): Cursor[] {
  const statements: Cursor[] = [];
  while (!cursor.done) {
    if (cursor.sees(';') || atBatchEnd(cursor)) cursor.next();
    else if (!skipControlFlow(cursor)) statements.push(takeStatement(cursor));
  }
  return statements;
}

/** True for `CREATE OR REPLACE PROCEDURE p …`, but not for `CREATE TABLE procedure …`. */
export function definesRoutine(tokens: Token[]): boolean {
  if (!/^(CREATE|ALTER|REPLACE)$/.test(tokens[0]?.word ?? '')) return false;
  const object = tokens.slice(1, 10).find(({ word }) => ROUTINES.has(word) || OTHER_OBJECTS.has(word));
  return ROUTINES.has(object?.word ?? '');
}

/** `GO` or `/` alone on its line, unless it is a column in a select list or a division. */
function atBatchEnd(cursor: Cursor): boolean {
  if (!cursor.peek()?.startsLine || cursor.peek(1)?.startsLine === false) return false;
  if (cursor.sees('GO')) return !cursor.follows(',', 'SELECT');
  return cursor.sees('/') && (cursor.follows(';') || !cursor.peek(1));
}

function skipControlFlow(cursor: Cursor): boolean {
  const { transactSql, optionalSemicolons = false } = cursor.rules;
  if (cursor.sees('BEGIN') && TRANSACTION_WORDS.has(cursor.word(1))) return false;
  if (cursor.take(BLOCK_WORDS, 'NOT ATOMIC', 'DO BEGIN')) return true;
  if (!cursor.take('END')) return false;
  // The rest of `END IF` or `END my_block`.
  if (!transactSql) cursor.until(() => cursor.sees(';') || (optionalSemicolons && cursor.peek()?.startsLine === true));
  return true;
}

function takeStatement(cursor: Cursor): Cursor {
  const start = cursor.position;
  const taken = (): Cursor => cursor.over(cursor.tokens.slice(start, cursor.position));
  const isRoutine = definesRoutine(cursor.tokens.slice(start, start + 10));
  const isBlock = isRoutine ? hasUnquotedBody(cursor) : opensBlock(cursor);
  const isCondition = cursor.sees('IF', 'ELSIF', 'ELSEIF', 'WHEN');
  const head = cursor.next().word;
  if (isBlock) {
    // The semicolons inside end no statement that could be read alone, so it runs to the end of the batch.
    while (!cursor.done && !atBatchEnd(cursor)) cursor.next();
    return taken();
  }
  const mayEndAnywhere = cursor.rules.optionalSemicolons && !isRoutine;
  const seen = new Set([head]);
  for (let openCases = 0; !cursor.done && !cursor.sees(';') && !atBatchEnd(cursor); cursor.position++) {
    const word = cursor.word();
    if (openCases === 0 && isCondition && word === 'THEN') {
      const condition = taken();
      cursor.next();
      return condition;
    }
    if (openCases === 0 && mayEndAnywhere && startsStatement(cursor, head, seen)) break;
    if (word === 'CASE') openCases++;
    else if (word === 'END' && openCases > 0) openCases--;
    // `INSERT INTO t (SELECT …)` has had its `SELECT`, but `WITH c AS (SELECT …)` has not.
    const isOwnQuery = cursor.peek()?.children[0]?.word === 'SELECT' && !cursor.follows('AS') && head !== 'WITH';
    seen.add(isOwnQuery ? 'SELECT' : word);
  }
  return taken();
}

/** A loop, or a block whose variables would be mistaken for columns. */
function opensBlock(cursor: Cursor): boolean {
  if (cursor.sees('DECLARE')) return cursor.rules.declareOpensBlock === true;
  return cursor.sees('FOR', 'LOOP') || (cursor.sees('WHILE') && !cursor.rules.optionalSemicolons);
}

/** Whether the routine at the cursor has a body such as `AS BEGIN …; END`, rather than `AS $$ … $$`. */
function hasUnquotedBody(cursor: Cursor): boolean {
  if (cursor.rules.transactSql) return true;
  const head = cursor.tokens.slice(cursor.position, cursor.position + 50);
  const isQuoted = head.some((token, index) => token.kind === 'string' && head[index - 1]?.word === 'AS');
  if (cursor.rules.declareOpensBlock && !isQuoted) return true;
  let offset = 0;
  while (cursor.peek(offset) && !/^(;|GO|BEGIN)$/.test(cursor.word(offset))) offset++;
  return cursor.word(offset) === 'BEGIN';
}

/**
 * Whether the word at the cursor starts a new statement, though no semicolon came. The second `SELECT` of
 * `SELECT 1 SELECT 2` does, but that of `INSERT INTO t SELECT 2` does not. The current statement began with `head`,
 * and has had the words in `seen`.
 */
function startsStatement(cursor: Cursor, head: string, seen: Set<string>): boolean {
  const { transactSql = false } = cursor.rules;
  const hasSeen = (...words: string[]): boolean => words.some((word) => seen.has(word));
  if (!cursor.sees(STARTERS) && !(transactSql && cursor.sees(TRANSACT_SQL_STARTERS))) return false;
  // `SET NOCOUNT ON` and `ALTER TABLE t NOCHECK CONSTRAINT ALL` are complete, in spite of their last word.
  const isComplete = (head === 'SET' && cursor.follows('ON')) || (head === 'ALTER' && cursor.follows('ALL'));
  if (CONTINUATIONS.has(cursor.word(-1)) && !isComplete) return false;
  if (MENTION_STATEMENTS.has(head) && !hasSeen('TO', 'FROM')) return false;

  const hasRows = hasSeen('SELECT', 'VALUES', 'EXEC', 'EXECUTE');
  const withAwaitsBody = head === 'WITH' && !hasRows && !hasSeen(...WRITES);
  const insertAwaitsRows = hasSeen('INSERT') && !hasSeen('MERGE') && !hasRows;
  switch (cursor.word()) {
    case 'SELECT': {
      const createAwaitsQuery = head === 'CREATE' && !hasRows && (!transactSql || hasSeen('VIEW'));
      const insertAllAwaitsQuery = head === 'INSERT' && hasSeen('ALL', 'FIRST') && !hasSeen('SELECT');
      return !withAwaitsBody && !insertAwaitsRows && !createAwaitsQuery && !insertAllAwaitsQuery;
    }
    case 'EXEC':
    case 'EXECUTE':
      return !insertAwaitsRows;
    case 'WITH':
      return !insertAwaitsRows && cursor.word(2) === 'AS' && cursor.word(3) === '()';
    case 'SET': {
      const updateAwaitsSet = cursor.follows('UPDATE') || (hasSeen('UPDATE') && !hasSeen('SET'));
      return !updateAwaitsSet && !insertAwaitsRows && head !== 'ALTER' && (transactSql || head !== 'CREATE');
    }
    case 'IF':
      // `IF EXISTS (SELECT …)` starts a statement, but the `IF` of `DROP TABLE IF EXISTS t` does not.
      return ![1, 2].some((offset) => cursor.word(offset) === 'EXISTS' && cursor.word(offset + 1) !== '()');
    case 'ALTER':
    case 'DROP':
      // `ALTER TABLE t DROP COLUMN a` is one statement.
      return head !== 'ALTER' || /^(TABLE|VIEW|INDEX)$/.test(cursor.word(1));
    default: {
      // `BULK INSERT`, `MERGE JOIN`, a merge's `DELETE WHERE`, and Hive's `FROM s INSERT`.
      const isClause = cursor.follows('BULK') || /^(JOIN|WHERE)$/.test(cursor.word(1)) || head === 'FROM';
      return !(cursor.sees(...WRITES) && (withAwaitsBody || isClause));
    }
  }
}
