import { flatten, render, text, trim, type Piece } from '../java/value';
import { DATABASES, otherFamily, type DatabaseFamily } from './databases';
import { firstSet, isBlank, isUnset, split, withPieces, type NamePart } from './name-part';
import type { DatasetNamer } from './namer';
import type { StatedServer } from './stated-names';

/** Where a database is, as a component's settings give it. */
export interface Connection {
  family: DatabaseFamily;
  /** For Snowflake, the account. */
  host: NamePart;
  port?: NamePart;
  /** For a store that is a file, its path. */
  database?: NamePart;
  schema?: NamePart;
  user?: NamePart;
  /** JDBC options such as `currentSchema=dw;ssl=true`. */
  options?: NamePart[];
  /** Snowflake's region, for an account locator that has none. */
  region?: NamePart;
  /** The URL that the rest was taken from. */
  url?: NamePart;
  /** The job cannot know the host, as with an Oracle TNS alias, so its absence is not reported as a problem. */
  hasNoHost?: boolean;
  /** What an `ol_dataset` variable says in place of the settings. */
  stated?: StatedServer;
  /** The database and schema that a statement such as `USE dw` has made current. */
  current?: { database?: Identifier; schema: Identifier[] };
}

export interface Identifier {
  pieces: Piece[];
  isQuoted: boolean;
}

