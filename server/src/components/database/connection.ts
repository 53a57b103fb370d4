import { render, textOf } from '../../java/value';
import { connectionFromUrl, option, oracleAddress, type Connection } from '../../naming/connection';
import { firstSet, isBlank, withPieces, type Part } from '../../naming/part';
import type { DatabaseStore } from '../../naming/stores';
import { connectionSite } from '../existing-connection';
import type { Site } from '../site';

/** Where a database component connects. `store` is undefined for JDBC components, whose URL says it. */
export function connectionOf(site: Site, store: DatabaseStore | undefined, setting?: string): Connection {
  const owner = connectionSite(site, setting);
  const opened = owner.connection ?? ownConnection(owner, store);
  const connection = owner.current ? { ...opened, current: owner.current } : opened;
  if (site.hasLostConnection) return { ...connection, host: site.partOf(undefined), hasNoHost: true };
  // Cassandra's connection is to the cluster, and each component names its keyspace.
  if (site.settings.has('KEY_SPACE'))
    return { ...connection, database: firstSet(site.part('KEY_SPACE'), connection.database) };
  const hasOwnSchema = site.settings.isOn('USE_ALTERNATE_SCHEMA') && owner !== site;
  return hasOwnSchema ? { ...connection, schema: site.part('ALTERNATE_SCHEMA') } : connection;
}

/** The first connection of a shared name wins, so a caller's overrides the child's own settings. */
export function openConnection(site: Site, store: DatabaseStore | undefined): void {
  const { settings, run } = site;
  const isShared = settings.isOn('USE_SHARED_CONNECTION') || settings.isOn('shareConnection');
  const name = isShared ? render(site.part('SHARED_CONNECTION_NAME', 'sharedConnectionName').pieces) : undefined;
  site.sharedName = name;
  const own = ownConnection(site, store);
  const shared = name === undefined ? undefined : run.sharedConnections.get(name);
  // Writers still put this component's own schema before their table.
  site.connection = shared ? { ...shared, schema: firstSet(own.schema, shared.schema) } : own;
  if (name !== undefined && !shared) run.sharedConnections.set(name, own);
}

function ownConnection(site: Site, store: DatabaseStore | undefined): Connection {
  const { settings } = site;
  const user = site.part('USER', 'connection.userPassword.userId');
  if (!store)
    return connectionFromUrl(site.part('connection.jdbcUrl', 'URL', 'configuration.dataSet.dataStore.jdbcUrl'), user);
  if (store.system === 'snowflake') return snowflakeConnection(site, store);
  if (store.system === 'bigquery')
    return { store, host: site.part('PROJECT_ID'), database: site.part('PROJECT_ID'), schema: site.part('DATASET') };
  const storage = site.find(settings.value('HIVE_STORAGE_CONFIGURATION'));
  const address = storage ? site.run.siteOf(storage) : site;
  const common = {
    store,
    host: address.part('HOST', 'SERVER'),
    port: address.part('PORT'),
    database: site.part('HIVE_DATABASE_NAME', 'DBNAME', 'KEY_SPACE', 'DATABASE'),
    schema: site.part('TABLESCHEMA', 'DB_SCHEMA', 'SCHEMA_DB'),
    user,
    options: [site.part('PROPERTIES')],
  };
  return store.system === 'oracle' ? { ...common, ...oracleVariant(site, store), user, schema: common.schema } : common;
}

/** Each kind of Oracle connection has its own setting, and the others keep stale values. */
function oracleVariant(site: Site, store: DatabaseStore): Partial<Connection> {
  const none = { port: undefined, database: undefined };
  switch (site.settings.value('CONNECTION_TYPE')) {
    case 'ORACLE_RAC':
      return { ...none, ...oracleAddress(store, site.part('RAC_URL')) };
    case 'ORACLE_OCI':
      return { ...none, ...oracleAddress(store, site.part('LOCAL_SERVICE_NAME')) };
    case 'ORACLE_WALLET':
      return { ...none, ...connectionFromUrl(site.part('JDBC_URL')), store };
    default:
      return {};
  }
}

const SNOWFLAKE_REGIONS: Record<string, string | undefined> = {
  AWS_US_WEST: '',
  AZURE_EAST_US_2: 'east-us-2.azure',
  AZURE_WEST_EUROPE: 'west-europe.azure',
};

function snowflakeConnection(site: Site, store: DatabaseStore): Connection {
  const prefix = site.settings.has('connection.account') ? 'connection.' : '';
  const part = (name: string): Part => site.part(prefix + name);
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
  const pick = (name: string, parameter: string): Part | undefined =>
    isBlank(part(name)) ? (option(options, parameter) ?? part(name)) : part(name);
  return {
    store,
    host: account,
    region,
    database: pick('db', 'db'),
    schema: pick('schemaName', 'schema'),
    options: [...options, part('jdbcParameters')],
  };
}
