import { DATABASES } from './databases';

/** How OpenLineage names the datasets of one kind of store. docs/names.md prints this table. */
export interface Convention {
  store: string;
  scheme: string;
  /** The forms of the namespace and of a name, for people. */
  namespace: string;
  name: string;
  /** What the namespace must match. */
  shape: RegExp;
  port?: number;
  /** Schemes that other producers, drivers or tutorials use for the same store. */
  synonyms?: string[];
  /** Set if its names are paths. A `key` has no leading slash. */
  path?: 'absolute' | 'key';
}

const HOST = String.raw`[a-z\d_][a-z\d_.-]*`;
const shape = (pattern: string): RegExp => new RegExp(`^${pattern.replaceAll('HOST', HOST)}$`);
const TABLE = 'database.schema.table';
const AZURE = 'container@account.dfs.core.windows.net';
const AZURE_SHAPE = String.raw`HOST@HOST\.dfs\.core\.windows\.net`;

function server(store: string, scheme: string, name: string, more: Partial<Convention> = {}): Convention {
  const { port } = DATABASES.find(({ system }) => system === scheme) ?? {};
  return {
    store,
    scheme,
    name,
    port,
    namespace: `${scheme}://host:port`,
    shape: shape(`${scheme}://HOST:\\d+`),
    ...more,
  };
}

function other(
  store: string,
  namespace: string,
  name: string,
  pattern: string,
  more: Partial<Convention> = {},
): Convention {
  return { store, scheme: schemeOf(namespace), namespace, name, shape: shape(pattern), ...more };
}

// prettier-ignore
export const CONVENTIONS: Convention[] = [
  server('PostgreSQL, Greenplum', 'postgres', TABLE, { synonyms: ['postgresql', 'greenplum'] }),
  server('MySQL, MariaDB, Aurora', 'mysql', 'database.table', { synonyms: ['mariadb'] }),
  // Spark writes `sqlserver`, and so does every tool for Synapse.
  server('SQL Server, Synapse', 'mssql', TABLE, { synonyms: ['sqlserver'], shape: shape(String.raw`(?:mssql://HOST(?::\d+|/[\w.-]+)|sqlserver://HOST(?::\d+)?(?:/[\w.-]+)?)`) }),
  server('Oracle', 'oracle', 'service.schema.table'),
  server('Db2', 'db2', TABLE),
  server('Teradata', 'teradata', 'database.table'),
  server('Sybase', 'sybase', TABLE),
  server('Netezza', 'netezza', TABLE),
  server('Vertica', 'vertica', TABLE),
  server('SAP HANA', 'hana', 'schema.table', { synonyms: ['sap'] }),
  server('Firebird', 'firebird', 'database.table', { synonyms: ['firebirdsql'] }),
  server('Hive, and Iceberg in a Hive metastore', 'hive', 'database.table', { synonyms: ['hive2'] }),
  server('Impala', 'impala', 'database.table'),
  server('Trino', 'trino', 'catalog.schema.table'),
  server('OceanBase', 'oceanbase', 'database.table'),
  server('Cassandra', 'cassandra', 'keyspace.table'),
  other('IBM i', 'as400://host', 'library.table', String.raw`as400://HOST(?::\d+)?`),
  other('Snowflake, by organisation', 'snowflake://organisation-account', TABLE, String.raw`snowflake://\w+-[\w-]+`),
  other('Snowflake, by locator', 'snowflake://locator.region.cloud', TABLE, String.raw`snowflake://\w+\.HOST\.(?:aws|azure|gcp)`),
  server('Redshift', 'redshift', TABLE, { namespace: 'redshift://cluster.region:port' }),
  other('BigQuery', 'bigquery', 'project.dataset.table', 'bigquery'),
  other('Athena', 'awsathena://athena.region.amazonaws.com', 'catalog.database.table', String.raw`awsathena://athena\.HOST\.amazonaws\.com`, { synonyms: ['athena'] }),
  other('Glue, and Iceberg in Glue', 'arn:aws:glue:region:account', 'table/database/table', String.raw`arn:aws[\w-]*:glue:HOST:\d{12}`),
  other('S3', 's3://bucket', 'key', 's3://HOST', { synonyms: ['s3a', 's3n'], path: 'key' }),
  other('Google Cloud Storage', 'gs://bucket', 'key', 'gs://HOST', { synonyms: ['gcs'], path: 'key' }),
  other('Azure Blob Storage', `wasbs://${AZURE}`, 'key', `wasbs://${AZURE_SHAPE}`, { synonyms: ['wasb'], path: 'key' }),
  other('Azure Data Lake Storage', `abfss://${AZURE}`, 'key', `abfss://${AZURE_SHAPE}`, { synonyms: ['abfs'], path: 'key' }),
  other('HDFS', 'hdfs://host:port', '/path', String.raw`hdfs://HOST(?::\d+)?`, { path: 'absolute' }),
  other('SFTP, FTP, SCP, Windows shares', 'file://host', '/path', String.raw`file://HOST(?::\d+)?`, { synonyms: ['sftp', 'ftp', 'ftps', 'scp'], path: 'absolute' }),
  other('Local files', 'file', '/path', 'file', { path: 'absolute' }),
  server('Kafka', 'kafka', 'topic', { port: 9092 }),
  other('Pub/Sub', 'pubsub', 'topic:project:id', 'pubsub'),
];

export function schemeOf(namespace: string): string {
  return /^[^:]*/.exec(namespace.replace(/^jdbc:/i, ''))?.[0].toLowerCase() ?? '';
}

/** The conventions for a namespace's scheme. Snowflake has two, and a scheme that a team made up has none. */
export function conventionsOf(namespace: string): Convention[] {
  const scheme = schemeOf(namespace);
  if (scheme === 'arn' && !namespace.includes(':glue:')) return [];
  return CONVENTIONS.filter((each) => each.scheme === scheme || each.synonyms?.includes(scheme));
}

/** Why a catalog could not store the namespace. The sentence does not quote it, as it may hold a password. */
export function faultOfNamespace(namespace: string): string | undefined {
  if (/:\/\/[^/]*:[^/]*@/.test(namespace)) return 'A namespace must not hold a user name or a password.';
  const isStorable = /^[A-Za-z0-9_.:/@+-]{1,500}$/.test(namespace);
  return isStorable ? undefined : 'Use only letters, digits and _ . : / @ + -, which Marquez can store.';
}

/** How a namespace departs from what other tools write. The sentence does not quote it, as it may hold a password. */
export function adviceOnNamespace(namespace: string): string | undefined {
  const conventions = conventionsOf(namespace);
  if (conventions.length === 0 || conventions.some((each) => each.shape.test(namespace))) return undefined;
  const forms = conventions.map((each) => each.namespace).join(' or ');
  return `Other tools write this store's namespace as ${forms}, in lower case, so this one will not join theirs.`;
}
