import type { Dialect } from './model';

export interface DialectRules {
  /** How unquoted table names compare. `ignore` holds for quoted ones too. */
  tableCase: 'lower' | 'upper' | 'ignore' | 'exact';
  /** `[order id]` is a name, not a subscript. */
  bracketNames?: boolean;
  /** `"text"` is a string, not a name. */
  doubleQuotedStrings?: boolean;
  /** `'it\'s'` is one string. */
  backslashEscapes?: boolean;
  /** `orders!id` is `orders.id`. */
  bangQualifies?: boolean;
  /** `$1` is a table's first column, not a parameter. */
  columnPositions?: boolean;
  /** `SET day = …` gives `$day` its value. */
  dollarVariables?: boolean;
  /** `SELECT refresh_sales()` is the usual way to run a procedure. */
  selectsProcedures?: boolean;
  /** `# text` is a comment. */
  hashComments?: boolean;
  /** `my-project.sales.orders` is a table's name, in one pair of backticks or none. */
  pathNames?: boolean;

  /** Transact-SQL: `total = a + b` names a column, `IF` starts a statement, `CONVERT` takes its type first. */
  transact?: boolean;
  /** `HAVING n > 1` means the select item `n`, even if a table has such a column. */
  havingPrefersAliases?: boolean;
  /** `INSERT … PARTITION (day = 1)` gives values to columns; elsewhere it names partitions. */
  partitionValues?: boolean;
  /** `CREATE TABLE t (a int) AS SELECT b` has both columns; elsewhere the list renames those of the query. */
  createAddsColumns?: boolean;
  /** Statements need no `;` between them. */
  optionalSemicolons?: boolean;
  /** `DECLARE` opens a block whose variables look like columns. */
  declareOpensBlock?: boolean;
  /** A CTE may name itself without `RECURSIVE`. */
  implicitRecursion?: boolean;
  /** `SELECT a + 1 AS b, b * 2 … WHERE b > 0` is allowed. */
  lateralAliases?: boolean;
  /** `GROUP BY` and `HAVING` cannot see the select list's aliases. */
  noGroupAliases?: boolean;
  /** `USE x` names what qualifies a table directly: there is no schema between them. */
  noSchemas?: boolean;
  /** `amount (INTEGER)` is a cast. */
  suffixCasts?: boolean;
  /** `SEL`, `INS`, `UPD` and `DEL`; `INSERT t (1, 2)` without `VALUES`. */
  shortVerbs?: boolean;
  /** `shipped + 3 DAYS` is date arithmetic, not an alias. */
  labelledDurations?: boolean;
  /** Date parts are strings, so `day` in `date_trunc(day, a)` is a column. */
  quotedDateParts?: boolean;
  /** `address.city` may be a field of the column `address`. */
  structFields?: boolean;
  /** Its own name for `dual`, in lower case. */
  dummyTable?: string;
  /** Bare words that give a value, beside the standard ones. */
  niladic?: string[];
}

const postgres: DialectRules = {
  tableCase: 'lower',
  selectsProcedures: true,
  quotedDateParts: true,
  niladic: ['USER'],
};
const transactSql: DialectRules = {
  tableCase: 'ignore',
  bracketNames: true,
  transact: true,
  optionalSemicolons: true,
  implicitRecursion: true,
  noGroupAliases: true,
  niladic: ['USER'],
};
const oracleWords = ['SYSDATE', 'SYSTIMESTAMP', 'ROWNUM', 'ROWID'];

export const dialects: Record<Dialect, DialectRules> = {
  generic: {
    tableCase: 'exact',
    bracketNames: true,
    optionalSemicolons: true,
    implicitRecursion: true,
    niladic: oracleWords,
  },
  postgres,
  greenplum: postgres,
  redshift: {
    ...postgres,
    quotedDateParts: false,
    selectsProcedures: false,
    lateralAliases: true,
    niladic: ['USER', 'SYSDATE'],
  },
  netezza: { tableCase: 'upper', quotedDateParts: true, lateralAliases: true, niladic: ['USER', 'ROWID'] },
  mysql: {
    tableCase: 'exact',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    hashComments: true,
    noSchemas: true,
    havingPrefersAliases: true,
    createAddsColumns: true,
    niladic: ['UTC_DATE', 'UTC_TIME', 'UTC_TIMESTAMP'],
  },
  mssql: transactSql,
  sybase: { ...transactSql, noGroupAliases: false },
  oracle: {
    tableCase: 'upper',
    declareOpensBlock: true,
    implicitRecursion: true,
    noGroupAliases: true,
    quotedDateParts: true,
    niladic: [...oracleWords, 'USER', 'UID', 'LEVEL', 'DBTIMEZONE', 'SESSIONTIMEZONE', 'CONNECT_BY_ISLEAF'],
  },
  db2: {
    tableCase: 'upper',
    implicitRecursion: true,
    noGroupAliases: true,
    labelledDurations: true,
    niladic: ['USER', 'SYSDATE'],
  },
  teradata: {
    tableCase: 'ignore',
    lateralAliases: true,
    noSchemas: true,
    suffixCasts: true,
    shortVerbs: true,
    niladic: ['USER', 'DATE', 'TIME'],
  },
  sqlite: { tableCase: 'ignore', bracketNames: true, implicitRecursion: true, noSchemas: true },
  access: {
    tableCase: 'ignore',
    doubleQuotedStrings: true,
    bangQualifies: true,
    bracketNames: true,
    lateralAliases: true,
    noSchemas: true,
  },
  hive: {
    tableCase: 'ignore',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    noSchemas: true,
    structFields: true,
    partitionValues: true,
  },
  snowflake: {
    tableCase: 'upper',
    columnPositions: true,
    dollarVariables: true,
    backslashEscapes: true,
    declareOpensBlock: true,
    implicitRecursion: true,
    lateralAliases: true,
  },
  bigquery: {
    tableCase: 'exact',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    hashComments: true,
    pathNames: true,
    structFields: true,
    niladic: ['CURRENT_DATETIME'],
  },
  hana: {
    tableCase: 'upper',
    dummyTable: 'dummy',
    noGroupAliases: true,
    niladic: ['CURRENT_UTCDATE', 'CURRENT_UTCTIMESTAMP'],
  },
};
