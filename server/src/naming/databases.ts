import type { Dialect } from '../sql/model';

/** A family of databases. Adding a row gives it its names, its SQL dialect and all of its components. */
export interface DatabaseFamily {
  system: string;
  /** The namespace's scheme, where it is not `system`. */
  scheme?: string;
  /** What its components' names start with after the `t`: `Mysql` for tMysqlInput. */
  components: string[];
  /** Its JDBC subprotocols. */
  jdbc: string[];
  dialect: Dialect;
  port?: number;
  /** What stands before the table in a name. */
  levels: ('database' | 'schema')[];
  /** The database is a file, and there is no server. */
  isFile?: boolean;
  defaultDatabase?: string;
  /** The value `USER` means the login's name, as in Oracle. */
  defaultSchema?: string;
  /** The case into which it turns an unquoted name. */
  fold?: 'lower' | 'upper';
  foldsQuoted?: boolean;
  ignoresCase?: 'columns' | 'all';
  /** Talend's output components quote table and column names for it, so those keep their case. */
  writersQuote?: boolean;
  /** Its JDBC URL ends in `/database/schema`. */
  schemaInPath?: boolean;
}

const BOTH: DatabaseFamily['levels'] = ['database', 'schema'];
const LIKE_POSTGRES = { levels: BOTH, defaultSchema: 'public', fold: 'lower' } as const;
const LIKE_SYBASE = { levels: BOTH, defaultSchema: 'dbo', ignoresCase: 'all' } as const;

