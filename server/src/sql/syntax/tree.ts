/** What the parser makes of a statement: only as much as lineage needs. */
import type { JoinManner, SqlGap, SqlIdentifier, SqlInfluence, SqlSpan, SqlWrite } from '../model';

/** The parts of `sales.orders`, or of `o.amount`. */
export type Name = SqlIdentifier[];

export type Expression =
  | { kind: 'name'; parts: Name }
  /** `isOneHole` is set for `'⟨hole⟩'` but not for `'%⟨hole⟩%'`, and `ordinal` for the 2 of `ORDER BY 2`. */
  | { kind: 'literal'; holes: number[]; isOneHole?: boolean; ordinal?: number }
  /** The `*` of `COUNT(*)`, or the `t.*` of `to_json(t.*)`. */
  | { kind: 'row'; qualifier: Name }
  | { kind: 'parameter'; index: number }
  | { kind: 'variable'; name: string }
  /** A value made from its operands. Lineage is the same for nearly all operators, so only three are named. */
  | { kind: 'operation'; operator?: 'AND' | '=' | '::'; operands: Expression[] }
  | { kind: 'call'; name: Name; operands: Expression[] }
  /** Decides a value without being part of it: the `a` of `CASE WHEN a`, `ORDER BY a` in a call, or `OVER (… a)`. */
  | { kind: 'control'; role: 'condition' | 'sort' | 'window'; operands: Expression[] }
  /** The `w` of `OVER w`. */
  | { kind: 'named-window'; name: string }
  | { kind: 'subquery'; query: Query }
  /** A value in a merge's `INSERT VALUES (a)`. The target has no row yet, so `a` can only be the source's. */
  | { kind: 'inserted'; value: Expression }
  /** What could not be read, with the holes and tables that were seen in it. */
  | { kind: 'unknown'; gap: SqlGap; holes: number[]; tables: Name[] };

export interface ValueItem {
  kind: 'value';
  value: Expression;
  alias?: SqlIdentifier;
  /** The variable of `SELECT @v = a`, which returns no rows. */
  onlySets?: string;
  /** The variable of MySQL's `SELECT @v := a`, which returns the value too and keeps it for the next row. */
  alsoSets?: string;
  span?: SqlSpan;
}

/** `t.* EXCEPT (a) REPLACE (b + 1 AS b) RENAME (c AS d)`. */
export interface StarItem {
  kind: 'star';
  qualifier: Name;
  except?: SqlIdentifier[];
  replace?: ValueItem[];
  rename?: ValueItem[];
  span?: SqlSpan;
}

export type SelectItem = ValueItem | StarItem;

/** A condition of `ON`, `WHERE` or `HAVING`, or one key of `GROUP BY` or `ORDER BY`. */
export interface Clause {
  kind: SqlInfluence['kind'];
  manner?: JoinManner;
  value: Expression;
  /** Set if a bare name may mean an alias of the select list: before it means a table's column, or only after. */
  aliases?: 'first' | 'last';
  span?: SqlSpan;
}

export type Source =
  | { kind: 'table'; name: Name }
  | { kind: 'query'; query: Query }
  | { kind: 'function'; name: Name; operands: Expression[] }
  /** `input PIVOT (aggregates FOR keys IN (names))`. */
  | { kind: 'pivot'; input: Relation[]; aggregates: ValueItem[]; keys: Expression[]; names: SqlIdentifier[] }
  /** `input UNPIVOT (value FOR label IN (columns))`. */
  | { kind: 'unpivot'; input: Relation[]; value: SqlIdentifier; label: SqlIdentifier; columns: Expression[] };

/** One entry of a `FROM` clause: `source AS alias (columns)`. */
export interface Relation {
  source: Source;
  alias?: SqlIdentifier;
  columns?: SqlIdentifier[];
  /** Set if `USING (id)` or `NATURAL` joins it to the relations before it. */
  using?: { names: SqlIdentifier[] | 'natural'; manner?: JoinManner };
}

