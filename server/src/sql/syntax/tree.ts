/** What the parser makes of a statement: only as much as lineage needs. */
import type { JoinManner, SqlDeclaredColumn, SqlGap, SqlIdentifier, SqlInfluence, SqlSpan, SqlWrite } from '../model';

/** The parts of `sales.orders`, or of `o.amount`. */
export type Name = SqlIdentifier[];

export type Operator = 'AND' | '=' | '::' | '||' | '+' | 'CASE';

export type Expression =
  | { kind: 'name'; parts: Name }
  /** `isOneHole` is set for `'⟨hole⟩'` but not for `'%⟨hole⟩%'`, and `ordinal` for the 2 of `ORDER BY 2`. */
  | { kind: 'literal'; holes: number[]; isOneHole?: boolean; ordinal?: number; text?: string }
  /** The `*` of `COUNT(*)`, or the `t.*` of `to_json(t.*)`. */
  | { kind: 'row'; qualifier: Name }
  | { kind: 'parameter'; index: number }
  | { kind: 'variable'; name: string }
  /** `c%FOUND`, `SQL%ROWCOUNT` and the like, which depend on a cursor's rows but on none of its columns. */
  | { kind: 'row-count'; cursor?: string }
  /** A value made from its operands. Lineage is the same for nearly all operators, so only a few are named. */
  | { kind: 'operation'; operator?: Operator; operands: Expression[]; field?: SqlIdentifier }
  /** `labels` are the names of the arguments that are given as `day => 1`, by position. */
  | { kind: 'call'; name: Name; operands: Expression[]; labels?: (string | undefined)[] }
  /** Decides a value without being part of it: the `a` of `CASE WHEN a`, `ORDER BY a` in a call, or `OVER (… a)`. */
  | { kind: 'control'; role: 'condition' | 'sort' | 'window'; operands: Expression[]; span?: SqlSpan }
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
  | { kind: 'function'; name: Name; operands: Expression[]; labels?: (string | undefined)[] }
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
  /** Without `ALL`. */
  isDistinct?: boolean;
}

/** A query or statement that cannot be followed. At most its tables are known. */
export interface Opaque {
  kind: 'opaque';
  gap: SqlGap;
  tables: Name[];
  target?: { table: Name; action: SqlWrite['action']; temporary?: boolean };
  mayReturnRows?: boolean;
  /** The variables that it may assign. */
  assigns?: string[];
  /** Its words, of which any may be a table that it writes. */
  mayWrite?: string[];
}

export type Query =
  | Select
  | Opaque
  | { kind: 'set'; branches: Branch[] }
  | { kind: 'with'; ctes: Cte[]; query: Query }
  /** The rows of a procedure or of dynamic SQL, as in `INSERT … EXEC p`. */
  | { kind: 'result'; of: Call | Dynamic }
  | { kind: 'cursor'; name: string; arguments: Argument[] };

/** `RETURNING a INTO v`, or Transact-SQL's `OUTPUT inserted.a INTO audit (a)`. */
export interface Returning {
  items: SelectItem[];
  variables?: string[];
  table?: Name;
  columns?: SqlIdentifier[];
}

/** `a = 1`, `(a, b) = (1, 2)` or `(a, b) = (SELECT …)`. The last has one value for all its columns. */
export interface Assignment {
  columns: Name[];
  values: Expression[];
  /** For Transact-SQL's `SET @next = a + 1`, which has no column, and `SET @next = a = a + 1`. */
  variable?: string;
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
  returning?: Returning[];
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
  /** What a merge does, of `INSERT`, `UPDATE` and `DELETE`. */
  events?: string[];
  returning?: Returning[];
}

/** `CREATE TABLE t (declared)`, or `CREATE TABLE t (columns) AS query`. */
export interface Create {
  kind: 'create';
  table: Name;
  view?: boolean;
  temporary?: boolean;
  declared?: SqlDeclaredColumn[];
  /** The tables whose columns it takes too, and how many of its own stand before them: `LIKE`, `INHERITS`. */
  like?: { table: Name; after: number }[];
  columns?: SqlIdentifier[];
  query?: Query;
  /** Set by `WITH NO DATA`: the query only gives the columns. */
  shape?: Query;
  ifNotExists?: boolean;
  span?: SqlSpan;
}

/** What an `ALTER TABLE` does to one column. `place` is MySQL's `FIRST` or `AFTER b`. */
export type ColumnChange =
  | { kind: 'drop'; name: SqlIdentifier }
  | { kind: 'add' | 'change'; name: SqlIdentifier; to: SqlDeclaredColumn; place?: SqlIdentifier | 'first' };

