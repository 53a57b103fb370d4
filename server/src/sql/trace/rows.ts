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
  /** A hole in a select list, which may stand for any number of columns. */
  isOpen?: boolean;
}

export type Presence = 'yes' | 'no' | 'maybe';

/** Columns that the text does not list. */
export interface Star {
  kind: 'star';
  tables: SqlTable[];
  span?: SqlSpan;
  /** The value of each of its columns, if it is the same for all. */
  always?: SqlValue;
  value(name: SqlIdentifier): SqlValue;
  /** `ask` allows a look at what is known from elsewhere. */
  has(name: SqlIdentifier, ask: boolean): Presence;
  /** Takes note that the text proves this column to exist. */
  learn(name: SqlIdentifier): void;
  /** All of its columns in order, if they are known. */
  names(): SqlIdentifier[] | undefined;
  /** Those of a physical table's columns that are known, in any order. */
  someNames?(): SqlIdentifier[];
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
  /** A procedure or a hole may return no rows at all. */
  isUnsure?: boolean;
}

/** The column of this name, or nothing if there can be none. `isCertain` says that it must be among these fields. */
export function findColumn(fields: Field[], name: SqlIdentifier, isCertain: boolean): SqlValue | undefined {
  const named = namedColumn(fields, name);
  if (named) return named.value;
  // Copies of one star share their `value`: a table that is joined to itself gives one answer.
  const stars = [
    ...new Map(fields.flatMap((field) => (field.kind === 'star' ? [[field.value, field] as const] : []))).values(),
  ];
  const open = fields.filter((field) => field.kind === 'column' && field.isOpen) as Column[];
  const [only, ...others] = candidates(stars, name, isCertain && open.length === 0);
  if (open.length > 0 && only?.has(name, true) !== 'yes') return unite(open.map((column) => column.value));
  if (!only) return undefined;
  if (others.length > 0) {
    const tables = [only, ...others].map(
      (star) => star.tables.map((table) => dotted(table.parts)).join(', ') || 'a subquery',
    );
    return unknownValue(gaps.ambiguous(name, [...new Set(tables)].slice(0, 10)));
  }
  if (isCertain && stars.length === 1) only.learn(name);
  return only.value(name);
}

export function namedColumn(fields: Field[], name: SqlIdentifier): Column | undefined {
  const columns = fields.filter((field) => field.kind === 'column');
  return (
    columns.find((column) => column.name?.text === name.text) ??
    columns.find((column) => column.name && isSameName(column.name, name))
  );
}

export function presence(fields: Field[], name: SqlIdentifier, ask: boolean): Presence {
  if (namedColumn(fields, name)) return 'yes';
  const answers = fields.map((field) => (field.kind === 'star' ? field.has(name, ask) : field.isOpen ? 'maybe' : 'no'));
  return answers.includes('yes') ? 'yes' : answers.includes('maybe') ? 'maybe' : 'no';
}

/** The fields as plain columns, if the columns behind every star are known. */
export function expand(fields: Field[]): Column[] | undefined {
  const columns: Column[] = [];
  for (const field of fields) {
    const names = field.kind === 'star' ? field.names() : [];
    if (!names) return undefined;
    if (field.kind === 'column') columns.push(field);
    else
      columns.push(
        ...names.map((name): Column => ({ kind: 'column', name, value: field.value(name), span: field.span })),
      );
  }
  return columns;
}

/** Every column as one value. */
export function wholeRow(fields: Field[]): SqlValue {
  const values = (expand(fields) ?? fields).map((field) =>
    field.kind === 'column'
      ? field.value
      : (field.always ?? unknownValue(gaps.unsupported('A * that stands for all of a row'))),
  );
  return unite(values);
}

/** Columns of any name, all with this value. */
export function openStar(value: SqlValue, tables: SqlTable[] = []): Star {
  return {
    kind: 'star',
    tables,
    always: value,
    value: () => value,
    has: () => 'maybe',
    learn: () => undefined,
    names: () => undefined,
  };
}

