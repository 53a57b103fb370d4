/** Finds where a plain statement ends, in dialects with and without semicolons. */
import { words, type Cursor } from './cursor';

/** Where semicolons are optional, these words may start the next statement. */
const STARTERS = words(`SELECT INSERT UPDATE DELETE MERGE CREATE ALTER DROP TRUNCATE EXEC EXECUTE DECLARE SET COMMIT
  ROLLBACK GRANT REVOKE DBCC RAISERROR WAITFOR WITH DEALLOCATE`);
/** So may these in Transact-SQL. Elsewhere they are columns, or parts of a statement. */
const TRANSACT_SQL_STARTERS = words(
  'IF ELSE BEGIN END PRINT RETURN USE BULK WHILE OPEN CLOSE FETCH THROW BREAK CONTINUE GOTO RECONFIGURE',
);
/** No statement ends in one of these: `UNION ALL SELECT`, `FOR UPDATE`, `ON DELETE`. */
const CONTINUATIONS = words('UNION ALL EXCEPT INTERSECT MINUS DISTINCT AS FOR THEN DO KEY ON OR , =');
/** These mention other statements, as in `GRANT SELECT, INSERT ON t TO loader`. */
const MENTION_STATEMENTS = words('GRANT REVOKE DENY EXPLAIN SHOW');
const WRITES = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];

/** `GO` or `/` alone on its line, unless it is a column in a select list or a division. */
export function atBatchEnd(cursor: Cursor): boolean {
  if (!cursor.peek()?.startsLine || cursor.peek(1)?.startsLine === false) return false;
  if (cursor.sees('GO')) return !cursor.follows(',', 'SELECT');
  return cursor.sees('/') && (cursor.follows(';') || !cursor.peek(1));
}

/** Takes one statement that holds no other. With `stops`, it takes the head of one that does, as `IF a` of `IF a THEN`. */
export function takeStatement(cursor: Cursor, ...stops: string[]): Cursor {
  const start = cursor.position;
  const head = cursor.next().word;
  const seen = new Set([head]);
  for (let openCases = 0; !cursor.done && !cursor.sees(';') && !atBatchEnd(cursor); cursor.position++) {
    const word = cursor.word();
    if (openCases === 0 && stops.includes(word)) break;
    if (openCases === 0 && cursor.rules.optionalSemicolons && startsStatement(cursor, head, seen)) break;
    if (word === 'CASE') openCases++;
    else if (word === 'END' && openCases > 0) openCases--;
    // `INSERT INTO t (SELECT …)` has had its `SELECT`, but `WITH c AS (SELECT …)` has not.
    const isOwnQuery = cursor.peek()?.children[0]?.word === 'SELECT' && !cursor.follows('AS') && head !== 'WITH';
    seen.add(isOwnQuery ? 'SELECT' : word);
  }
  return cursor.since(start);
}

/** Transact-SQL's `retry:`. */
export function atLabel(cursor: Cursor): boolean {
  return cursor.peek()?.kind === 'name' && cursor.word(1) === ':';
}

/**
 * Whether the word at the cursor starts a new statement, though no semicolon came. The second `SELECT` of
 * `SELECT 1 SELECT 2` does, but that of `INSERT INTO t SELECT 2` does not. The current statement began with `head`,
 * and has had the words in `seen`.
 */
function startsStatement(cursor: Cursor, head: string, seen: Set<string>): boolean {
  const { transactSql = false } = cursor.rules;
  const hasSeen = (...words: string[]): boolean => words.some((word) => seen.has(word));
  if (transactSql && cursor.peek()?.startsLine && atLabel(cursor)) return true;
  if (!cursor.sees(STARTERS) && !(transactSql && cursor.sees(TRANSACT_SQL_STARTERS))) return false;
  // `SET NOCOUNT ON` and `ALTER TABLE t NOCHECK CONSTRAINT ALL` are complete, in spite of their last word.
  const isComplete = (head === 'SET' && cursor.follows('ON')) || (head === 'ALTER' && cursor.follows('ALL'));
  if (CONTINUATIONS.has(cursor.word(-1)) && !isComplete) return false;
  if (MENTION_STATEMENTS.has(head) && !hasSeen('TO', 'FROM')) return false;

  // A trigger's `IF UPDATE(total)` is a test.
  if (cursor.sees('UPDATE ()') && cursor.follows('IF', 'AND', 'NOT')) return false;

  const hasRows = hasSeen('SELECT', 'VALUES', 'EXEC', 'EXECUTE');
  const withAwaitsBody = head === 'WITH' && !hasRows && !hasSeen(...WRITES);
  const insertAwaitsRows = hasSeen('INSERT') && !hasSeen('MERGE') && !hasRows;
  switch (cursor.word()) {
    case 'SELECT': {
      const createAwaitsQuery = head === 'CREATE' && !hasRows && (!transactSql || hasSeen('VIEW'));
      const insertAllAwaitsQuery = head === 'INSERT' && hasSeen('ALL', 'FIRST') && !hasSeen('SELECT');
      return !withAwaitsBody && !insertAwaitsRows && !createAwaitsQuery && !insertAllAwaitsQuery;
    }
    case 'THROW':
      // It is not reserved. Only the `THROW 50001, …` after an `IF` may lack a semicolon before it.
      return head === 'IF' || /^(number|variable)$/.test(cursor.peek(1)?.kind ?? '');
    case 'FETCH':
      return !cursor.follows('ROW', 'ROWS');
    case 'EXEC':
    case 'EXECUTE':
      return !insertAwaitsRows;
    case 'WITH':
      return !insertAwaitsRows && [2, 3].some((at) => cursor.word(at) === 'AS' && cursor.word(at + 1) === '()');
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
