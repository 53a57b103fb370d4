/** Cuts a text into statements, and takes away the control flow around them. */
import type { DialectRules } from '../dialects';
import { Cursor, words, type Token } from './tokens';

const STARTERS =
  words(`SELECT INSERT UPDATE DELETE MERGE CREATE ALTER DROP TRUNCATE EXEC EXECUTE DECLARE SET USE IF ELSE WHILE
  BEGIN END PRINT COMMIT ROLLBACK RETURN GRANT REVOKE DBCC RAISERROR WAITFOR BULK WITH DEALLOCATE`);
/** Reserved in Transact-SQL, but columns or parts of statements elsewhere. */
const TRANSACT_STARTERS = words('IF ELSE BEGIN END PRINT RETURN USE BULK WHILE');
const CONTINUATIONS = words('UNION ALL EXCEPT INTERSECT MINUS DISTINCT AS FOR THEN DO KEY ON OR , =');
const NAMES_STATEMENTS = words('GRANT REVOKE DENY EXPLAIN SHOW');
const WRITES = words('INSERT UPDATE DELETE MERGE');
const ROUTINES = words('PROCEDURE PROC FUNCTION TRIGGER PACKAGE MACRO');
const DEFINERS = words('CREATE ALTER REPLACE');
const OTHER_OBJECTS = words('TABLE VIEW INDEX INTO');
const BLOCK_WORDS = words('BEGIN ELSE TRY CATCH ATOMIC EXCEPTION');

export function splitScript(tokens: Token[], rules: DialectRules): Token[][] {
  const cursor = new Cursor(tokens);
  const statements: Token[][] = [];
  while (!cursor.done) {
    if (cursor.take(';')) continue;
    if (atBatchEnd(cursor)) cursor.next();
    else if (!skipControlFlow(cursor, rules)) statements.push(nextStatement(cursor, rules));
  }
  return statements;
}

export function definesRoutine(tokens: Token[]): boolean {
  if (!DEFINERS.has(tokens[0]?.word ?? '')) return false;
  const object = tokens.slice(1, 10).find(({ word }) => ROUTINES.has(word) || OTHER_OBJECTS.has(word));
  return ROUTINES.has(object?.word ?? '');
}

/** `GO` or `/`, alone on its line. */
function atBatchEnd(cursor: Cursor): boolean {
  if (!(cursor.sees('GO') || cursor.sees('/')) || !cursor.peek()?.startsLine || cursor.peek(1)?.startsLine === false)
    return false;
  return cursor.sees('GO')
    ? cursor.word(-1) !== ',' && cursor.word(-1) !== 'SELECT'
    : cursor.word(-1) === ';' || !cursor.peek(1);
}

function skipControlFlow(cursor: Cursor, rules: DialectRules): boolean {
  if (cursor.sees('BEGIN') && /^(TRAN|TRANSACTION|WORK|ISOLATION|READ|DISTRIBUTED|IMMEDIATE)$/.test(cursor.word(1)))
    return false;
  if (cursor.takeAny(BLOCK_WORDS) || cursor.take('NOT', 'ATOMIC') || cursor.take('DO', 'BEGIN')) return true;
  if (cursor.take('END')) {
    if (!rules.transact)
      cursor.until(() => cursor.sees(';') || (rules.optionalSemicolons === true && cursor.peek()?.startsLine === true));
    return true;
  }
  return false;
}

function nextStatement(cursor: Cursor, rules: DialectRules): Token[] {
  const start = cursor.position;
  const head = cursor.next().word;
  const seen = new Set([head]);
  const takenSoFar = (): Token[] => cursor.tokens.slice(start, cursor.position);
  if (opensBlock(cursor.tokens, start, rules)) {
    while (!cursor.done && !atBatchEnd(cursor)) cursor.next();
    return takenSoFar();
  }
  const isCondition = /^(IF|ELSIF|ELSEIF|WHEN)$/.test(head);
  const splitsAnywhere = rules.optionalSemicolons && !definesRoutine(cursor.tokens.slice(start, start + 10));
  for (let openCases = 0; !cursor.done && !cursor.sees(';') && !atBatchEnd(cursor); cursor.position++) {
    const word = cursor.word();
    if (openCases === 0 && isCondition && word === 'THEN') {
      cursor.next();
      return takenSoFar().slice(0, -1);
    }
    if (openCases === 0 && splitsAnywhere && startsStatement(cursor, head, seen, rules)) break;
    if (word === 'CASE') openCases++;
    else if (word === 'END' && openCases > 0) openCases--;
    seen.add(
      cursor.peek()?.children[0]?.word === 'SELECT' && cursor.word(-1) !== 'AS' && head !== 'WITH' ? 'SELECT' : word,
    );
  }
  return takenSoFar();
}

