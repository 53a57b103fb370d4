/**
 * Reads a script, with the statements that hold others: blocks, branches and loops. One reader serves all dialects,
 * since their forms rarely collide. A block that is never closed ends with its batch.
 */
import { count } from '../../model/text';
import { gaps, LimitError, LIMITS } from '../gaps';
import { orElse, takeVariables, variableName, words, type Cursor, type Token } from './cursor';
import { CONSTANT, readExpression } from './expression';
import { readDeclaration, readRowSource } from './procedural';
import { atRoutine, readQuotedBody, readRoutine } from './routines';
import { atBatchEnd, atLabel, takeStatement } from './script';
import { readStatement, unreadableStatements } from './statement';
import { opaque, operation, type Expression, type Statement } from './tree';

type Branch = Extract<Statement, { kind: 'choice' }>['branches'][number];

/** After `BEGIN`, these start a transaction and not a block. */
const TRANSACTION_WORDS = words('TRAN TRANSACTION WORK ISOLATION READ DISTRIBUTED IMMEDIATE DEFERRED EXCLUSIVE');
const CLOSERS = words('END ELSE ELSIF ELSEIF WHEN EXCEPTION UNTIL');
const CONSTRUCTS = words('IF CASE LOOP WHILE REPEAT FOR');

let depth = 0;

export function readScript(cursor: Cursor): Statement[] {
  const statements: Statement[] = [];
  while (!cursor.done) {
    statements.push(...readStatements(cursor));
    // The end of a batch, or a word that closes nothing.
    if (cursor.sees('END')) takeEnd(cursor);
    else if (cursor.sees('WHEN', 'ELSIF', 'ELSEIF')) statements.push(readIf(cursor));
    else cursor.position++;
  }
  return statements;
}

/** Reads one statement, with all that it holds. */
export function readNested(cursor: Cursor): Statement[] {
  const start = cursor.position;
  try {
    if (++depth > LIMITS.depth) throw new LimitError(`nests more than ${count(LIMITS.depth, 'block')}`);
    return orElse(
      () => expectNested(cursor),
      () => {
        cursor.position = start;
        return unreadableStatements(takeStatement(cursor));
      },
    );
  } finally {
    depth--;
  }
}

/** Declarations, then `BEGIN … END`. A package may have only the declarations. */
export function readDeclaredBlock(cursor: Cursor): Extract<Statement, { kind: 'block' }> {
  return inBlock(cursor, () => {
    const declarations: Statement[] = [];
    while (!cursor.done && !cursor.sees('BEGIN', 'END') && !atBatchEnd(cursor)) {
      if (cursor.take(';', 'DECLARE')) continue;
      if (cursor.sees('PROCEDURE', 'FUNCTION')) declarations.push(...readNested(cursor));
      else declarations.push(...readDeclaration(takeStatement(cursor)));
    }
    cursor.take('BEGIN');
    const { body, handlers } = readBlock(cursor);
    return { kind: 'block', body: [...declarations, ...body], handlers };
  });
}

export function inBlock<T>(cursor: Cursor, read: () => T): T {
  const { rules } = cursor;
  if (!rules.inBlock) cursor.rules = { ...rules, inBlock: true };
  try {
    return read();
  } finally {
    cursor.rules = rules;
  }
}

/** Up to the end of the batch, or the word that closes what they stand in. */
export function readStatements(cursor: Cursor): Statement[] {
  const statements: Statement[] = [];
  for (;;) {
    while (cursor.take(';') || takeLabel(cursor));
    if (cursor.done || cursor.sees(CLOSERS) || atBatchEnd(cursor)) return statements;
    statements.push(...readNested(cursor));
  }
}

