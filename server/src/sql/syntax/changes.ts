/** Reads `UPDATE`, `DELETE` and `MERGE`. Each cursor stands behind that word. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { readExpression, readExpressions, readItems } from './expression';
import { readFrom } from './from';
import { readClauses, skipTop, untilClause } from './query';
import { fragment } from './rewrite';
import { Cursor, isHole, namesIn, spanOf, splitAt, startsQuery, words, type Token } from './tokens';
import {
  Unreadable,
  type Assignment,
  type Change,
  type Clause,
  type Expression,
  type Relation,
  type Select,
  type Statement,
} from './tree';

const MODIFIERS = words('LOW_PRIORITY QUICK IGNORE');
const DELETE_SUFFIXES = words('CASCADE ALL');
const MERGE_PARTS = words('WHEN WHERE DELETE OUTPUT OPTION RETURNING');

export function readUpdate(outer: Cursor, rules: DialectRules): Statement[] {
  const { cursor, returning } = withoutReturning(outer, rules);
  const head = new Cursor(cursor.until(() => cursor.sees('SET')));
  cursor.expect('SET');
  const named = readFrom(
    head.until(() => head.sees('FROM')),
    rules,
  );
  const assignments = readAssignments(untilClause(cursor), rules);
  // Teradata puts its `FROM` before `SET`.
  const rest = readRest([...head.rest(), ...cursor.rest()], rules);
  return [
    {
      kind: 'change',
      action: 'update',
      targets: named.relations,
      relations: rest.relations,
      clauses: [...named.clauses, ...rest.clauses],
      assignments,
      returning,
    },
  ];
}

export function readDelete(outer: Cursor, rules: DialectRules): Statement[] {
  const { cursor, returning } = withoutReturning(outer, rules);
  if (cursor.sees('*', 'FROM')) cursor.next();
  cursor.take('FROM');
  const head = new Cursor(
    untilClause(cursor).map((token): Token => (token.kind === 'star' ? { ...token, kind: 'name' } : token)),
  );
  const listed = head.until(() => head.sees('USING') || (!head.peek(1) && DELETE_SUFFIXES.has(head.word())));
  const named = readFrom(listed, rules);
  const using = head.sees('USING') ? [{ ...head.next(), word: 'FROM' }, ...head.rest()] : [];
  const rest = readRest([...using, ...cursor.rest()], rules);
  // Without a second list, only the first table loses rows.
  const targets = rest.relations.length > 0 ? named.relations : named.relations.slice(0, 1);
  const relations = [...named.relations.slice(targets.length), ...rest.relations];
  return [
    {
      kind: 'change',
      action: 'delete',
      targets,
      relations,
      clauses: [...named.clauses, ...rest.clauses],
      assignments: [],
      returning,
    },
  ];
}

export function readMerge(cursor: Cursor, rules: DialectRules): Statement[] {
  skipTop(cursor);
  cursor.take('INTO');
  const targets = readFrom(
    cursor.until(() => cursor.sees('USING')),
    rules,
  ).relations;
  cursor.expect('USING');
  const merge: Change = {
    kind: 'change',
    action: 'merge',
    targets,
    assignments: [],
    ...readFrom(
      cursor.until(() => cursor.sees('WHEN')),
      rules,
    ),
  };
  const filter = (tokens: Token[]): Clause => ({
    kind: 'filter',
    value: readExpression(tokens, rules),
    aliases: 'none',
    span: spanOf(tokens),
  });
  while (cursor.take('WHEN')) {
    cursor.until(() => cursor.sees('AND') || cursor.sees('THEN'));
    if (cursor.take('AND')) merge.clauses.push(filter(cursor.until(() => cursor.sees('THEN'))));
    cursor.expect('THEN');
    if (cursor.take('UPDATE')) readMergeUpdate(cursor, merge, rules);
    else if (cursor.take('INSERT')) readMergeInsert(cursor, merge, rules);
    else cursor.take('DO', 'NOTHING');
    while (cursor.take('DELETE') || cursor.sees('WHERE'))
      if (cursor.take('WHERE')) merge.clauses.push(filter(cursor.until(MERGE_PARTS)));
  }
  if (!cursor.done && !/^(OUTPUT|OPTION|RETURNING|LOG|ELSE)$/.test(cursor.word())) throw new Unreadable();
  return [merge];
}

export function readAssignments(tokens: Token[], rules: DialectRules): Assignment[] {
  return splitAt(tokens).flatMap((run): Assignment[] => {
    const [target, operator, ...value] = run;
    const span = spanOf(value);
    if (target && isHole(target) && !operator)
      return [{ columns: [target.parts], values: [fragment(target)], span: spanOf(run) }];
    if (!target || !operator?.word.endsWith('=')) throw new Unreadable();
    if (target.kind === 'variable') return [];
    if (target.kind === 'group') {
      const row = value.at(-1)?.children ?? [];
      const values = startsQuery(row) ? [readExpression(value, rules)] : readExpressions(row, rules);
      return [{ columns: namesIn(target).map((name) => [name]), values, span }];
    }
    if (target.kind !== 'name') throw new Unreadable();
    const assigned = readExpression(value, rules);
    const compound: Expression = {
      kind: 'operation',
      operator: 'add',
      operands: [{ kind: 'name', parts: target.parts }, assigned],
    };
    return [
      {
        columns: [target.parts],
        values: [operator.word === '=' || operator.word === ':=' ? assigned : compound],
        span,
      },
    ];
  });
}

function readMergeUpdate(cursor: Cursor, merge: Change, rules: DialectRules): void {
  cursor.take('SET');
  if (cursor.take('*')) merge.copiesAll = true;
  else merge.assignments.push(...readAssignments(cursor.until(MERGE_PARTS), rules));
}

function readMergeInsert(cursor: Cursor, merge: Change, rules: DialectRules): void {
  if (cursor.take('DEFAULT', 'VALUES')) return;
  const list = cursor.takeKind('group');
  if (cursor.take('*') || cursor.take('ROW')) {
    merge.copiesAll = true;
    return;
  }
  if (!cursor.take('VALUES') && !(list && cursor.peek()?.kind === 'group')) throw new Unreadable();
  const row = splitAt(cursor.group().children);
  // The target has no row yet, so a bare name is the source's column.
  const values = row.map((run): Expression => ({ kind: 'inserted', value: readExpression(run, rules) }));
  if (!list) {
    (merge.unnamedRows ??= []).push(values);
    return;
  }
  const mismatch: Expression = { kind: 'unknown', gap: gaps.countMismatch(), holes: [], tables: [] };
  const names = namesIn(list);
  names.forEach((name, index) => {
    merge.assignments.push({
      columns: [[name]],
      values: [(names.length === values.length && values[index]) || mismatch],
      span: spanOf(row[index] ?? []),
    });
  });
}

function readRest(tokens: Token[], rules: DialectRules): { relations: Relation[]; clauses: Clause[] } {
  const rest: Select = { kind: 'select', items: [], relations: [], clauses: [] };
  readClauses(new Cursor(tokens), rest, rules);
  return rest;
}

/** Also takes away the modifiers, and Transact-SQL's `OUTPUT` clause. */
function withoutReturning(outer: Cursor, rules: DialectRules): { cursor: Cursor; returning: Change['returning'] } {
  outer.skipAll(MODIFIERS);
  skipTop(outer);
  const atOutput = (): boolean => outer.sees('OUTPUT') && /^(inserted|deleted)\./i.test(outer.peek(1)?.text ?? '');
  const tokens = outer.until(() => outer.sees('RETURNING') || atOutput());
  if (outer.take('OUTPUT')) {
    outer.until(() => outer.sees('FROM') || outer.sees('WHERE'));
    tokens.push(...outer.rest());
  }
  const returning = outer.take('RETURNING')
    ? readItems(
        outer.until(() => outer.sees('INTO')),
        rules,
      )
    : undefined;
  return { cursor: new Cursor(tokens), returning };
}
