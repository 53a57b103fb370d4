import { flatten, HOLE, text, trim } from '../java/pieces';
import { render, type Piece } from '../java/value';
import type { Namer } from './namer';
import { firstSet, isBlank, isUnset, split, withPieces, type Part } from './part';
import type { StatedServer } from './stated';
import { DATABASES, otherStore, type DatabaseStore } from './stores';

/** Where a database is, as a component's settings give it. */
export interface Connection {
  store: DatabaseStore;
  /** For Snowflake, the account. */
  host: Part;
  port?: Part;
  /** For a store that is a file, its path. */
  database?: Part;
  schema?: Part;
  user?: Part;
  /** JDBC options, however separated. */
  options?: Part[];
  /** Snowflake's region, for an account locator that has none. */
  region?: Part;
  /** The URL that the rest was taken from. */
  url?: Part;
  /** The settings do not hold the host, through no fault of theirs. */
  hasNoHost?: boolean;
  /** What an `ol_dataset` variable says in place of the settings. */
  stated?: StatedServer;
  /** Where unqualified tables lie since a statement such as `USE` ran on it. */
  current?: { database?: Identifier; schema: Identifier[] };
}

export interface Identifier {
  pieces: Piece[];
  isQuoted: boolean;
}

export function connectionFromUrl(url: Part, user?: Part): Connection {
  const flat = flatten(trim(url.pieces)).toLowerCase();
  const store = DATABASES.find(({ jdbc }) => jdbc.some((protocol) => flat.startsWith(`jdbc:${protocol}:`)));
  const protocol =
    store?.jdbc.find((each) => flat.startsWith(`jdbc:${each}:`)) ?? /^jdbc:([a-z][a-z\d]*):/.exec(flat)?.[1];
  const rest = protocol && split(url, new RegExp(`^jdbc:${protocol}:(?<rest>[^]*)`, 'di'))?.rest;
  if (!protocol || !rest) {
    return { store: otherStore('jdbc'), host: flat.includes(HOLE) ? onlyHoles(url) : withPieces(url, ''), user, url };
  }
  if (store?.system === 'oracle')
    return { ...oracleAddress(store, rest), user: user ?? split(rest, /^(?<user>\w+)\/.*@/d)?.user, url };
  const hasServer = flatten(rest.pieces).includes('//') || store?.system === 'sybase';
  if (store?.isFile || !hasServer) {
    const database = split(rest, /^(?:\/\/|[a-z]{2,}:)*(?<path>[^?;]*)/di)?.path;
    return { store: store?.isFile ? store : otherStore(protocol, { isFile: true }), host: url, database, url };
  }
  const { host = rest, path, options } = split(rest, SERVER_URL) ?? {};
  // Teradata, and a common slip with Snowflake, put the options where the path would be.
  const isPathOptions = flatten(path?.pieces ?? []).includes('=');
  const { database, schema } =
    (store?.schemaInPath && path && split(path, /^(?<database>[^/]*)\/(?<schema>[^/]*)/d)) ||
    (isPathOptions || store?.system === 'bigquery' ? {} : { database: path });
  const isAthena = store?.system === 'awsathena';
  const allOptions = [isPathOptions ? path : undefined, options].filter((part) => part !== undefined);
  return {
    store: store ?? otherStore(protocol, { levels: isBlank(database) ? [] : ['database'] }),
    host: isAthena ? athenaHost(rest, host) : host,
    port: option(allOptions, 'portNumber|dbs_port|port'),
    database: firstSet(
      database,
      option(allOptions, isAthena ? 'catalog' : 'databaseName|database|db|ProjectId|catalog'),
      withPieces(url, ''),
    ),
    schema: schema ?? option(allOptions, isAthena ? 'schema|database' : 'schema|DefaultDataset'),
    user: firstSet(user, option(allOptions, 'user')),
    options: allOptions,
    url,
  };
}

/** What follows `jdbc:oracle:thin:`, or a RAC descriptor. */
export function oracleAddress(store: DatabaseStore, address: Part): Connection {
  const descriptor = (names: string): Part | undefined =>
    split(address, new RegExp(`\\(\\s*(?:${names})\\s*=\\s*(?<value>[^)]*)`, 'di'))?.value;
  const host = descriptor('HOST');
  if (host) return { store, host, port: descriptor('PORT'), database: descriptor('SERVICE_NAME|SID') };
  const parts = split(
    address,
    /^(?:.*@)?(?:\w+:(?=\/\/))?(?:\/\/)?(?<host>[^:/?]*)(?::(?<port>[^:/?]*))?(?:[:/](?<name>[^?:]*))?/d,
  );
  // A name alone is an alias from tnsnames.ora, which the project does not hold.
  if (!parts?.name) return { store, host: parts?.host ?? address, database: parts?.host, hasNoHost: true };
  return { store, host: parts.host ?? address, port: parts.port, database: parts.name };
}

