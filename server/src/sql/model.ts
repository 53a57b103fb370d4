/** What `analyseSql` takes and gives. Nothing of the parser's tree shows here. */
import type { Gap } from '../model/gap';
import type { Place } from '../model/place';
import type { Dialect } from './dialects';

export type { Dialect };

/** UTF-16 offsets into the analysed text, or into another text that it leads to. */
export interface SqlSpan {
  start: number;
  end: number;
  within?: SqlText;
}

/** SQL other than the analysed text: a definition, or a statement that other SQL builds. */
export interface SqlText {
  text: string;
  /** Where it stands in a file. Its parts have places of their own only if the place is as long as the text. */
  place?: Place;
  builtAt?: SqlSpan;
}

/** As written, without its quotes and unfolded. It may hold hole markers. */
export interface SqlIdentifier {
  text: string;
  quoted: boolean;
}

/** A physical table. The last part is its name, and the omitted schema of `sales..orders` has empty text. */
export interface SqlTable {
  parts: SqlIdentifier[];
  /** Set for `#t`, and for a temporary table that the text creates and does not drop. */
  temporary?: boolean;
}

export type SqlSource =
  | { kind: 'column'; table: SqlTable; column: SqlIdentifier }
  /** A hole that stands for a value, bare or inside a string literal. */
  | { kind: 'hole'; index: number }
  /** A `?`, counted from 1 over the whole text. */
  | { kind: 'parameter'; index: number };

/** One source of a value: `a` is an identity, `a + 1` a transformation, and the `a` of `CASE WHEN a` a condition. */
export interface SqlUse {
  source: SqlSource;
  kind: 'identity' | 'transformation' | 'aggregation' | 'conditional';
  /** Set if the source cannot be told from the value, as with a hash or a count. */
  masking?: boolean;
  /** The last place in a definition that the source passed on its way. */
  via?: SqlStop;
}

/** An assignment or a `RETURN` inside a procedure or function. */
export interface SqlStop {
  label: string;
  span: SqlSpan;
  /** What had become of the source by then. */
  kind: SqlUse['kind'];
  masking?: boolean;
  before?: SqlStop;
}

/** A gap that has no component or place yet. Its message may hold names and hole markers, but never a literal. */
export type SqlGap = Pick<Gap, 'status' | 'reason' | 'message'> & {
  span?: SqlSpan;
  /** Only the order of a table's columns would end it, and not just their names. */
  restsOnOrder?: boolean;
};

/** A value with no uses and no gap is a constant. */
export interface SqlValue {
  uses: SqlUse[];
  gaps: SqlGap[];
  /** The select item or assigned expression. */
  span?: SqlSpan;
}

export interface SqlColumn extends SqlValue {
  kind: 'column';
  name?: SqlIdentifier;
  /** Set for the hole of `SELECT ⟨hole⟩ FROM t`, which may stand for any number of columns. */
  isOpen?: boolean;
}

/** A `*` over physical tables, whose columns the text does not name. */
export interface SqlStar {
  kind: 'star';
  tables: SqlTable[];
  span?: SqlSpan;
  /** Set if it is all columns of `tables`, unchanged and in that order. */
  isPlain?: boolean;
  /** The columns that it stands for, if they are known in full. */
  columns(): SqlColumn[] | undefined;
  /** The origin of the column of this name among those that the star stands for. */
  column(name: SqlIdentifier): SqlValue;
  /** Whether the text takes this column out of the star, as `* EXCEPT (a)` and `PIVOT` do. */
  leavesOut(name: SqlIdentifier): boolean;
}

/** A clause that decides which rows arrive, or their order. */
export interface SqlInfluence extends SqlValue {
  kind: 'join' | 'filter' | 'group' | 'sort' | 'window';
  /** Which rows a join keeps, if the text says so. */
  manner?: JoinManner;
}

export type JoinManner = 'inner' | 'left outer' | 'right outer' | 'full outer' | 'semi' | 'anti';

export interface SqlRows {
  items: (SqlColumn | SqlStar)[];
  influences: SqlInfluence[];
  /** The physical tables that the rows' statement reads, directly or through the text's temporary tables. */
  reads: SqlTable[];
  /** Set when `DISTINCT` covers a star: every column that it stands for is an influence too. */
  distinctStar?: boolean;
}

