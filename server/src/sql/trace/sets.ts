/** `UNION`, `INTERSECT` and `EXCEPT`, which match their branches by position. */
import { gaps } from '../gaps';
import type { SqlIdentifier, SqlValue } from '../model';
import type { Query } from '../syntax/tree';
import { traceQuery } from './queries';
import { byPosition, expandStars, findColumn, namedColumn, starOver, tablesOf, wholeRow } from './rows';
import type { Field, Rows } from './rows';
import { inheritInfluences, addInfluence, innerScope, type Scope } from './scope';
import { keyOf, unite, unknownValue, withGap } from './values';

export function traceSet({ branches }: Extract<Query, { kind: 'set' }>, outer: Scope): Rows {
  const scope = innerScope(outer);
  let fields: Field[] | undefined;
  let merged: Field[] = [];
  let into: Rows['into'];
  for (const { query, operator, byName, isDistinct } of branches) {
    const rows = traceQuery(query, outer);
    inheritInfluences(scope, rows);
    into ??= rows.into;
    // `INTERSECT` and `EXCEPT` compare whole rows, so every column of both sides filters.
    if (fields && operator !== 'union') addInfluence(scope, 'filter', unite([wholeRow(fields), wholeRow(rows.fields)]));
    if (byName) outer.session.countSteps(((fields?.length ?? 0) + rows.fields.length) ** 2 / 16);
    if (!fields) fields = rows.fields;
    else if (operator !== 'except')
      fields = byName ? uniteByName(fields, rows.fields) : uniteByPosition(fields, rows.fields);
    // `UNION` drops equal rows, as `DISTINCT` does.
    if (operator === 'union' && isDistinct) merged = fields;
    for (const field of fields) if (field.kind === 'column') outer.session.countSteps(field.value.uses.length / 4);
  }
  const columns = expandStars(merged) ?? merged.filter((field) => field.kind === 'column');
  addInfluence(scope, 'group', unite(columns.map(({ value }) => value)));
  return { fields: fields ?? [], influences: scope.influences, into };
}

/** The columns of both sides, where those of the same name become one. */
export function uniteByName(left: Field[], right: Field[]): Field[] {
  const both = (name: SqlIdentifier): SqlValue =>
    unite([left, right].flatMap((fields) => findColumn(fields, name) ?? []));
  const added = right.filter((field) => field.kind === 'column' && field.name && !namedColumn(left, field.name));
  const columns = [...left, ...added].flatMap((field) =>
    field.kind === 'column' ? [{ ...field, value: field.name ? both(field.name) : field.value }] : [],
  );
  const stars = [...left, ...right].filter((field) => field.kind === 'star');
  return stars.length > 0 ? [...columns, starOver(stars, { value: both, allNames: () => undefined })] : columns;
}

export function uniteByPosition(left: Field[], right: Field[]): Field[] {
  const isAligned = left.length === right.length && left.every((field, index) => field.kind === right[index]?.kind);
  if (isAligned) return left.map((field, index) => uniteFields(field, right[index] as Field));
  const columns = expandStars(left);
  if (!columns) return left.map((field) => uniteFields(field, starOver(right)));
  const names = columns.map((column) => column.name);
  const others = byPosition(right, names);
  return columns.map((column, index) => uniteFields(column, others[index] as Field));
}

function uniteFields(left: Field, right: Field): Field {
  if (left.kind === 'column') {
    const other = right.kind === 'column' ? right.value : assumeSameName(right, left.name);
    return { ...left, value: unite([left.value, other]) };
  }
  if (right.kind === 'column') return left;
  // In `SELECT * FROM a UNION SELECT * FROM b`, this is the column of `b` that stands under a column of `a`.
  const counterpart = (name: SqlIdentifier): SqlValue => {
    const isSameTable = left.tables.length === 1 && right.tables.length === 1 && left.tables[0] === right.tables[0];
    if (isSameTable || right.value === left.value) return right.value(name);
    const [own = [], others = []] = [left.allNames(), right.allNames()];
    const other = own.length === others.length && others[own.findIndex((column) => keyOf(column) === keyOf(name))];
    return other ? right.value(other) : assumeSameName(right, name);
  };
  const value = (name: SqlIdentifier): SqlValue => unite([left.value(name), counterpart(name)]);
  return starOver([left], { tables: tablesOf([left, right]), span: left.span, value });
}

function assumeSameName(star: Field, name: SqlIdentifier | undefined): SqlValue {
  const value = name && findColumn([star], name);
  return value ? withGap(value, gaps.starByName()) : unknownValue(gaps.starOrder());
}