/** A routine's definition or a block with variables: its inner `;` end no statement that we could read. */
function opensBlock(tokens: Token[], start: number, rules: DialectRules): boolean {
  const head = tokens[start]?.word ?? '';
  if (head === 'DECLARE') return rules.declareOpensBlock === true;
  if (head === 'FOR' || head === 'LOOP' || (head === 'WHILE' && !rules.optionalSemicolons)) return true;
  if (!definesRoutine(tokens.slice(start, start + 10))) return false;
  if (rules.transact) return true;
  const hasQuotedBody = tokens
    .slice(start, start + 50)
    .some((token, index, head) => token.kind === 'string' && head[index - 1]?.word === 'AS');
  if (rules.declareOpensBlock && !hasQuotedBody) return true;
  for (let at = start; at < tokens.length && tokens[at]?.word !== ';' && tokens[at]?.word !== 'GO'; at++)
    if (tokens[at]?.word === 'BEGIN') return true;
  return false;
}

/** Whether the word at the cursor opens a new statement, given the words `seen` in the one that began with `head`. */
function startsStatement(cursor: Cursor, head: string, seen: Set<string>, rules: DialectRules): boolean {
  const [word, before] = [cursor.word(), cursor.word(-1)];
  if (!STARTERS.has(word) || (TRANSACT_STARTERS.has(word) && !rules.transact)) return false;
  // `SET NOCOUNT ON` and `ALTER … CONSTRAINT ALL` are complete.
  const isComplete = (head === 'SET' && before === 'ON') || (head === 'ALTER' && before === 'ALL');
  if (CONTINUATIONS.has(before) && !isComplete) return false;
  if (NAMES_STATEMENTS.has(head) && !seen.has('TO') && !seen.has('FROM')) return false;

  const hasSource = seen.has('SELECT') || seen.has('VALUES') || seen.has('EXEC') || seen.has('EXECUTE');
  const awaitsBody = head === 'WITH' && !hasSource && ![...WRITES].some((write) => seen.has(write));
  const awaitsSource = seen.has('INSERT') && !seen.has('MERGE') && !hasSource;
  switch (word) {
    case 'SELECT': {
      const createAwaitsQuery = head === 'CREATE' && !hasSource && (!rules.transact || seen.has('VIEW'));
      const insertAllAwaitsQuery = head === 'INSERT' && (seen.has('ALL') || seen.has('FIRST')) && !seen.has('SELECT');
      return !awaitsBody && !awaitsSource && !createAwaitsQuery && !insertAllAwaitsQuery;
    }
    case 'EXEC':
    case 'EXECUTE':
      return !awaitsSource;
    case 'WITH':
      return !awaitsSource && cursor.word(2) === 'AS' && cursor.peek(3)?.kind === 'group';
    case 'SET': {
      const updateAwaitsSet = before === 'UPDATE' || (seen.has('UPDATE') && !seen.has('SET'));
      return !updateAwaitsSet && !awaitsSource && head !== 'ALTER' && (rules.transact === true || head !== 'CREATE');
    }
    case 'IF':
      // `DROP TABLE IF EXISTS t` has no brackets.
      return ![1, 2].some((offset) => cursor.word(offset) === 'EXISTS' && cursor.peek(offset + 1)?.kind !== 'group');
    case 'ALTER':
    case 'DROP':
      return head !== 'ALTER' || ['TABLE', 'VIEW', 'INDEX'].includes(cursor.word(1));
    default: {
      const isClause = before === 'BULK' || cursor.word(1) === 'JOIN' || cursor.word(1) === 'WHERE' || head === 'FROM';
      return !(WRITES.has(word) && (awaitsBody || isClause));
    }
  }
}