export function namespaceOf(connection: Connection, namer: Namer): string {
  const { store, host, port, url } = connection;
  const scheme = store.scheme ?? store.system;
  for (const part of url ? [url] : (connection.options ?? [])) namer.checkCredentials(part);
  if (connection.stated) return connection.stated.namespace;
  if (store.isFile || store.system === 'bigquery') return scheme;
  if (connection.hasNoHost) return `${scheme}://${namer.unresolvedHost(host)}`;
  if (store.system === 'snowflake') return `snowflake://${snowflakeAccount(connection, namer)}`;

  const { server = host, instance = option(connection.options, 'instanceName|instance') } =
    (store.system === 'mssql' ? split(host, /^(?<server>[^\\]*)\\+(?<instance>[^,:]*)/d) : undefined) ?? {};
  const ownPort = firstSet(split(host, /[,:](?<port>\d+)$/d)?.port, port);
  if (store.system === 'mssql' && instance && !isUnset(instance) && isUnset(ownPort)) {
    return `mssql://${namer.host(server)}/${namer
      .text(instance)
      .toLowerCase()
      .replace(/[^\w.-]/g, '_')}`;
  }
  // Of several hosts of one cluster, the first names it.
  const first = split(server, /^(?<first>[^,]+),(?!\d+$)/d)?.first ?? server;
  const authority = namer.authority(first, first === server ? ownPort : port, store.port);
  return `${scheme}://${authority.replace(/^([^.]+)\.[^.]+\.([^.]+)\.redshift\.amazonaws\.com/, '$1.$2')}`;
}

/** The value of a JDBC option. */
export function option(options: Part[] | undefined, names: string): Part | undefined {
  const pattern = new RegExp(`(?:^|[?;&,:/\\s])(?:${names})\\s*=\\s*(?<value>[^;&,\\s]*)`, 'di');
  return options?.map((part) => split(part, pattern)?.value).find((value) => !isBlank(value));
}

const SERVER_URL =
  /^(?:(?:[a-z]+:)*\/\/)?(?:https?:\/\/)?(?:[^?;]*@)?(?<host>[^/?;]*)(?:\/(?<path>[^?;:]*))?(?<options>[^]*)/di;

/** An `org-account` name stands alone. A locator is completed with its region and cloud, as other producers do. */
function snowflakeAccount({ host, region }: Connection, namer: Namer): string {
  const account =
    split(host, /^(?:\w+:\/\/)*(?<name>[^/?:]*?)(?:\.privatelink)?(?:\.snowflakecomputing\.com)?(?:[/?:]|$)/di)?.name ??
    host;
  const isLocator = !/[.-]/.test(flatten(account.pieces));
  const suffix =
    isLocator && region && !isUnset(region) && !isBlank(account) ? [...text('.'), ...trim(region.pieces)] : [];
  const name = namer.host(withPieces(account, [...account.pieces, ...suffix]), 'account');
  const [first = '', ...rest] = name.split('.');
  if (first === 'unresolved' || (first.includes('-') && rest.length === 0) || /\.(?:aws|azure|gcp)$/.test(name))
    return name;
  return rest.length === 0 ? `${name}.us-west-1.aws` : `${name}.aws`;
}

/** Athena's drivers take the region in place of a host, or the service's address with a port that no name has. */
function athenaHost(address: Part, host: Part): Part {
  const region = option([address], 'AwsRegion|Region');
  if (!region) return split(host, /^(?<name>[^:]*)/d)?.name ?? host;
  return withPieces(region, [...text('athena.'), ...region.pieces, ...text('.amazonaws.com')]);
}

function onlyHoles(part: Part): Part {
  return withPieces(
    part,
    part.pieces.filter((piece) => piece.kind === 'hole'),
  );
}

export function describeDatabase({ database }: Connection): string | undefined {
  const name = database && split(database, /^(?<name>[^?;]*)/d)?.name;
  return name && !isBlank(name) ? render(name.pieces) : undefined;
}