// prettier-ignore
export const DATABASES: DatabaseFamily[] = [
  { system: 'postgres', components: ['Postgresql', 'PostgresPlus'], jdbc: ['postgresql', 'edb'], dialect: 'postgres', port: 5432, ...LIKE_POSTGRES, writersQuote: true },
  { system: 'greenplum', scheme: 'postgres', components: ['Greenplum'], jdbc: ['pivotal:greenplum'], dialect: 'greenplum', port: 5432, ...LIKE_POSTGRES, writersQuote: true },
  { system: 'redshift', components: ['Redshift', 'ParAccel'], jdbc: ['redshift:iam', 'redshift', 'paraccel'], dialect: 'redshift', port: 5439, ...LIKE_POSTGRES, foldsQuoted: true },
  { system: 'mysql', components: ['Mysql', 'AmazonMysql', 'AmazonAurora', 'MemSQL', 'SingleStore'], jdbc: ['mysql', 'mariadb'], dialect: 'mysql', port: 3306, levels: ['database'], ignoresCase: 'columns' },
  { system: 'mssql', components: ['MSSql', 'SQLDWH', 'AzureSynapse'], jdbc: ['sqlserver', 'jtds:sqlserver'], dialect: 'mssql', port: 1433, ...LIKE_SYBASE },
  { system: 'sybase', components: ['Sybase', 'SybaseIQ'], jdbc: ['sybase:tds', 'jtds:sybase'], dialect: 'sybase', port: 5000, ...LIKE_SYBASE },
  { system: 'oracle', components: ['Oracle', 'AmazonOracle'], jdbc: ['oracle:thin', 'oracle:oci8', 'oracle:oci'], dialect: 'oracle', port: 1521, levels: BOTH, defaultSchema: 'USER', fold: 'upper' },
  { system: 'db2', components: ['DB2'], jdbc: ['db2'], dialect: 'db2', port: 50000, levels: BOTH, defaultSchema: 'USER', fold: 'upper', writersQuote: true },
  { system: 'as400', components: ['AS400'], jdbc: ['as400'], dialect: 'db2', levels: ['database'], fold: 'upper' },
  { system: 'teradata', components: ['Teradata'], jdbc: ['teradata'], dialect: 'teradata', port: 1025, levels: ['database'], ignoresCase: 'all' },
  { system: 'netezza', components: ['Netezza'], jdbc: ['netezza'], dialect: 'netezza', port: 5480, levels: BOTH, defaultSchema: 'ADMIN', fold: 'upper' },
  { system: 'hana', components: ['SAPHana'], jdbc: ['sap'], dialect: 'hana', port: 30015, levels: ['schema'], defaultSchema: 'USER', fold: 'upper', writersQuote: true },
  { system: 'vertica', components: ['Vertica'], jdbc: ['vertica'], dialect: 'postgres', port: 5433, levels: BOTH, defaultSchema: 'public', ignoresCase: 'all' },
  { system: 'firebird', components: ['Firebird'], jdbc: ['firebirdsql', 'firebird'], dialect: 'generic', port: 3050, levels: ['database'], fold: 'upper' },
  { system: 'interbase', components: ['Interbase'], jdbc: ['interbase'], dialect: 'generic', port: 3050, levels: ['database'], fold: 'upper' },
  { system: 'informix', components: ['Informix'], jdbc: ['informix-sqli'], dialect: 'generic', port: 9088, levels: ['database'], fold: 'lower' },
  { system: 'exasol', components: ['EXA', 'Exasol'], jdbc: ['exa'], dialect: 'generic', port: 8563, levels: ['schema'], fold: 'upper' },
  { system: 'ingres', components: ['Ingres', 'VectorWise'], jdbc: ['ingres'], dialect: 'generic', levels: ['database'], fold: 'lower' },
  { system: 'maxdb', components: ['MaxDB'], jdbc: ['sapdb'], dialect: 'generic', port: 7210, levels: ['database'], fold: 'upper' },
  { system: 'hsqldb', components: ['HSQLDb'], jdbc: ['hsqldb'], dialect: 'generic', port: 9001, levels: ['database'], fold: 'upper' },
  { system: 'derby', components: ['JavaDB'], jdbc: ['derby'], dialect: 'generic', port: 1527, levels: ['database'], fold: 'upper' },
  { system: 'hive', components: ['Hive'], jdbc: ['hive2', 'hive'], dialect: 'hive', port: 10000, levels: ['database'], defaultDatabase: 'default', fold: 'lower', foldsQuoted: true },
  { system: 'impala', components: ['Impala'], jdbc: ['impala'], dialect: 'hive', port: 21050, levels: ['database'], defaultDatabase: 'default', fold: 'lower', foldsQuoted: true },
  { system: 'cassandra', components: ['Cassandra'], jdbc: ['cassandra'], dialect: 'generic', port: 9042, levels: ['database'], fold: 'lower' },
  { system: 'sqlite', components: ['SQLite'], jdbc: ['sqlite'], dialect: 'sqlite', levels: [], isFile: true, ignoresCase: 'columns' },
  { system: 'access', components: ['Access'], jdbc: ['ucanaccess'], dialect: 'access', levels: [], isFile: true, ignoresCase: 'columns' },
  { system: 'snowflake', components: ['Snowflake'], jdbc: ['snowflake'], dialect: 'snowflake', levels: BOTH, defaultSchema: 'PUBLIC', fold: 'upper' },
  { system: 'bigquery', components: ['BigQuery'], jdbc: ['bigquery'], dialect: 'bigquery', levels: BOTH, ignoresCase: 'columns' },
  { system: 'trino', components: [], jdbc: ['trino'], dialect: 'generic', port: 8080, levels: BOTH, fold: 'lower', foldsQuoted: true, schemaInPath: true },
  { system: 'awsathena', components: [], jdbc: ['awsathena', 'athena'], dialect: 'generic', levels: BOTH, defaultDatabase: 'awsdatacatalog', defaultSchema: 'default', fold: 'lower', foldsQuoted: true },
  { system: 'oceanbase', components: [], jdbc: ['oceanbase'], dialect: 'mysql', port: 2881, levels: ['database'], ignoresCase: 'columns' },
  // The old generic components, whose only address is the name of an ODBC data source.
  { system: 'odbc', components: ['DB'], jdbc: ['odbc'], dialect: 'generic', levels: [], isFile: true },
];

export function familyNamed(system: string): DatabaseFamily {
  return DATABASES.find((family) => family.system === system) ?? otherFamily(system);
}

/** A family for a database that has no row above, such as one behind an unknown JDBC driver. */
export function otherFamily(system: string, traits: Partial<DatabaseFamily> = {}): DatabaseFamily {
  return { system, components: [], jdbc: [], dialect: 'generic', levels: [], ...traits };
}

export function fold(family: DatabaseFamily, name: string, { isQuoted = false } = {}): string {
  if (!family.fold || (isQuoted && !family.foldsQuoted)) return name;
  return family.fold === 'lower' ? name.toLowerCase() : name.toUpperCase();
}