export interface From {
  relations: Relation[];
  clauses: Clause[];
}

export interface Select extends From {
  kind: 'select';
  items: SelectItem[];
  distinct?: boolean;
  groupsByAll?: boolean;
  /** Set for a row of `VALUES`, where a hole is a value and never a column's name. */
  isValues?: boolean;
  /** Set by `FOR XML` and `FOR JSON`, which turn all the rows into one value. */
  isOneDocument?: boolean;
  /** What `WINDOW w AS (…)` defines, by lower-case name. */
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

/** A branch of a `UNION` or the like, or a row of `VALUES`. The operator joins it to those before it. */
export interface Branch {
  query: Query;
  operator: 'union' | 'intersect' | 'except';
  byName?: boolean;
}

/** A query or statement that cannot be followed. At most its tables are known. */
export interface Opaque {
  kind: 'opaque';
  gap: SqlGap;
  tables: Name[];
  target?: { table: Name; action: SqlWrite['action'] };
  mayReturnRows?: boolean;
}

export type Query = Select | Opaque | { kind: 'set'; branches: Branch[] } | { kind: 'with'; ctes: Cte[]; query: Query };

/** `a = 1`, `(a, b) = (1, 2)` or `(a, b) = (SELECT …)`. The last has one value for all its columns. */
export interface Assignment {
  columns: Name[];
  values: Expression[];
  span?: SqlSpan;
}

export interface Insert {
  kind: 'insert';
  table: Name;
  alias?: SqlIdentifier;
  overwrite?: boolean;
  columns?: SqlIdentifier[];
  /** Hive's `PARTITION (a = 1, b)`. A column without a value takes one of the last select items. */
  partition?: { name: SqlIdentifier; value?: Expression }[];
  query?: Query;
  /** `ON CONFLICT … DO UPDATE`, or MySQL's `ON DUPLICATE KEY UPDATE`, which alone sees the query's tables. */
  upsert?: { assignments: Assignment[]; rowAlias?: SqlIdentifier; seesQueryTables: boolean };
  returning?: SelectItem[];
}

/** `UPDATE`, `DELETE` or `MERGE`. A target is a table, or else it repeats a relation: `UPDATE o … FROM orders o`. */
export interface Change extends From {
  kind: 'change';
  action: 'update' | 'delete' | 'merge';
  targets: Relation[];
  assignments: Assignment[];
  /** The values of a merge's `INSERT VALUES (…)` that has no column list. */
  unnamedRows?: Expression[][];
  /** Set by a merge's `UPDATE SET *` or `INSERT ROW`. */
  copiesAll?: boolean;
  returning?: SelectItem[];
}

/** `CREATE TABLE t (declared)`, or `CREATE TABLE t (columns) AS query`. */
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
  | Opaque
  | { kind: 'query'; query: Query }
  | { kind: 'with'; ctes: Cte[]; statements: Statement[] }
  | { kind: 'truncate' | 'drop' | 'alter'; table: Name }
  | { kind: 'rename'; table: Name; to: Name }
  | { kind: 'load'; table: Name; columns?: SqlIdentifier[]; path?: string; overwrite?: boolean }
  | { kind: 'unload'; query: Query; path: string }
  | { kind: 'use'; level: 'database' | 'schema'; name: Name }
  /** `SET @variable = value`, or the condition of an `IF`, which counts for the tables that it reads. */
  | { kind: 'evaluate'; value: Expression; variable?: string };

export function operation(...operands: Expression[]): Expression {
  return { kind: 'operation', operands };
}

export function opaque(gap: SqlGap, tables: Name[] = []): Opaque {
  return { kind: 'opaque', gap, tables };
}

/** `SELECT *` from nothing, but for the parts that are given. */
export function select(parts: Partial<Select> = {}): Select {
  return { kind: 'select', items: [{ kind: 'star', qualifier: [] }], relations: [], clauses: [], ...parts };
}

export function selectAll(table: Name): Select {
  return select({ relations: [{ source: { kind: 'table', name: table } }] });
}
