import { render, textOf } from '../../java/value';
import { connectionFromUrl, option, oracleAddress, type Connection } from '../../naming/connection';
import type { DatabaseFamily } from '../../naming/databases';
import { firstSet, isBlank, withPieces, type NamePart } from '../../naming/name-part';
import { connectionSite } from '../existing-connection';
import type { Site } from '../site';

/** Where a database component connects. `family` is undefined for JDBC components, whose URL says it. */
export function connectionOf(site: Site, family: DatabaseFamily | undefined, setting?: string): Connection {
  const owner = connectionSite(site, setting);
  const opened = owner.connection ?? ownConnection(owner, family);
  const connection = owner.current ? { ...opened, current: owner.current } : opened;
  if (site.hasLostConnection) return { ...connection, host: site.partOf(undefined), hasNoHost: true };
  // Cassandra's connection is to the cluster, and each component names its keyspace.
  if (site.settings.has('KEY_SPACE'))
    return { ...connection, database: firstSet(site.part('KEY_SPACE'), connection.database) };
  const hasOwnSchema = site.settings.isOn('USE_ALTERNATE_SCHEMA') && owner !== site;
  return hasOwnSchema ? { ...connection, schema: site.part('ALTERNATE_SCHEMA') } : connection;
}

/** The first connection of a shared name wins, so a caller's overrides the child's own settings. */
export function openConnection(site: Site, family: DatabaseFamily | undefined): void {
  const { settings, run } = site;
  const isShared = settings.isOn('USE_SHARED_CONNECTION') || settings.isOn('shareConnection');
  const name = isShared ? render(site.part('SHARED_CONNECTION_NAME', 'sharedConnectionName').pieces) : undefined;
  site.sharedName = name;
  const own = ownConnection(site, family);
  const shared = name === undefined ? undefined : run.sharedConnections.get(name);
  // Writers still put this component's own schema before their table.
  site.connection = shared ? { ...shared, schema: firstSet(own.schema, shared.schema) } : own;
  if (name !== undefined && !shared) run.sharedConnections.set(name, own);
}

function ownConnection(site: Site, family: DatabaseFamily | undefined): Connection {
  const { settings } = site;
  const user = site.part('USER', 'connection.userPassword.userId');
  if (!family)
    return connectionFromUrl(site.part('connection.jdbcUrl', 'URL', 'configuration.dataSet.dataStore.jdbcUrl'), user);
  if (family.system === 'snowflake') return snowflakeConnection(site, family);
  if (family.system === 'bigquery')
    return {
      family,
      host: site.part('PROJECT_ID'),
      database: site.part('PROJECT_ID'),
      schema: site.part('DATASET'),
    };
  const storage = site.find(settings.value('HIVE_STORAGE_CONFIGURATION'));
  const address = storage ? site.run.siteOf(storage) : site;
  const common = {
    family,
    host: address.part('HOST', 'SERVER'),
    port: address.part('PORT'),
    database: site.part('HIVE_DATABASE_NAME', 'DBNAME', 'KEY_SPACE', 'DATABASE'),
    schema: site.part('TABLESCHEMA', 'DB_SCHEMA', 'SCHEMA_DB'),
    user,
    options: [site.part('PROPERTIES')],
  };
  return family.system === 'oracle'
    ? { ...common, ...oracleVariant(site, family), user, schema: common.schema }
    : common;
}

/** Each kind of Oracle connection has its own setting, and the others keep stale values. */
function oracleVariant(site: Site, family: DatabaseFamily): Partial<Connection> {
  const none = { port: undefined, database: undefined };
  switch (site.settings.value('CONNECTION_TYPE')) {
    case 'ORACLE_RAC':
      return { ...none, ...oracleAddress(family, site.part('RAC_URL')) };
    case 'ORACLE_OCI':
      return { ...none, ...oracleAddress(family, site.part('LOCAL_SERVICE_NAME')) };
    case 'ORACLE_WALLET':
      return { ...none, ...connectionFromUrl(site.part('JDBC_URL')), family };
    default:
      return {};
  }
}

const SNOWFLAKE_REGIONS: Record<string, string | undefined> = {
  AWS_US_WEST: '',
  AZURE_EAST_US_2: 'east-us-2.azure',
  AZURE_WEST_EUROPE: 'west-europe.azure',
};

function snowflakeConnection(site: Site, family: DatabaseFamily): Connection {
  const prefix = site.settings.has('connection.account') ? 'connection.' : '';
  const part = (name: string): NamePart => site.part(prefix + name);
  const account = part('account');
  const listed = site.settings.value(`${prefix}region`);
  const region = site.settings.isOn(`${prefix}useCustomRegion`)
    ? part('customRegionID')
    : firstSet(
        part('regionID'),
        withPieces(
          account,
          SNOWFLAKE_REGIONS[listed] ?? listed.replace(/^AWS_/, '').toLowerCase().replaceAll('_', '-'),
        ),
      );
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
