/** The rows of a table or query while they are traced, and how a name is found among their columns. */
import { dotted, gaps } from '../gaps';
import type { SqlGap, SqlIdentifier, SqlInfluence, SqlSpan, SqlTable, SqlValue } from '../model';
import type { Into } from '../syntax/tree';
import { isSameName, keyOf, unite, unknownValue, withGap } from './values';

export interface Column {
  kind: 'column';
  name?: SqlIdentifier;
  value: SqlValue;
  span?: SqlSpan;
  /** Set for the hole of `SELECT ⟨hole⟩ FROM t`, which may stand for any number of columns. */
  isOpen?: boolean;
}

type Presence = 'yes' | 'no' | 'maybe';

/** Whether to go by the SQL alone, or to ask the caller for a table's columns too, which costs a second pass. */
type Look = 'in-text' | 'anywhere';

/** Columns that the text does not list, as in `SELECT * FROM orders`. Each is asked for by its name. */
export interface Star {
  kind: 'star';
  tables: SqlTable[];
  span?: SqlSpan;
  /** Set if all of its columns have the same value. */
  commonValue?: SqlValue;
  value(name: SqlIdentifier): SqlValue;
  has(name: SqlIdentifier, look: Look): Presence;
  /** Takes note that the text proves this column to exist. */
  markProven?(name: SqlIdentifier): void;
  /** All of its columns in order, if they are known. */
  allNames(): SqlIdentifier[] | undefined;
  /** Those of a physical table's columns that are known, in any order. */
  knownNames?(): SqlIdentifier[];
  /** Those of them to which an `INSERT` without a column list gives no value. */
  skippedNames?(): SqlIdentifier[];
}

export type Field = Column | Star;

export interface Rows {
  fields: Field[];
  influences: Set<SqlInfluence>;
  distinctStar?: boolean;
  /** The physical tables of its `FROM` clause. */
  tables?: SqlTable[];
  /** Where a `SELECT … INTO` sends them. */
  into?: Into;
  /** Set for a procedure or a hole, which may return no result at all. */
  mayBeAbsent?: boolean;
}

/**
 * The value of the column of this name, or nothing if there can be none. `mustExist` says that there is nowhere else
 * to look, so that `SELECT a FROM t` proves `t` to have an `a`.
 */
export function findColumn(fields: Field[], name: SqlIdentifier, { mustExist = false } = {}): SqlValue | undefined {
  const named = namedColumn(fields, name);
  if (named) return named.value;
  // In `orders a JOIN orders b`, a bare name has one source. The two stars share their `value`, so they count once.
  const stars = [
    ...new Map(fields.flatMap((field) => (field.kind === 'star' ? [[field.value, field] as const] : []))).values(),
  ];
  const open = fields.filter((field) => field.kind === 'column' && field.isOpen) as Column[];
  const [only, ...others] = starsWith(name, stars, { mustExist: mustExist && open.length === 0 });
  if (open.length > 0 && only?.has(name, 'anywhere') !== 'yes') return unite(open.map((column) => column.value));
  if (!only) return undefined;
  if (others.length > 0) {
    const tables = [only, ...others].map(
      (star) => star.tables.map((table) => dotted(table.parts)).join(', ') || 'a subquery',
    );
    return unknownValue(gaps.ambiguous(name, [...new Set(tables)].slice(0, 10)));
  }
  if (mustExist && stars.length === 1) only.markProven?.(name);
  return only.value(name);
}

/** A column whose name fits exactly comes before one that differs in case. */
export function namedColumn(fields: Field[], name: SqlIdentifier): Column | undefined {
  const columns = fields.filter((field) => field.kind === 'column');
  return (
    columns.find((column) => column.name?.text === name.text) ??
    columns.find((column) => column.name && isSameName(column.name, name))
  );
}

export function hasColumn(fields: Field[], name: SqlIdentifier, look: Look): Presence {
  if (namedColumn(fields, name)) return 'yes';
  const answers = fields.map((field) =>
    field.kind === 'star' ? field.has(name, look) : field.isOpen ? 'maybe' : 'no',
  );
  return answers.includes('yes') ? 'yes' : answers.includes('maybe') ? 'maybe' : 'no';
}

/** The fields as plain columns, if the columns behind every star are known. */
export function expandStars(fields: Field[]): Column[] | undefined {
  const columns: Column[] = [];
  for (const field of fields) {
    if (field.kind === 'column') {
      columns.push(field);
      continue;
    }
    const names = field.allNames();
    if (!names) return undefined;
    for (const name of names) columns.push({ kind: 'column', name, value: field.value(name), span: field.span });
  }
  return columns;
}

/** Every column as one value. */
export function wholeRow(fields: Field[]): SqlValue {
  const values = (expandStars(fields) ?? fields).map((field) =>
    field.kind === 'column'
      ? field.value
      : (field.commonValue ?? unknownValue(gaps.unsupported('A * that stands for all of a row'))),
  );
  return unite(values);
}

/** Columns of any name, all with this value. */
export function openStar(value: SqlValue, tables: SqlTable[] = []): Star {
  return {
    kind: 'star',
    tables,
    commonValue: value,
    value: () => value,
    has: () => 'maybe',
    allNames: () => undefined,
  };
}

/**
 * One star for several fields. It keeps its answers, or a chain of CTEs that each select `*` twice would take
 * exponential time.
 */
