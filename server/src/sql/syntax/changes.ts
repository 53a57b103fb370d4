/** Reads `UPDATE`, `DELETE` and `MERGE`. Each cursor stands behind that word. */
import { gaps } from '../gaps';
import {
  holdsQuery,
  isHole,
  takeColumnList,
  takeVariables,
  unreadable,
  words,
  type Cursor,
  type Token,
} from './cursor';
import { readExpression, readExpressions } from './expression';
import { readFrom, readTableName } from './from';
import { readSelectItems } from './items';
import { readClauses, readCondition, skipTop, untilClause } from './query';
import { unknownSql } from './recovery';
import { operation, type Assignment, type Change, type Expression, type Returning, type Statement } from './tree';

const MODIFIERS = words('LOW_PRIORITY QUICK IGNORE');
const AFTER_OUTPUT = words('INTO OUTPUT FROM WHERE OPTION SELECT VALUES DEFAULT EXEC EXECUTE');
const AFTER_MERGE_ACTION = words('WHEN WHERE DELETE OUTPUT OPTION RETURNING');

export function readUpdate(statement: Cursor): Statement[] {
  const { cursor, returning } = splitOffReturning(statement);
  const head = cursor.until('SET');
  cursor.expect('SET');
  const named = readFrom(head.until('FROM'));
  const assignments = readAssignments(untilClause(cursor));
  // What is left of the head is Teradata's `FROM`, which stands before `SET`.
  const rest = readClauses(cursor.over([...head.rest().tokens, ...cursor.rest().tokens]));
  const [targets, relations, clauses] = [named.relations, rest.relations, [...named.clauses, ...rest.clauses]];
  return [{ kind: 'change', action: 'update', targets, relations, clauses, assignments, returning }];
}

export function readDelete(statement: Cursor): Statement[] {
  const { cursor, returning } = splitOffReturning(statement);
  cursor.take('* FROM', 'FROM');
  // `DELETE o.* FROM orders o` is `DELETE o FROM orders o`.
  const starAsName = (token: Token): Token => (token.kind === 'star' ? { ...token, kind: 'name' } : token);
  const head = cursor.over(untilClause(cursor).tokens.map(starAsName));
  const named = readFrom(head.until(() => head.sees('USING') || (head.sees('CASCADE', 'ALL') && !head.peek(1))));
  const using = head.sees('USING') ? [{ ...head.next(), word: 'FROM' }, ...head.rest().tokens] : [];
  const rest = readClauses(cursor.over([...using, ...cursor.rest().tokens]));
  // `DELETE a, b FROM a JOIN b` deletes from both tables, but `DELETE FROM a JOIN b` only from the first.
  const targets = rest.relations.length > 0 ? named.relations : named.relations.slice(0, 1);
  const relations = [...named.relations.slice(targets.length), ...rest.relations];
  const clauses = [...named.clauses, ...rest.clauses];
  return [{ kind: 'change', action: 'delete', targets, relations, clauses, assignments: [], returning }];
}

export function readMerge(cursor: Cursor): Statement[] {
  skipTop(cursor);
  cursor.take('INTO');
  const targets = readFrom(cursor.until('USING')).relations;
  cursor.expect('USING');
  const merge: Change = {
    kind: 'change',
    action: 'merge',
    targets,
    assignments: [],
    ...readFrom(cursor.until('WHEN')),
  };
  while (cursor.take('WHEN')) {
    cursor.until('AND', 'THEN');
    if (cursor.take('AND')) merge.clauses.push(readCondition('filter', cursor.until('THEN')));
    cursor.expect('THEN');
    if (cursor.take('UPDATE SET *', 'UPDATE *')) merge.copiesAll = true;
    else if (cursor.take('UPDATE SET', 'UPDATE'))
      merge.assignments.push(...readAssignments(cursor.until(AFTER_MERGE_ACTION)));
    else if (!cursor.take('DO NOTHING', 'INSERT DEFAULT VALUES') && cursor.take('INSERT'))
      readMergeInsert(cursor, merge);
    // Oracle goes on with `WHERE a = 1 DELETE WHERE b = 2`.
    while (cursor.take('DELETE') || cursor.sees('WHERE'))
      if (cursor.take('WHERE')) merge.clauses.push(readCondition('filter', cursor.until(AFTER_MERGE_ACTION)));
  }
  merge.events = ['INSERT', 'UPDATE', 'DELETE'].filter((word) => cursor.contains(word));
  merge.returning = takeReturning(cursor);
  return cursor.done || cursor.sees('OPTION', 'LOG', 'ELSE') ? [merge] : unreadable();
}

