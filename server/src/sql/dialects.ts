/** What differs between databases. A new one is a row of `dialects`, and the code asks only for these rules. */

export interface DialectRules {
  /** The case to which unquoted table names are folded. With `ignore`, quoted ones are folded too. */
  tableCase: 'lower' | 'upper' | 'ignore' | 'exact';
  /** `[order id]` is a name, not a subscript. */
  bracketNames?: boolean;
  /** `"text"` is a string, not a name. Such dialects also compare in `SELECT @v = a`, and write `CONVERT(a, type)`. */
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
  /** A comment may hold others, each of which must be closed. */
  nestedComments?: boolean;
  /** `# text` is a comment. */
  hashComments?: boolean;
  /** `my-project.sales.orders` is a table's name, with or without backticks. */
  pathNames?: boolean;
  /** Transact-SQL: `total = a + b` names a column, `IF` starts a statement, `CONVERT` takes its type first. */
  transactSql?: boolean;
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
  /** Set while a routine's body or a block is read, where `INTO total` names a variable. */
  inBlock?: boolean;
  /** A routine's body is a string, in which `DECLARE` opens a block. */
  quotedBodies?: boolean;
  /** In a routine, a variable hides a column of its name. Elsewhere the column wins. */
  variablesHideColumns?: boolean;
  /** In a routine's queries, a variable is written `:total`, and a bare name is a column. */
  colonVariables?: boolean;
  /** The text of a comment that starts with `/*!50001` is run. */
  versionedComments?: boolean;
  /** Routines of one name may differ in their parameters. */
  overloads?: boolean;
  /** The names that it finds in a system schema, whatever the current one is. */
  catalogSchemas?: [names: RegExp, schema: string][];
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
  /** `SEL`, `INS`, `UPD` and `DEL` are verbs, and `INSERT t (1, 2)` needs no `VALUES`. */
  shortForms?: boolean;
  /** `shipped + 3 DAYS` is date arithmetic, not an alias. */
  labelledDurations?: boolean;
  /** Date parts are strings, so `day` in `date_trunc(day, a)` is a column. */
  quotedDateParts?: boolean;
  /** The date part comes last, as in `date_trunc(shipped, day)`. */
  datePartLast?: boolean;
  /** `address.city` may be a field of the column `address`. */
  structFields?: boolean;
  /** Its own name for `dual`, in lower case. */
  dummyTable?: string;
  /** Words such as `SYSDATE` that give a value and are no column, beside the standard ones. */
  valueWords?: string[];
  /** Which of `DIALECT_KEYWORDS` it has. */
  keywords?: string[];
}

const mysqlKeywords =
  `DISTINCTROW HIGH_PRIORITY LOW_PRIORITY STRAIGHT_JOIN SQL_BIG_RESULT SQL_SMALL_RESULT SQL_BUFFER_RESULT
  SQL_CACHE SQL_NO_CACHE SQL_CALC_FOUND_ROWS FULLTEXT SPATIAL SEPARATOR RETURNING`.split(/\s+/);
const postgresKeywords = ['ISNULL', 'NOTNULL', 'PLACING', 'PASSING', 'RETURNING'];
const transactKeywords = ['APPLY', 'HOLDLOCK', 'NOHOLDLOCK', 'OUTPUT'];

/** Keywords in some databases, and names like any other in the rest. */
export const DIALECT_KEYWORDS = new Set([...mysqlKeywords, ...postgresKeywords, ...transactKeywords, 'QUALIFY']);

const postgres: DialectRules = {
  tableCase: 'lower',
  selectsProcedures: true,
  nestedComments: true,
  quotedBodies: true,
  catalogSchemas: [[/^(?:pg_|gp_(?:segment_conf|distribution_pol|id$))/i, 'pg_catalog']],
  overloads: true,
  quotedDateParts: true,
  valueWords: ['USER', 'CURRENT_SCHEMA', 'CURRENT_CATALOG', 'CURRENT_ROLE'],
  keywords: postgresKeywords,
};
const sqlServer: DialectRules = {
  tableCase: 'ignore',
  bracketNames: true,
  transactSql: true,
  nestedComments: true,
  optionalSemicolons: true,
  implicitRecursion: true,
  noGroupAliases: true,
  valueWords: ['USER'],
  keywords: transactKeywords,
};
const oracleWords = ['SYSDATE', 'SYSTIMESTAMP', 'ROWNUM', 'ROWID'];

/** A user's table may well be called `ALL_ORDERS` or `USER_ROLES`, so the dictionary's views are spelt out. */
const ORACLE_DICTIONARY =
  /^(?:G?V\$\w+|DBA_\w+|(?:ALL|USER)_(?:(?:ALL_|PART_|EXTERNAL_)?TABLES|TAB_\w+|COL_COMMENTS|CONS_COLUMNS|CONSTRAINTS|INDEXES|IND_\w+|OBJECTS|M?VIEWS|SEQUENCES|SYNONYMS|TRIGGERS|SOURCE|PROCEDURES|ARGUMENTS|DEPENDENCIES|SEGMENTS|ERRORS|DB_LINKS|TABLESPACES|SCHEDULER_\w+)|ALL_USERS|NLS_\w+_PARAMETERS)$/i;