function expectNested(cursor: Cursor): Statement[] {
  const { declareOpensBlock, transactSql } = cursor.rules;
  while (takeLabel(cursor));
  if (atRoutine(cursor)) return readRoutine(cursor);
  if (cursor.sees('DO') && cursor.word(1) !== 'BEGIN' && cursor.rules.quotedBodies)
    return readQuotedBody(takeStatement(cursor)) ?? [opaque(gaps.otherLanguage([]))];
  if (cursor.sees('DECLARE') && cursor.word(2) === 'HANDLER') return [readHandler(cursor)];
  if (cursor.sees('DECLARE') && declareOpensBlock) return [readDeclaredBlock(cursor)];
  const isTransaction =
    TRANSACTION_WORDS.has(cursor.word(1)) || (!transactSql && (cursor.peek(1)?.word ?? ';') === ';');
  if (!isTransaction && cursor.take('BEGIN TRY', 'BEGIN NOT ATOMIC', 'BEGIN ATOMIC', 'BEGIN', 'DO BEGIN'))
    return [inBlock(cursor, () => readBlock(cursor))];
  if (!cursor.sees(CONSTRUCTS, 'FOREACH', 'FORALL')) return readStatement(takeStatement(cursor));
  return inBlock(cursor, () => [
    cursor.sees('IF') ? readIf(cursor) : cursor.sees('CASE') ? readCase(cursor) : readLoop(cursor),
  ]);
}

/** `<<outer>>` or `outer:`. In `outer:BEGIN`, the lexer saw a variable. */
function takeLabel(cursor: Cursor): boolean {
  const glued = cursor.peek(1);
  if (cursor.peek()?.kind === 'name' && glued && /^:(begin|loop|while|repeat)$/i.test(glued.text))
    cursor.tokens[++cursor.position] = { ...glued, kind: 'name', word: glued.text.slice(1).toUpperCase() };
  else if (cursor.sees('<<') && cursor.word(2) === '>>') cursor.position += 3;
  else if (atLabel(cursor)) cursor.position += 2;
  // All branches of PL/SQL's `$IF … $THEN … $END` are read.
  else if (cursor.rules.declareOpensBlock && /^\$(?:(?:els)?if|else|end)$/i.test(cursor.peek()?.text ?? '')) {
    if (/if$/i.test(cursor.next().text)) while (!cursor.done && cursor.next().text.toLowerCase() !== '$then');
  } else return false;
  return true;
}

/** The cursor stands behind `BEGIN`. */
function readBlock(cursor: Cursor): Extract<Statement, { kind: 'block' }> {
  const body = readStatements(cursor);
  const handlers: Statement[][] = [];
  cursor.take('EXCEPTION');
  while (cursor.take('WHEN')) {
    cursor.until('THEN');
    cursor.take('THEN');
    handlers.push(readStatements(cursor));
  }
  takeEnd(cursor);
  if (cursor.take('BEGIN CATCH', '; BEGIN CATCH')) handlers.push([readBlock(cursor)]);
  return { kind: 'block', body, handlers };
}

/** `END`, `END IF`, `END TRY` or `END LOOP outer`. */
function takeEnd(cursor: Cursor): void {
  if (!cursor.take('END')) return;
  if (cursor.rules.transactSql) return void cursor.take('TRY', 'CATCH');
  if (cursor.peek()?.startsLine === false) cursor.take(CONSTRUCTS, 'TRY', 'CATCH');
  const isLabel = cursor.peek()?.kind === 'name' && (cursor.peek(1)?.word ?? ';') === ';';
  if (isLabel && !cursor.sees(CLOSERS, 'COMMIT')) cursor.next();
}

/** MySQL's and Db2's `DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = 1`, which may run or not. */
function readHandler(cursor: Cursor): Statement {
  cursor.position += 4;
  do {
    cursor.take('NOT', 'SQLSTATE VALUE', 'SQLSTATE');
    cursor.next();
  } while (cursor.take(','));
  return { kind: 'choice', branches: [{ condition: CONSTANT, body: readNested(cursor) }] };
}

/** The condition behind the word at the cursor. */
function takeCondition(cursor: Cursor, ...stops: string[]): Omit<Branch, 'body'> {
  const run = cursor.over(takeStatement(cursor, ...stops).tokens.slice(1));
  return { span: run.span, condition: readExpression(run) };
}

function readIf(cursor: Cursor): Statement {
  const head = takeCondition(cursor, 'THEN', 'BEGIN');
  if (!cursor.take('THEN')) {
    // Transact-SQL has one statement in each branch, and no `END IF`. A long chain of `ELSE IF` must not nest.
    const branches: Branch[] = [{ ...head, body: cursor.done ? [] : readNested(cursor) }];
    while (cursor.take('ELSE', '; ELSE')) {
      const isLast = !cursor.sees('IF');
      branches.push({ ...(!isLast && takeCondition(cursor)), body: cursor.done ? [] : readNested(cursor) });
      if (isLast) break;
    }
    return { kind: 'choice', branches };
  }
  return readBranches(cursor, [{ ...head, body: readStatements(cursor) }]);
}