/** What follows `SET`. */
export function readAssignments(list: Cursor): Assignment[] {
  return list.splitAtCommas().flatMap((run): Assignment[] => {
    const target = run.next();
    if (isHole(target) && run.done) return [{ columns: [target.parts], values: [unknownSql(target)], span: run.span }];
    const operator = run.next().word;
    const right = run.rest();
    const { span } = right;
    if (!operator.endsWith('=')) unreadable();
    if (target.kind === 'variable') {
      const [own] = right.word(1) === '=' ? readAssignments(right) : [];
      const sum = operator === '=' ? [] : [readExpression(run.over([target]))];
      const value = (): Expression => (sum[0] ? operation(...sum, readExpression(right)) : readExpression(right));
      return [{ ...(own ?? { columns: [], values: [value()], span }), variable: target.text.toLowerCase() }];
    }
    const columns = takeColumnList(run.over([target]))?.map((name) => [name]);
    if (columns) {
      const row = right.tokens.at(-1);
      const values = holdsQuery(row) ? [readExpression(right)] : readExpressions(run.over(row?.children ?? []));
      return [{ columns, values, span }];
    }
    if (target.kind !== 'name') unreadable();
    const value = readExpression(right);
    // `a += 1` reads `a` too.
    const isPlain = operator === '=' || operator === ':=';
    return [
      {
        columns: [target.parts],
        values: [isPlain ? value : operation({ kind: 'name', parts: target.parts }, value)],
        span,
      },
    ];
  });
}

/** Reads `RETURNING a, b INTO x, y`, or each `OUTPUT inserted.a INTO audit (a)`, if that stands at the cursor. */
export function takeReturning(cursor: Cursor): Returning[] | undefined {
  if (cursor.take('RETURNING')) {
    const items = readSelectItems(cursor.until('INTO', 'BULK COLLECT'));
    const hasInto = cursor.take('INTO STRICT', 'INTO', 'BULK COLLECT INTO');
    return [{ items, variables: hasInto ? takeVariables(cursor) : undefined }];
  }
  const outputs: Returning[] = [];
  while (cursor.take('OUTPUT')) {
    const items = readSelectItems(cursor.until(AFTER_OUTPUT));
    outputs.push(
      cursor.take('INTO') ? { items, table: readTableName(cursor), columns: takeColumnList(cursor) } : { items },
    );
  }
  return outputs.length > 0 ? outputs : undefined;
}

function readMergeInsert(cursor: Cursor, merge: Change): void {
  const names = takeColumnList(cursor);
  if (cursor.take('*', 'ROW')) {
    merge.copiesAll = true;
    return;
  }
  // Teradata may leave `VALUES` out after a column list.
  if (!cursor.take('VALUES') && !names) unreadable();
  const row = cursor.expectBrackets().splitAtCommas();
  const values = row.map((run): Expression => ({ kind: 'inserted', value: readExpression(run) }));
  if (!names) (merge.unnamedRows ??= []).push(values);
  const mismatch: Expression = { kind: 'unknown', gap: gaps.countMismatch(), holes: [], tables: [] };
  names?.forEach((name, index) => {
    const value = (names.length === values.length && values[index]) || mismatch;
    merge.assignments.push({ columns: [[name]], values: [value], span: row[index]?.span });
  });
}

/** The statement without its modifiers, its `RETURNING` clause and Transact-SQL's `OUTPUT inserted.a`. */
function splitOffReturning(statement: Cursor): { cursor: Cursor; returning?: Returning[] } {
  statement.skipAll(MODIFIERS);
  skipTop(statement);
  // Elsewhere than in Transact-SQL, `output` may be a column.
  const atOutput = (): boolean =>
    statement.sees('OUTPUT') &&
    (/^(inserted|deleted)\./i.test(statement.peek(1)?.text ?? '') ||
      (statement.rules.transactSql === true && !statement.follows('SET', ',', '=', 'WHERE', 'AND', 'OR')));
  const cursor = statement.until(() => statement.sees('RETURNING') || atOutput());
  const isOutput = statement.sees('OUTPUT');
  const returning = takeReturning(statement);
  if (isOutput) cursor.tokens.push(...statement.rest().tokens);
  return { cursor, returning };
}