export type Dialect = keyof typeof dialects;

export const dialects = {
  generic: {
    tableCase: 'exact',
    bracketNames: true,
    optionalSemicolons: true,
    implicitRecursion: true,
    valueWords: [...oracleWords, 'CURRENT_SCHEMA', 'CURRENT_CATALOG', 'CURRENT_ROLE'],
    keywords: [...DIALECT_KEYWORDS],
  },
  postgres,
  greenplum: postgres,
  redshift: {
    ...postgres,
    quotedDateParts: false,
    selectsProcedures: false,
    catalogSchemas: [[/^(?:pg|stl|stv|svl|svv|svcs)_/i, 'pg_catalog']],
    lateralAliases: true,
    valueWords: ['USER', 'SYSDATE', 'CURRENT_SCHEMA'],
    keywords: [...postgresKeywords, 'QUALIFY'],
  },
  netezza: {
    tableCase: 'upper',
    quotedDateParts: true,
    lateralAliases: true,
    valueWords: ['USER', 'ROWID', 'CURRENT_SCHEMA', 'CURRENT_CATALOG'],
    keywords: ['ISNULL', 'NOTNULL'],
  },
  mysql: {
    tableCase: 'exact',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    hashComments: true,
    noSchemas: true,
    havingPrefersAliases: true,
    createAddsColumns: true,
    variablesHideColumns: true,
    versionedComments: true,
    valueWords: ['UTC_DATE', 'UTC_TIME', 'UTC_TIMESTAMP', 'CURRENT_ROLE'],
    keywords: mysqlKeywords,
  },
  mssql: {
    ...sqlServer,
    catalogSchemas: [
      [
        /^sys(?:objects|columns|indexes|types|users|comments|databases|processes|constraints|foreignkeys|files|logins)$/i,
        'sys',
      ],
    ],
  },
  sybase: { ...sqlServer, noGroupAliases: false },
  oracle: {
    tableCase: 'upper',
    catalogSchemas: [[ORACLE_DICTIONARY, 'SYS']],
    declareOpensBlock: true,
    implicitRecursion: true,
    noGroupAliases: true,
    quotedDateParts: true,
    valueWords: [...oracleWords, 'USER', 'UID', 'LEVEL', 'DBTIMEZONE', 'SESSIONTIMEZONE', 'CONNECT_BY_ISLEAF'],
    keywords: ['APPLY', 'PASSING', 'RETURNING'],
  },
  db2: {
    tableCase: 'upper',
    implicitRecursion: true,
    noGroupAliases: true,
    labelledDurations: true,
    overloads: true,
    valueWords: ['USER', 'SYSDATE', 'CURRENT_SCHEMA'],
    keywords: ['PASSING', 'PLACING', 'RETURNING', 'ISNULL', 'NOTNULL'],
  },
  teradata: {
    tableCase: 'ignore',
    lateralAliases: true,
    noSchemas: true,
    suffixCasts: true,
    shortForms: true,
    valueWords: ['USER', 'DATE', 'TIME', 'CURRENT_ROLE'],
    keywords: ['QUALIFY', 'PASSING'],
  },
  sqlite: {
    tableCase: 'ignore',
    bracketNames: true,
    implicitRecursion: true,
    noSchemas: true,
    keywords: ['ISNULL', 'NOTNULL', 'RETURNING'],
  },
  access: {
    tableCase: 'ignore',
    doubleQuotedStrings: true,
    bangQualifies: true,
    keywords: ['DISTINCTROW'],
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
    keywords: ['QUALIFY', 'STRAIGHT_JOIN', 'PLACING'],
  },
  snowflake: {
    tableCase: 'upper',
    columnPositions: true,
    dollarVariables: true,
    colonVariables: true,
    overloads: true,
    backslashEscapes: true,
    declareOpensBlock: true,
    implicitRecursion: true,
    lateralAliases: true,
    keywords: ['QUALIFY'],
  },
  bigquery: {
    tableCase: 'exact',
    doubleQuotedStrings: true,
    backslashEscapes: true,
    hashComments: true,
    pathNames: true,
    datePartLast: true,
    structFields: true,
    valueWords: ['CURRENT_DATETIME'],
    keywords: ['QUALIFY'],
  },
  hana: {
    tableCase: 'upper',
    dummyTable: 'dummy',
    colonVariables: true,
    noGroupAliases: true,
    valueWords: ['CURRENT_UTCDATE', 'CURRENT_UTCTIMESTAMP', 'CURRENT_SCHEMA'],
    keywords: ['PASSING', 'RETURNING'],
  },
} satisfies Record<string, DialectRules>;