/** One star for several fields. Its answers are kept, so that chains of stars stay linear. */
export function starOver(fields: Field[], overrides: Partial<Star> = {}): Star {
  const star: Star = {
    kind: 'star',
    tables: tablesOf(fields),
    value: (name) => findColumn(fields, name, true) ?? unknownValue(gaps.missing([name])),
    has: (name, ask) => presence(fields, name, ask),
    learn: () => undefined,
    names: () => {
      const names = expand(fields)?.map((column) => column.name);
      return names?.every((name) => name !== undefined) ? names : undefined;
    },
    ...overrides,
  };
  const value = remembered(star.value);
  const [hasInText, hasAnywhere] = [
    remembered((name) => star.has(name, false)),
    remembered((name) => star.has(name, true)),
  ];
  let names: { all: SqlIdentifier[] | undefined } | undefined;
  return {
    ...star,
    value,
    has: (name, ask) => (ask ? hasAnywhere : hasInText)(name),
    names: () => (names ??= { all: star.names() }).all,
  };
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

export function without(fields: Field[], names: SqlIdentifier[]): Field[] {
  if (names.length === 0) return fields;
  const keys = new Set(names.map(keyOf));
  return fields.flatMap((field): Field[] => {
    if (field.kind === 'column') return field.name && keys.has(keyOf(field.name)) ? [] : [field];
    return [
      starOver([field], {
        has: (name, ask) => (keys.has(keyOf(name)) ? 'no' : field.has(name, ask)),
        names: () => field.names()?.filter((name) => !keys.has(keyOf(name))),
      }),
    ];
  });
}

/** The value at each of these positions. Behind a star of unknown order, the column of the same name is assumed. */
export function byPosition(fields: Field[], names: (SqlIdentifier | undefined)[]): Column[] {
  const columns = expand(fields);
  const failed = (gap: SqlGap): Column[] => names.map((name) => ({ kind: 'column', name, value: unknownValue(gap) }));
  if (columns?.length === names.length) return columns.map((column, index) => ({ ...column, name: names[index] }));
  const isLoose = (field: Field): boolean => field.kind === 'star' || field.isOpen === true;
  const [first, last] = [fields.findIndex(isLoose), fields.findLastIndex(isLoose)];
  if (first < 0 || fields.length > names.length + 1) return failed(gaps.countMismatch());
  const loose = fields.slice(first, last + 1);
  // A column that the names lack shows that the two lists are named differently.
  const wanted = new Set(names.flatMap((name) => (name ? keyOf(name) : [])));
  const isNamedOtherwise = loose.some(
    (field) => field.kind === 'star' && field.someNames?.().some((name) => !wanted.has(keyOf(name))),
  );
  return names.map((name, index): Column => {
    const fromEnd = fields.length - (names.length - index);
    const fixed = index < first ? fields[index] : fromEnd > last ? fields[fromEnd] : undefined;
    if (fixed?.kind === 'column') return { ...fixed, name };
    const isRefuted = name && isNamedOtherwise && presence(loose, name, true) !== 'yes';
    const value = name && !isRefuted && findColumn(loose, name, false);
    if (!value) return { kind: 'column', name, value: unknownValue(gaps.starOrder()) };
    return {
      kind: 'column',
      name,
      value: value.gaps.some((gap) => gap.status === 'unknown') ? value : withGap(value, gaps.starByName()),
      span: loose[0]?.span,
    };
  });
}

/** Applies a column list, `t (a, b)`, which may name only the first columns. */
export function renamed(fields: Field[], names: SqlIdentifier[] | undefined): Field[] {
  if (!names) return fields;
  const columns = fields.slice(0, names.length).every((field) => field.kind === 'column') ? fields : expand(fields);
  if (!columns || columns.length < names.length) return byPosition(fields, names);
  return columns.map((field, index) =>
    index < names.length ? { ...field, name: names[index], isOpen: false } : field,
  );
}

function candidates(stars: Star[], name: SqlIdentifier, isCertain: boolean): Star[] {
  if (stars.length === 1 && isCertain) return stars.filter((star) => star.has(name, false) !== 'no');
  let left = stars;
  for (const ask of [false, true]) {
    const known = left.filter((star) => star.has(name, ask) === 'yes');
    if (known.length > 0) return known;
    left = left.filter((star) => star.has(name, ask) === 'maybe');
    if (left.length <= 1 && isCertain) break;
  }
  return left;
}

function remembered<T>(compute: (name: SqlIdentifier) => T): (name: SqlIdentifier) => T {
  const answers = new Map<string, T>();
  return (name) => {
    const key = `${name.quoted}${name.text}`;
    if (!answers.has(key)) answers.set(key, compute(name));
    return answers.get(key) as T;
  };
}