export interface Argument {
  value: Expression;
  /** In lower case, for `day => 1` and `@day = 1`. */
  label?: string;
  /** Set by Transact-SQL's `OUTPUT`. */
  isOutput?: boolean;
}

export interface Call {
  kind: 'call';
  name: Name;
  arguments: Argument[];
  /** What takes the returned value, in `EXEC @status = p` and `{? = call f()}`. */
  into?: Expression;
}

/** Runs the SQL that an expression gives. */
export interface Dynamic {
  kind: 'dynamic';
  text: Expression;
  arguments: Argument[];
  into?: string[];
  /** The words of `text`, for when it cannot be worked out. */
  words?: string[];
  span?: SqlSpan;
}

export interface Parameter {
  /** In lower case. Empty if it has only a position. */
  name: string;
  type: string;
  isInput: boolean;
  isOutput: boolean;
  fallback?: Expression;
  takesRest?: boolean;
}

/** A procedure, a function, a package or a trigger. */
export interface Routine {
  kind: 'routine';
  role: 'procedure' | 'function' | 'package' | 'package head' | 'trigger';
  name: Name;
  parameters: Parameter[];
  /** For a package: its variables and routines. Missing if it is not written in SQL. */
  body?: Statement[];
  /** The columns of `RETURNS TABLE (a int)`, or the table of `RETURNS SETOF t`. */
  returns?: { columns: SqlIdentifier[] } | { rowOf: Name };
  /** Set for `LANGUAGE sql`, which returns the rows of its last statement. */
  returnsLast?: boolean;
  searchPath?: Name;
  /** Declared by a block or a package, and not created in the database. */
  isLocal?: boolean;
  trigger?: Trigger;
  span?: SqlSpan;
}

export interface Trigger {
  table: Name;
  timing: 'before' | 'after' | 'instead';
  /** Of `INSERT`, `UPDATE`, `DELETE` and `TRUNCATE`. */
  events: string[];
  /** What its code calls the rows, in lower case. */
  names: { new: string[]; old: string[] };
}

/** Procedural code. Variables are named in lower case, and a record's field as `r.a`. */
export type Procedural =
  | Call
  | Dynamic
  | Routine
  /** `handlers` run after an error anywhere in the body. */
  | { kind: 'block'; body: Statement[]; handlers: Statement[][] }
  /** An `IF` or `CASE`. Only an `ELSE` has no condition. */
  | { kind: 'choice'; branches: { condition?: Expression; span?: SqlSpan; body: Statement[] }[] }
  /** `head` runs before each round, and sets the loop's variables or may end it. */
  | { kind: 'loop'; head: Statement[]; body: Statement[] }
  | { kind: 'declare'; variable: string; rowOf?: Name; aliasFor?: Expression }
  | { kind: 'declare-cursor'; name: string; parameters: Parameter[]; query: Query }
  | { kind: 'open'; name: string; query: Query }
  /** `drives` is set for the head of a `FOR`, whose variable is its own. Without `into`, each column is a variable. */
  | { kind: 'fetch'; query: Query; into: string[]; drives?: boolean }
  /** `goesOn` is set for `RETURN NEXT`, `RETURN QUERY` and `PIPE ROW`. */
  | { kind: 'return'; value?: Expression; query?: Query; goesOn?: boolean; span?: SqlSpan }
  /** `EXIT`, `LEAVE`, `CONTINUE`, `GOTO` and the like. With a label it may leave more than the innermost loop. */
  | { kind: 'jump'; hasLabel?: boolean };

export type Statement =
  | Insert
  | Change
  | Create
  | Opaque
  | { kind: 'query'; query: Query; isDiscarded?: boolean }
  | { kind: 'with'; ctes: Cte[]; statements: Statement[] }
  | Procedural
  | { kind: 'truncate' | 'drop'; table: Name }
  | { kind: 'alter'; table: Name; changes: ColumnChange[] }
  | { kind: 'synonym'; name: Name; target: Name }
  /** `types` are those of `DROP FUNCTION f(int)`, and `table` is that of `DROP TRIGGER g ON t`. */
  | { kind: 'drop-code'; role: Routine['role'] | 'synonym'; name: Name; types?: string[]; table?: Name }
  | { kind: 'rename'; table: Name; to: Name }
  | { kind: 'load'; table: Name; columns?: SqlIdentifier[]; path?: string; overwrite?: boolean }
  | { kind: 'unload'; query: Query; path: string }
  | { kind: 'use'; level: 'database' | 'schema'; name: Name; path?: Name }
  /** `SET @variable = value`. With `adds`, as for `list(i) := value`, the variable keeps what it held. */
  | { kind: 'evaluate'; value: Expression; variable: string; adds?: boolean; span?: SqlSpan };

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