export interface SqlWrite extends SqlRows {
  table: SqlTable;
  action:
    'insert' | 'overwrite' | 'update' | 'delete' | 'merge' | 'create' | 'create-view' | 'truncate' | 'drop' | 'alter';
  /** For `CREATE TABLE t (…)`: the columns that it declares, in order. */
  declared?: SqlDeclaredColumn[];
  /** For `COPY`, `LOAD DATA`, `BULK INSERT` and the like: the file or URL that is loaded. */
  fromFile?: string;
}

export interface SqlDeclaredColumn {
  name: SqlIdentifier;
  type: string;
  /** An `INSERT` without a column list gives it no value, as with Transact-SQL's `IDENTITY`. */
  isSkipped?: boolean;
}

/** A procedure or function that the text calls, directly or through another. */
export interface SqlCall {
  name: SqlIdentifier[];
  /** Set for a function that we do not know, but that the database may bring with it. */
  mayBeBuiltIn?: boolean;
  isFollowed?: boolean;
}

export interface SqlAnalysis {
  /** Every physical table that is read, once. CTEs, temporary tables and `dual` are seen through. */
  reads: SqlTable[];
  /** In statement order. Each named item carries the name of the target's column. */
  writes: SqlWrite[];
  /** The rows that the text returns, if it returns any. */
  result?: SqlRows;
  /** For `COPY … TO`, `UNLOAD`, `INTO OUTFILE` and the like: rows that go to a file or URL. */
  unloads?: (SqlRows & { toFile: string })[];
  /** Set if the text changes where unqualified tables lie, as `USE` does. That holds for the rest of the connection. */
  current?: { database?: SqlIdentifier; schema: SqlIdentifier[] };
  /** The variables that it assigns, by lower-case name, where they last as long as the connection. */
  variables?: Map<string, SqlValue>;
  /** Once for each place that calls one. Those that the text itself declares are left out. */
  calls?: SqlCall[];
  /** The procedures and functions that it creates, with their `CREATE` statements. */
  created?: { name: SqlIdentifier[]; span: SqlSpan }[];
  /** The gaps of statements that may have written anything, such as a temporary table of an earlier text. */
  blindSpots?: SqlGap[];
  /** The values that a procedure or function hands back through a `?`, by its index. */
  outputs?: Map<number, SqlOutput>;
  /** Statements whose lineage is missing or known at table level only. */
  gaps: SqlGap[];
}

export interface SqlOutput extends SqlValue {
  influences: SqlInfluence[];
  /** For a cursor or a record. */
  rows?: SqlRows;
}

/** The code of a procedure, a function, a package or a view, or of a table's triggers. */
export interface SqlCode {
  /** `CREATE` statements. Overloads give several, and so do a package's head and body. */
  texts: SqlText[];
  /** What is doubtful about them, or why there are none though some were found. */
  gap?: SqlGap;
  /** Where the tables lie that it does not qualify. Without it, they lie where its caller's do. */
  home?: SqlHome;
  /** In place of code: the tables that the configuration says it uses. */
  described?: { reads: SqlIdentifier[][]; writes: SqlIdentifier[][] };
}

export interface SqlHome {
  database?: SqlIdentifier;
  schema: SqlIdentifier[];
  /** Schemas that come before `schema` for the objects that are defined in them. */
  preferred?: SqlIdentifier[];
}

/** What the database holds. Names are qualified as far as the text qualifies them. */
export interface SqlCatalog {
  code(kind: 'routine' | 'package' | 'triggers' | 'view', name: SqlIdentifier[]): SqlCode | undefined;
  isDefined(name: SqlIdentifier[]): boolean;
}

export interface SqlOptions {
  dialect: Dialect;
  /**
   * What is known of a table from elsewhere. Asked only when the text alone leaves a question open.
   * `complete` means all of its columns, in the table's order.
   */
  columnsOf?(table: SqlTable): { names: string[]; complete: boolean; skipped?: string[] } | undefined;
  catalog?: SqlCatalog;
  /** Set when the text is itself a definition. */
  home?: SqlHome;
  /** The index of a hole that stands for what an earlier text left in a variable. */
  holeOfVariable?(name: string): number | undefined;
}