export function starOver(fields: Field[], overrides: Partial<Star> = {}): Star {
  const star: Star = {
    kind: 'star',
    tables: tablesOf(fields),
    value: (name) => findColumn(fields, name, { mustExist: true }) ?? unknownValue(gaps.missing([name])),
    has: (name, look) => hasColumn(fields, name, look),
    allNames: () => {
      const names = expandStars(fields)?.map((column) => column.name);
      return names?.every((name) => name !== undefined) ? names : undefined;
    },
    ...overrides,
  };
  const has = {
    'in-text': memoised((name) => star.has(name, 'in-text')),
    anywhere: memoised((name) => star.has(name, 'anywhere')),
  };
  let names: { all: SqlIdentifier[] | undefined } | undefined;
  const allNames: Star['allNames'] = () => (names ??= { all: star.allNames() }).all;
  return { ...star, value: memoised(star.value), has: (name, look) => has[look](name), allNames };
}

export function tablesOf(fields: Field[]): SqlTable[] {
  return [...new Set(fields.flatMap((field) => (field.kind === 'star' ? field.tables : [])))];
}

export function mapValues(
  fields: Field[],
  change: (value: SqlValue, name: SqlIdentifier | undefined) => SqlValue,
): Field[] {
  return fields.map((field) =>
    field.kind === 'column'
      ? { ...field, value: change(field.value, field.name) }
      : starOver([field], { value: (name) => change(field.value(name), name), span: field.span }),
  );
}

export function withoutColumns(fields: Field[], names: SqlIdentifier[]): Field[] {
  if (names.length === 0) return fields;
  const keys = new Set(names.map(keyOf));
  return fields.flatMap((field): Field[] => {
    if (field.kind === 'column') return field.name && keys.has(keyOf(field.name)) ? [] : [field];
    return [
      starOver([field], {
        has: (name, look) => (keys.has(keyOf(name)) ? 'no' : field.has(name, look)),
        allNames: () => field.allNames()?.filter((name) => !keys.has(keyOf(name))),
      }),
    ];
  });
}

/**
 * Gives the fields these names in order, as `INSERT INTO t (a, b) SELECT x, y` does. Where a star's order is not
 * known, as in `SELECT x, *`, its column of the same name is assumed.
 */
export function byPosition(fields: Field[], names: (SqlIdentifier | undefined)[]): Column[] {
  const columns = expandStars(fields);
  const failed = (gap: SqlGap): Column[] => names.map((name) => ({ kind: 'column', name, value: unknownValue(gap) }));
  if (columns?.length === names.length) return columns.map((column, index) => ({ ...column, name: names[index] }));
  const isUncounted = (field: Field): boolean => field.kind === 'star' || field.isOpen === true;
  const [first, last] = [fields.findIndex(isUncounted), fields.findLastIndex(isUncounted)];
  if (first < 0 || fields.length > names.length + 1) return failed(gaps.countMismatch());
  const uncounted = fields.slice(first, last + 1);
  // If the star has a column that is not among the names, the two sides name their columns differently.
  const wanted = new Set(names.flatMap((name) => (name ? keyOf(name) : [])));
  const isNamedOtherwise = uncounted.some(
    (field) => field.kind === 'star' && field.knownNames?.().some((name) => !wanted.has(keyOf(name))),
  );
  return names.map((name, index): Column => {
    const fromEnd = fields.length - (names.length - index);
    const fixed = index < first ? fields[index] : fromEnd > last ? fields[fromEnd] : undefined;
    if (fixed?.kind === 'column') return { ...fixed, name };
    const isRefuted = name && isNamedOtherwise && hasColumn(uncounted, name, 'anywhere') !== 'yes';
    const value = name && !isRefuted && findColumn(uncounted, name);
    if (!value) return { kind: 'column', name, value: unknownValue(gaps.starOrder()) };
    const isUnknown = value.gaps.some((gap) => gap.status === 'unknown');
    return {
      kind: 'column',
      name,
      value: isUnknown ? value : withGap(value, gaps.starByName()),
      span: uncounted[0]?.span,
    };
  });
}

/** Applies a column list, `t (a, b)`, which may name only the first columns. */
export function withColumnList(fields: Field[], names: SqlIdentifier[] | undefined): Field[] {
  if (!names) return fields;
  const columns = fields.slice(0, names.length).every((field) => field.kind === 'column')
    ? fields
    : expandStars(fields);
  if (!columns || columns.length < names.length) return byPosition(fields, names);
  return columns.map((field, index) =>
    index < names.length ? { ...field, name: names[index], isOpen: false } : field,
  );
}

/** The stars that are known to have the column, or else those that may have it. */
function starsWith(name: SqlIdentifier, stars: Star[], { mustExist }: { mustExist: boolean }): Star[] {
  let possible = stars;
  for (const look of ['in-text', 'anywhere'] as const) {
    const known = possible.filter((star) => star.has(name, look) === 'yes');
    if (known.length > 0) return known;
    possible = possible.filter((star) => star.has(name, look) === 'maybe');
    if (possible.length <= 1 && mustExist) break;
  }
  return possible;
}

function memoised<T>(compute: (name: SqlIdentifier) => T): (name: SqlIdentifier) => T {
  const answers = new Map<string, T>();
  return (name) => {
    const key = `${name.quoted}${name.text}`;
    if (!answers.has(key)) answers.set(key, compute(name));
    return answers.get(key) as T;
  };
}
