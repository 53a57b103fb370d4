/** Statements, cut down to what lineage needs. */
import type { JoinManner, SqlGap, SqlIdentifier, SqlInfluence, SqlSpan, SqlWrite } from '../model';

export type Name = SqlIdentifier[];

export type Expression =
  | { kind: 'name'; parts: Name }
  /** `isWhole` when one hole is all that it holds; `isType` when it stands for the type of a cast. */
  | { kind: 'literal'; holes: number[]; isWhole?: boolean; isType?: boolean; ordinal?: number }
  /** `t.*` or `*` as a value. */
  | { kind: 'row'; qualifier: Name }
  | { kind: 'parameter'; index: number }
  | { kind: 'variable'; name: string }
  | { kind: 'operation'; operator: string; operands: Expression[] }
  | { kind: 'call'; name: Name; operands: Expression[] }
  /** What picks a value or orders its rows, but is no part of it. */
  | { kind: 'control'; role: 'condition' | 'sort' | 'window'; operands: Expression[] }
  | { kind: 'named-window'; name: string }
  /** A value in a merge's `INSERT`, which sees the source only. */
  | { kind: 'inserted'; value: Expression }
  | { kind: 'subquery'; query: Query }
  | { kind: 'unknown'; gap: SqlGap; holes: number[]; tables: Name[] };

export interface ValueItem {
  kind: 'value';
  value: Expression;
  alias?: SqlIdentifier;
  /** `SELECT @v = a` sets a variable and returns nothing. */
  variable?: string;
  /** MySQL's `SELECT @v := a` returns the value too, and keeps it for the next row. */
  remembers?: string;
  span?: SqlSpan;
}

export interface StarItem {
  kind: 'star';
  qualifier: Name;
  except: SqlIdentifier[];
  replace: ValueItem[];
  rename: ValueItem[];
  span?: SqlSpan;
}

export type Item = ValueItem | StarItem;

export interface Clause {
  kind: SqlInfluence['kind'];
  manner?: JoinManner;
  value: Expression;
  /** Whether it prefers the select list's names to the tables' columns, falls back on them, or cannot see them. */
  aliases: 'first' | 'last' | 'none';
  span?: SqlSpan;
}

export type Source =
  | { kind: 'table'; name: Name }
  | { kind: 'query'; query: Query }
  | { kind: 'function'; name: Name; operands: Expression[] }
  | { kind: 'pivot'; input: Relation[]; aggregates: ValueItem[]; keys: Expression[]; names: SqlIdentifier[] }
  | { kind: 'unpivot'; input: Relation[]; value: SqlIdentifier; label: SqlIdentifier; columns: Expression[] };

export interface Relation {
  source: Source;
  alias?: SqlIdentifier;
  columns?: SqlIdentifier[];
  /** A join on equal names with the relations before it. */
  using?: { names: SqlIdentifier[] | 'natural'; manner?: JoinManner };
}

export interface From {
  relations: Relation[];
  clauses: Clause[];
}

export interface Select extends From {
  kind: 'select';
  items: Item[];
  distinct?: boolean;
  groupsByAll?: boolean;
  /** A row of `VALUES`: a hole in it is a value, never a column's name. */
  isValues?: boolean;
  /** `FOR XML` and `FOR JSON` turn all the rows into one value. */
  foldsRows?: boolean;
  windows?: Map<string, Expression>;
  into?: Into;
}

export type Into =
  | { kind: 'table'; name: Name; temporary: boolean }
  | { kind: 'file'; path: string }
  | { kind: 'variables'; names: string[] };

export interface Cte {
  name: SqlIdentifier;
  columns?: SqlIdentifier[];
  body: Statement;
  recursive: boolean;
}

export type Query =
  | Select
  /** The rows of `VALUES` are branches too. */
  | { kind: 'set'; branches: { query: Query; operator: 'union' | 'intersect' | 'except'; byName?: boolean }[] }
  | { kind: 'with'; ctes: Cte[]; query: Query }
  | { kind: 'opaque'; gap: SqlGap; tables: Name[] };

export interface Assignment {
  columns: Name[];
  /** One value for each column, or one subquery for all. */
  values: Expression[];
  span?: SqlSpan;
}

export interface Insert {
  kind: 'insert';
  table: Name;
  alias?: SqlIdentifier;
  overwrite?: boolean;
  columns?: SqlIdentifier[];
  /** Hive's `PARTITION (a = 1, b)`: a column without a value takes one of the last select items. */
  partition?: { name: SqlIdentifier; value?: Expression }[];
  query?: Query;
  upsert?: { assignments: Assignment[]; rowAlias?: SqlIdentifier; seesSource: boolean };
  returning?: Item[];
}

/** `UPDATE`, `DELETE` and `MERGE`. Each target names one of the relations, or else a table. */
export interface Change extends From {
  kind: 'change';
  action: 'update' | 'delete' | 'merge';
  targets: Relation[];
  assignments: Assignment[];
  /** A merge's `INSERT VALUES` without a column list. */
  unnamedRows?: Expression[][];
  /** A merge's `UPDATE SET *` or `INSERT ROW`. */
  copiesAll?: boolean;
  returning?: Item[];
}

export interface Create {
  kind: 'create';
  table: Name;
  view?: boolean;
  temporary?: boolean;
  declared?: SqlWrite['declared'];
  columns?: SqlIdentifier[];
  query?: Query;
}

export type Statement =
  | Insert
  | Change
  | Create
  | { kind: 'query'; query: Query }
  | { kind: 'with'; ctes: Cte[]; statements: Statement[] }
  | { kind: 'define'; action: 'truncate' | 'drop' | 'alter'; table: Name }
  | { kind: 'rename'; table: Name; to: Name }
  | { kind: 'load'; table: Name; columns?: SqlIdentifier[]; path?: string; overwrite?: boolean }
  | { kind: 'unload'; query: Query; path: string }
  | { kind: 'use'; level: 'database' | 'schema'; name: Name }
  /** Evaluated for what it reads: a variable's value, or the condition of an `IF`. */
  | { kind: 'evaluate'; value: Expression; variable?: string }
  | {
      kind: 'opaque';
      gap: SqlGap;
      tables: Name[];
      target?: { table: Name; action: SqlWrite['action'] };
      returnsRows?: boolean;
    };

/** Thrown where the tokens are not SQL that we know; caught by the smallest part that can do without them. */
export class Unreadable extends Error {}

export const constant: Expression = { kind: 'literal', holes: [] };

export function selectAll(table: Name): Select {
  return {
    kind: 'select',
    items: [{ kind: 'star', qualifier: [], except: [], replace: [], rename: [] }],
    relations: [{ source: { kind: 'table', name: table } }],
    clauses: [],
  };
}

export function orElse<T>(read: () => T, fallback: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return fallback();
    throw error;
  }
}