export function connectionFromUrl(url: NamePart, user?: NamePart): Connection {
  const flat = flatten(trim(url.pieces)).toLowerCase();
  const family = DATABASES.find(({ jdbc }) => jdbc.some((protocol) => flat.startsWith(`jdbc:${protocol}:`)));
  const protocol =
    family?.jdbc.find((each) => flat.startsWith(`jdbc:${each}:`)) ?? /^jdbc:([a-z][a-z\d]*):/.exec(flat)?.[1];
  const rest = protocol && split(url, new RegExp(`^jdbc:${protocol}:(?<rest>[^]*)`, 'di'))?.rest;
  if (!protocol || !rest) {
    const holes = url.pieces.filter((piece) => piece.kind === 'hole');
    return { family: otherFamily('jdbc'), host: withPieces(url, holes), user, url };
  }
  if (family?.system === 'oracle')
    return { ...oracleAddress(family, rest), user: user ?? split(rest, /^(?<user>\w+)\/.*@/d)?.user, url };
  const hasServer = flatten(rest.pieces).includes('//') || /^(?:sybase|exasol)$/.test(family?.system ?? '');
  if (family?.isFile || !hasServer) {
    const database = split(rest, /^(?:\/\/|[a-z]{2,}:)*(?<path>[^?;]*)/di)?.path;
    // HSQLDB and Derby run as a server or on a file.
    const embedded = /^(?:hsqldb|derby)$/.test(protocol) ? { fold: family?.fold } : {};
    return {
      family: family?.isFile ? family : otherFamily(protocol, { isFile: true, ...embedded }),
      host: url,
      database,
      url,
    };
  }
  const { host = rest, path, options } = split(rest, SERVER_URL) ?? {};
  // Teradata, and a common slip with Snowflake, put the options where the path would be.
  const isPathOptions = flatten(path?.pieces ?? []).includes('=');
  const { database, schema } =
    (family?.schemaInPath && path && split(path, /^(?<database>[^/]*)\/(?<schema>[^/]*)/d)) ||
    (isPathOptions || family?.system === 'bigquery' ? {} : { database: path });
  const isAthena = family?.system === 'awsathena';
  const allOptions = [isPathOptions ? path : undefined, options].filter((part) => part !== undefined);
  return {
    family: family ?? otherFamily(protocol, { levels: isBlank(database) ? [] : ['database'] }),
    host: isAthena
      ? athenaHost(rest, host)
      : isBlank(host)
        ? (option(allOptions, 'serverName|server|host') ?? host)
        : host,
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

/** Reads what follows `jdbc:oracle:thin:`, such as `@host:1521/service`, or a RAC descriptor. */
export function oracleAddress(family: DatabaseFamily, address: NamePart): Connection {
  const descriptor = (names: string): NamePart | undefined =>
    split(address, new RegExp(`\\(\\s*(?:${names})\\s*=\\s*(?<value>[^)]*)`, 'di'))?.value;
  const host = descriptor('HOST');
  if (host) return { family, host, port: descriptor('PORT'), database: descriptor('SERVICE_NAME|SID') };
  const parts = split(
    address,
    /^(?:.*@)?(?:\w+:(?=\/\/))?(?:\/\/)?(?<host>[^:/?]*)(?::(?<port>[^:/?]*))?(?:[:/](?<name>[^?:]*))?/d,
  );
  // A name alone is an alias from tnsnames.ora, which the project does not hold.
  if (!parts?.name) return { family, host: parts?.host ?? address, database: parts?.host, hasNoHost: true };
  return { family, host: parts.host ?? address, port: parts.port, database: parts.name };
}

export function namespaceOf(connection: Connection, namer: DatasetNamer): string {
  const { family, host, port, url } = connection;
  const scheme = family.scheme ?? family.system;
  for (const part of url ? [url] : (connection.options ?? [])) namer.checkCredentials(part);
  if (connection.stated) return connection.stated.namespace;
  if (family.isFile || family.system === 'bigquery') return scheme;
  if (connection.hasNoHost) return `${scheme}://${namer.unresolvedHost(host)}`;
  if (family.system === 'snowflake') return `snowflake://${snowflakeAccount(connection, namer)}`;

  const { server = host, instance = option(connection.options, 'instanceName|instance') } =
    (family.system === 'mssql' ? split(host, /^(?<server>[^\\]*)\\+(?<instance>[^,:]*)/d) : undefined) ?? {};
  const ownPort = firstSet(split(host, /[,:](?<port>\d+)$/d)?.port, port);
  if (family.system === 'mssql' && instance && !isUnset(instance) && isUnset(ownPort)) {
    const serverName = namer.host(server);
    const instanceName = namer.text(instance).toLowerCase();
    return `mssql://${serverName}/${instanceName.replace(/[^\w.-]/g, '_')}`;
  }
  // A cluster such as `db1,db2` is named after its first host.
  const first = split(server, /^(?<first>[^,]+),(?!\d+$)/d)?.first ?? server;
  const authority = namer.authority(first, first === server ? ownPort : port, family.port);
  return `${scheme}://${authority.replace(/^([^.]+)\.[^.]+\.([^.]+)\.redshift\.amazonaws\.com/, '$1.$2')}`;
}

/** The value of a JDBC option. */
export function option(options: NamePart[] | undefined, names: string): NamePart | undefined {
  const pattern = new RegExp(`(?:^|[?;&,:/\\s])(?:${names})\\s*=\\s*(?<value>[^;&,\\s]*)`, 'di');
  return options?.map((part) => split(part, pattern)?.value).find((value) => !isBlank(value));
}

const SERVER_URL =
  /^(?:(?:[a-z]+:)*\/\/)?(?:https?:\/\/)?(?:[^?;]*@)?(?<host>[^/?;]*)(?:\/(?<path>[^?;:]*))?(?<options>[^]*)/di;

/** `org-account` is a complete name. A locator such as `xy12345` gets its region and cloud, as other tools do it. */
function snowflakeAccount({ host, region }: Connection, namer: DatasetNamer): string {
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

/** An Athena URL gives `AwsRegion=eu-west-1`, or a host with a port. The namespace has the host without a port. */
function athenaHost(address: NamePart, host: NamePart): NamePart {
  const region = option([address], 'AwsRegion|Region');
  if (!region) return split(host, /^(?<name>[^:]*)/d)?.name ?? host;
  return withPieces(region, [...text('athena.'), ...region.pieces, ...text('.amazonaws.com')]);
}

export function describeDatabase({ database }: Connection): string | undefined {
  const name = database && split(database, /^(?<name>[^?;]*)/d)?.name;
  return name && !isBlank(name) ? render(name.pieces) : undefined;
}
