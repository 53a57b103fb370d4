import { render, textOf } from '../../java/value';
import { connectionFromUrl, option, oracleAddress, type Connection } from '../../naming/connection';
import type { DatabaseFamily } from '../../naming/databases';
import { firstSet, isBlank, joinPath, withPieces, type NamePart } from '../../naming/name-part';
import type { ComponentContext } from '../context/index';
import { connectionOwner } from '../context/session';

/** Where a database component connects. `family` is undefined for JDBC components, whose URL says it. */
export function connectionOf(
  context: ComponentContext,
  family: DatabaseFamily | undefined,
  setting?: string,
): Connection {
  const { settings, session } = context;
  const owner = connectionOwner(context, setting);
  const opened = owner.session.connection ?? ownConnection(owner, family);
  const connection = owner.session.current ? { ...opened, current: owner.session.current } : opened;
  if (session.hasLostConnection) return { ...connection, host: settings.partOf(undefined), hasNoHost: true };
  // Cassandra's connection is to the cluster, and each component names its keyspace.
  if (settings.text('KEY_SPACE', 'KEY_SPACE_DATASTAX'))
    return { ...connection, database: firstSet(settings.part('KEY_SPACE', 'KEY_SPACE_DATASTAX'), connection.database) };
  const hasOwnSchema = settings.isOn('USE_ALTERNATE_SCHEMA') && owner !== context;
  return hasOwnSchema ? { ...connection, schema: settings.part('ALTERNATE_SCHEMA') } : connection;
}

/** The first connection to open under a shared name wins. So a child uses its caller's, not its own settings. */
export function openConnection(context: ComponentContext, family: DatabaseFamily | undefined): void {
  const { walk, settings, session } = context;
  const isShared = settings.isOn('USE_SHARED_CONNECTION', 'shareConnection');
  const name = isShared ? render(settings.part('SHARED_CONNECTION_NAME', 'sharedConnectionName').pieces) : undefined;
  session.sharedName = name;
  const own = ownConnection(context, family);
  const shared = name === undefined ? undefined : walk.sharedConnections.get(name);
  // Output components still put this component's own schema before their table's name.
  session.connection = shared ? { ...shared, schema: firstSet(own.schema, shared.schema) } : own;
  if (name !== undefined && !shared) walk.sharedConnections.set(name, own);
}

const JDBC_URL = ['connection.jdbcUrl', 'URL', 'configuration.dataSet.dataStore.jdbcUrl'];

function ownConnection(context: ComponentContext, family: DatabaseFamily | undefined): Connection {
  const { walk, settings } = context;
  const user = settings.part('USER', 'connection.userPassword.userId');
  if (!family) return connectionFromUrl(settings.part(...JDBC_URL), user);
  if (family.system === 'snowflake') return snowflakeConnection(context, family);
  if (family.system === 'bigquery') {
    const project = settings.part('PROJECT_ID');
    return { family, host: project, database: project, schema: settings.part('DATASET') };
  }
  const file = /^(?:hsqldb|derby)$/.test(family.system) ? embeddedFile(context, family) : undefined;
  if (file) return { family: { ...family, isFile: true, levels: [] }, host: file, database: file };
  const storage = context.find(settings.value('HIVE_STORAGE_CONFIGURATION'));
  const address = storage ? walk.contextOf(storage) : context;
  const common = {
    family,
    host: address.settings.part('HOST', 'SERVER', 'TDPID', 'VNODE'),
    port: address.settings.part('PORT'),
    database: settings.part(
      ...(family.system === 'hsqldb' ? ['DATABASE_ALIAS'] : []),
      'HIVE_DATABASE_NAME',
      'DBNAME',
      'KEY_SPACE',
      'DATABASE',
    ),
    schema: settings.part('TABLESCHEMA', 'DB_SCHEMA', 'SCHEMA_DB'),
    user,
    options: [settings.part('PROPERTIES')],
  };
  return family.system === 'oracle'
    ? { ...common, ...oracleVariant(context, family), user, schema: common.schema }
    : common;
}

/** HSQLDB and Derby can run inside the job, on a file or in memory. Their server's settings are then stale. */
function embeddedFile({ settings }: ComponentContext, { system }: DatabaseFamily): NamePart | undefined {
  const mode = settings.value(system === 'derby' ? 'FRAMEWORK_TYPE' : 'RUNNING_MODE');
  if (mode === 'HSQLDB_IN_MEMORY') return settings.part('DBNAME');
  const isFile = /PERSISTENT|EMBEDED/.test(mode);
  return isFile
    ? joinPath(
        settings.part('DBPATH', 'DBPATH_HSQL', 'DBROOTPATH'),
        settings.part('DBNAME_HSQL', 'DBNAME_JAVADB', 'DBNAME'),
      )
    : undefined;
}

/** Each kind of Oracle connection has its own setting, and the others keep stale values. */
function oracleVariant({ settings }: ComponentContext, family: DatabaseFamily): Partial<Connection> {
  const none = { port: undefined, database: undefined };
  switch (settings.value('CONNECTION_TYPE')) {
    case 'ORACLE_RAC':
      return { ...none, ...oracleAddress(family, settings.part('RAC_URL')) };
    case 'ORACLE_OCI':
      return { ...none, ...oracleAddress(family, settings.part('LOCAL_SERVICE_NAME')) };
    case 'ORACLE_WALLET':
      return { ...none, ...connectionFromUrl(settings.part('JDBC_URL')), family };
    default:
      return {};
  }
}

const SNOWFLAKE_REGIONS: Record<string, string | undefined> = {
  AWS_US_WEST: '',
  AZURE_EAST_US_2: 'east-us-2.azure',
  AZURE_WEST_EUROPE: 'west-europe.azure',
};

function snowflakeConnection({ settings }: ComponentContext, family: DatabaseFamily): Connection {
  const prefix = settings.has('connection.account') ? 'connection.' : '';
  const part = (name: string): NamePart => settings.part(prefix + name);
  const account = part('account');
  const listed = settings.value(`${prefix}region`);
  const listedId = SNOWFLAKE_REGIONS[listed] ?? listed.replace(/^AWS_/, '').toLowerCase().replaceAll('_', '-');
  const isCustom = settings.isOn(`${prefix}useCustomRegion`);
  const region = isCustom ? part('customRegionID') : firstSet(part('regionID'), withPieces(account, listedId));
  // The account is sometimes a whole URL, with the database among its parameters.
  const options = textOf({ pieces: account.pieces, uses: [] })?.includes('?') ? [account] : [];
  const pick = (name: string, parameter: string): NamePart | undefined =>
    isBlank(part(name)) ? (option(options, parameter) ?? part(name)) : part(name);
  return {
    family,
    host: account,
    region,
    database: pick('db', 'db'),
    schema: pick('schemaName', 'schema'),
    options: [...options, part('jdbcParameters')],
  };
}
