/** `UNION`, `INTERSECT` and `EXCEPT`, which match their branches by position. */
import { gaps } from '../gaps';
import type { SqlIdentifier, SqlValue } from '../model';
import type { Query } from '../syntax/tree';

import { traceQuery } from './queries';
import {
  byPosition,
  expand,
  findColumn,
  namedColumn,
  starOver,
  tablesOf,
  wholeRow,
  type Field,
  type Rows,
} from './rows';
import { absorb, addInfluence, newScope, type Scope } from './scope';
import { keyOf, unite, unknownValue, withGap } from './values';

export function traceSet({ branches }: Extract<Query, { kind: 'set' }>, outer: Scope): Rows {
  const scope = newScope(outer.session, outer);
  let fields: Field[] | undefined;
  let into: Rows['into'];
  for (const { query, operator, byName } of branches) {
    const rows = traceQuery(query, outer);
    absorb(scope, rows);
    into ??= rows.into;
    if (fields && operator !== 'union') addInfluence(scope, 'filter', unite([wholeRow(fields), wholeRow(rows.fields)]));
    if (byName) outer.session.spend(((fields?.length ?? 0) + rows.fields.length) ** 2 / 16);
    if (!fields) fields = rows.fields;
    else if (operator !== 'except')
      fields = byName ? uniteByName(fields, rows.fields) : uniteByPosition(fields, rows.fields);
    outer.session.spend(
      fields.reduce((sum, field) => sum + (field.kind === 'column' ? field.value.uses.length : 0), 0) / 4,
    );
  }
  return { fields: fields ?? [], influences: scope.influences, into };
}

export function uniteByName(left: Field[], right: Field[]): Field[] {
  const both = (name: SqlIdentifier): SqlValue =>
    unite([left, right].flatMap((fields) => findColumn(fields, name, false) ?? []));
  const all = [
    ...left,
    ...right.filter((field) => field.kind === 'column' && field.name && !namedColumn(left, field.name)),
  ];
  const columns = all.flatMap((field) =>
    field.kind === 'column' ? [{ ...field, value: field.name ? both(field.name) : field.value }] : [],
  );
  const stars = [...left, ...right].filter((field) => field.kind === 'star');
  return stars.length > 0 ? [...columns, starOver(stars, { value: both, names: () => undefined })] : columns;
}

function uniteByPosition(left: Field[], right: Field[]): Field[] {
  const isAligned = left.length === right.length && left.every((field, index) => field.kind === right[index]?.kind);
  if (isAligned) return left.map((field, index) => uniteFields(field, right[index] as Field));
  const columns = expand(left);
  if (!columns) return left.map((field) => uniteFields(field, starOver(right)));
  const others = byPosition(
    right,
    columns.map((column) => column.name),
  );
  return columns.map((column, index) => uniteFields(column, others[index] as Field));
}

function uniteFields(left: Field, right: Field): Field {
  if (left.kind === 'column') {
    const other = right.kind === 'column' ? right.value : sameName(right, left.name);
    return { ...left, value: unite([left.value, other]) };
  }
  if (right.kind === 'column') return left;
  const counterpart = (name: SqlIdentifier): SqlValue => {
    if (
      right.value === left.value ||
      (left.tables.length === 1 && right.tables.length === 1 && left.tables[0] === right.tables[0])
    )
      return right.value(name);
    const [own, others] = [left.names(), right.names()];
    const other =
      own?.length === others?.length
        ? others?.[own?.findIndex((column) => keyOf(column) === keyOf(name)) ?? -1]
        : undefined;
    return other ? right.value(other) : sameName(right, name);
  };
  return starOver([left], {
    tables: tablesOf([left, right]),
    span: left.span,
    value: (name) => unite([left.value(name), counterpart(name)]),
  });
}

function sameName(star: Field, name: SqlIdentifier | undefined): SqlValue {
  const value = name && findColumn([star], name, false);
  return value ? withGap(value, gaps.starByName()) : unknownValue(gaps.starOrder());
}