function readCase(cursor: Cursor): Statement {
  cursor.next();
  const subject = cursor.until('WHEN');
  return readBranches(cursor, [], subject.done ? undefined : readExpression(subject));
}

function readBranches(cursor: Cursor, branches: Branch[], subject?: Expression): Statement {
  while (cursor.sees('ELSIF', 'ELSEIF', 'WHEN')) {
    cursor.next();
    const run = cursor.until('THEN');
    const { span } = run;
    const tests = run.splitAtCommas().map(readExpression);
    const operands = subject ? [subject, ...tests] : tests;
    const condition: Expression = { kind: 'operation', operator: operands.length === 2 ? '=' : undefined, operands };
    cursor.take('THEN');
    branches.push({ condition: operands.length === 1 ? operands[0] : condition, span, body: readStatements(cursor) });
  }
  if (cursor.take('ELSE')) branches.push({ body: readStatements(cursor) });
  takeEnd(cursor);
  return { kind: 'choice', branches };
}

function readLoop(cursor: Cursor): Statement {
  const leaveUnless = (branch: Omit<Branch, 'body'>): Statement => ({
    kind: 'choice',
    branches: [{ ...branch, body: [{ kind: 'jump' }] }],
  });
  const word = cursor.word();
  if (word === 'FORALL') {
    const head = cursor.until('INSERT', 'UPDATE', 'DELETE', 'MERGE', 'EXECUTE');
    const variable = variableName(head.tokens[1] ?? head.next());
    return { kind: 'loop', head: [{ kind: 'declare', variable }], body: readNested(cursor) };
  }
  let head: Statement[] = [];
  if (word === 'WHILE') head = [leaveUnless(takeCondition(cursor, 'LOOP', 'DO', 'BEGIN'))];
  else if (word === 'FOR' || word === 'FOREACH') head = readForHead(cursor.until('LOOP', 'DO'));
  if (!cursor.take('LOOP', 'DO', 'REPEAT')) return { kind: 'loop', head, body: cursor.done ? [] : readNested(cursor) };
  const body = readStatements(cursor);
  if (cursor.sees('UNTIL')) body.push(leaveUnless(takeCondition(cursor, 'END')));
  takeEnd(cursor);
  return { kind: 'loop', head, body };
}

/** `FOR r IN query`, `FOR i IN 1 .. n`, `FOREACH x IN ARRAY list`, or Db2's `FOR r AS c CURSOR FOR query`. */
function readForHead(run: Cursor): Statement[] {
  run.next();
  const into = takeVariables(run);
  run.until('IN', 'AS');
  const isStandard = run.next().word === 'AS';
  if (isStandard && run.word(1) === 'CURSOR' && run.until('FOR')) run.next();
  run.take('REVERSE');
  const isRange = !run.sees('SELECT', 'WITH', 'EXECUTE') && run.tokens.slice(run.position).some(isInRange);
  if (!isRange && !run.sees('ARRAY')) {
    const query = readRowSource(run.rest());
    const fetch: Statement = { kind: 'fetch', query, into, drives: true };
    return isStandard ? [fetch, { ...fetch, into: [] }] : [fetch];
  }
  const value = run.take('ARRAY') ? readExpression(run.rest()) : readBounds(run.rest());
  return into.flatMap((variable): Statement[] => [
    { kind: 'declare', variable },
    { kind: 'evaluate', variable, value },
    ...(isRange
      ? [{ kind: 'choice' as const, branches: [{ condition: value, body: [{ kind: 'jump' as const }] }] }]
      : []),
  ]);
}

function isInRange({ word }: Token): boolean {
  return word === '..' || word === 'TO';
}

function readBounds(run: Cursor): Expression {
  const bounds: Expression[] = [];
  do bounds.push(readExpression(run.until('..', 'TO', 'BY')));
  while (run.take('..', 'TO', 'BY'));
  return operation(...bounds);
}
