import { flatten, mapText, render, slice, trim, type Piece } from '../java/value';
import type { Dataset } from '../model/dataset';
import { askForEntry, supplyVariable } from '../model/fix';
import { redact } from '../talend/secrets';
import { namespaceOf, option, type Connection, type Identifier } from './connection';
import { fold, type DatabaseFamily } from './databases';
import { firstSet, isBlank, isUnset, split, withPieces, type NamePart } from './name-part';
import { DatasetNamer, withoutReports, type NamedLocation, type NamedTable, type NamingContext } from './namer';
import { normalisePath } from './paths';
import { applyRules } from './rules';
import { statedServer } from './stated-names';

/** A table as a query or a setting writes it: its name last, after whatever qualifies it. */
export interface TableName {
  identifiers: Identifier[];
  /** The setting that holds it. */
  part: NamePart;
}

/** Splits a setting such as `[dbo].Orders` at its dots. `isQuoted` says that the component adds quotes itself. */
export function tableNameOf(part: NamePart, { isQuoted = false } = {}): TableName {
  const pieces = trim(part.pieces);
  const identifiers = [
    ...flatten(pieces).matchAll(/(?:^|\.)(?:["`[](?<quoted>[^"`\]]*)["`\]](?=\.|$)|(?<bare>[^.]*))/dg),
  ].map((found) => {
    const { quoted, bare } = found.indices?.groups ?? {};
    const [start, end] = quoted ?? bare ?? [0, 0];
    return { pieces: slice(pieces, start, end), isQuoted: isQuoted || quoted !== undefined };
  });
  return { identifiers, part };
}

/** A synonym is named as the table that it leads to. */
export function nameTable(naming: NamingContext, connection: Connection, tableName: TableName): Dataset {
  const seen = new Set<string>();
  for (let { identifiers } = tableName; ;) {
    const { dataset, segments } = nameAsWritten(naming, connection, { ...tableName, identifiers });
    const target = seen.has(dataset.key)
      ? undefined
      : naming.noteTable?.({ dataset, connection, identifiers, segments });
    if (!target) return dataset;
    seen.add(dataset.key);
    identifiers = target;
  }
}

function nameAsWritten(
  naming: NamingContext,
  connection: Connection,
  tableName: TableName,
): Pick<NamedTable, 'dataset' | 'segments'> {
  const namer = new DatasetNamer(naming);
  const stated = statedServer(naming, connection.host, connection.family.levels);
  const { identity, table, segments } = locateTable(namer, { ...connection, stated }, tableName);
  if (!stated) {
    namer.spelling.variables = variablesOf(connection);
    return { dataset: namer.dataset(identity, table, segments), segments };
  }
  const own = locateTable(new DatasetNamer(withoutReports(naming)), connection, tableName);
  const { namespace, name } = own.identity;
  namer.spelling.root = stated.place;
  return {
    dataset: namer.dataset({ ...identity, physical: { namespace, name } }, table, segments),
    segments: own.segments,
  };
}

/** The namespace that a connection's tables get. */
export function connectionNamespace(naming: NamingContext, connection: Connection): string {
  const stated = statedServer(naming, connection.host, connection.family.levels);
  const namespace = namespaceOf({ ...connection, stated }, new DatasetNamer(naming));
  return applyRules({ namespace, name: '', kind: 'table' }, naming.namingRules).namespace;
}

/** The context variables of a connection, the host's first. Undefined unless the host is just one variable. */
function variablesOf({ host, port, database, schema, user }: Connection): string[] | undefined {
  const [first, ...rest] = trim(host.pieces);
  if (!first?.variable || rest.some(({ variable }) => variable !== first.variable)) return undefined;
  const pieces = [host, port, database, schema, user].flatMap((part) => part?.pieces ?? []);
  return [...new Set([first, ...pieces].flatMap(({ variable }) => variable?.name ?? []))];
}

interface LocatedTable {
  identity: NamedLocation;
  table: NamePart;
  segments: string[];
}

function locateTable(namer: DatasetNamer, connection: Connection, { identifiers, part }: TableName): LocatedTable {
  const { family } = connection;
  const written = inCurrent(connection, identifiers).map((each) => withPieces(part, folded(family, each)));
  const table = written.pop() ?? withPieces(part, '');
  const linked = family.system === 'oracle' ? split(table, /^(?<name>[^@]+)@(?<link>.+)/d) : undefined;
  if (linked?.name && linked.link)
    return locateLinkedTable(namer, linked.link, identifiers.length > 1 ? written.at(-1) : undefined, linked.name);
  let namespace = namespaceOf(connection, namer);
  const given = new Map(family.levels.toReversed().map((level) => [level, written.pop()]));
  const qualifiers: string[] = [];
  for (const [at, level] of family.levels.entries()) {
    const [own, stated] = [given.get(level), connection.stated?.qualifiers[at]];
    // A query may repeat the connection's empty `context.schema`, which must then mean what it means to a writer.
    const repeatsEmpty = own && isUnset(own) && render(own.pieces) === render(connection[level]?.pieces ?? []);
    if (own && !isBlank(own) && !repeatsEmpty) qualifiers.unshift(namer.text(own));
    else if (stated) qualifiers.unshift(stated);
    else if (level === 'database') qualifiers.unshift(databaseOf(connection, namer));
    else qualifiers.unshift(schemaOf(connection, namer, namespace, qualifiers[0]));
  }
  if (written.length > 0 && family.levels.length === 2 && family.ignoresCase === 'all') {
    // `server.db.dbo.orders` lies on a linked server, whose address only the database knows.
    namespace = `${family.system}://${namer.unresolvedHost(part, written.map((each) => namer.text(each)).join('.'))}`;
  } else if (written.length > 0) {
    if (family.levels.length > 0 && family.jdbc.length > 0) {
      const message = `The table's name has more parts than OpenLineage's ${[...family.levels, 'table'].join('.')}, so it will not join other tools' lineage. Remove the extra part.`;
      namer.report('unconventional-name', part, message);
    }
    qualifiers.push(...written.reverse().map((each) => namer.text(each)));
  }
  const segments = [...qualifiers.reverse(), namer.text(table)];
  const file = family.isFile && !connection.stated ? [fileOf(connection, namer)] : [];
  const name = [...file, segments.join('.')].join('/');
  const { system, ignoresCase } = family;
  return { identity: { namespace, name, kind: 'table', system, ignoresCase }, table, segments: [...file, ...segments] };
}

/** Qualifies a table with what `USE` or `SET search_path` has made current. A `#temporary` table stays as it is. */
function inCurrent({ current }: Connection, identifiers: Identifier[]): Identifier[] {
  if (!current || flatten(identifiers.at(-1)?.pieces ?? []).startsWith('#')) return identifiers;
  const name = identifiers.length === 1 ? [...current.schema, ...identifiers] : identifiers;
  if (!current.database || name.length > 2) return name;
  return [current.database, ...(name.length === 1 ? [{ pieces: [], isQuoted: false }] : []), ...name];
}

/** Oracle's `orders@remote` lies in another database, whose address and login only this one knows. */
function locateLinkedTable(
  namer: DatasetNamer,
  link: NamePart,
  schema: NamePart | undefined,
  table: NamePart,
): LocatedTable {
  const namespace = `oracle://${namer.unresolvedHost(link, namer.text(link))}`;
  const segments = ['*', schema ? namer.text(schema) : '*', namer.text(table)];
  return { identity: { namespace, name: segments.join('.'), kind: 'table', system: 'oracle' }, table, segments };
}

function databaseOf(connection: Connection, namer: DatasetNamer): string {
  const { family, host } = connection;
  const database = connection.database && split(connection.database, /^(?<name>[^?;]*)/d)?.name;
  if (family.defaultDatabase && isUnset(database)) return family.defaultDatabase;
  if (database && !isBlank(database)) {
    namer.checkCredentials(connection.database ?? database);
    // The driver passes a Postgres database's name as it is.
    const isExact = family.fold === 'lower' && !family.foldsQuoted;
    return namer.text(
      database,
      folded(family, { pieces: unquoted(database), isQuoted: isExact || hasQuotes(database) }),
    );
  }
  // If the host is blank too, nobody has filled in the connection, and one problem about the host is enough.
  if (!isBlank(host) || family.system === 'bigquery') {
    const message = 'No database is set, so the table cannot be named in full. Enter the database.';
    namer.report('missing-database', database ?? host, message);
  }
  namer.note('The database is not known.');
  return '*';
}

function schemaOf(connection: Connection, namer: DatasetNamer, namespace: string, databaseName = ''): string {
  const { family, options = [], database, schema } = connection;
  const searchPath = option(database ? [...options, database] : options, 'currentSchema|search_?path');
  const given = firstSet(searchPath, schema);
  if (given && !isUnset(given)) {
    const isQuoted = hasQuotes(given) || (family.writersQuote === true && family.fold === 'lower' && given === schema);
    return namer.text(given, folded(family, { pieces: unquoted(given), isQuoted }));
  }
  const configured = namer.naming
    .namingRules(namespace)
    ?.defaultSchemas?.find((each) => !each.database || each.database.toLowerCase() === databaseName.toLowerCase());
  if (configured) return configured.schema;
  namer.spelling.isSchemaAssumed = true;
  const fallback = family.defaultSchema === 'USER' ? loginOf(connection, namer) : family.defaultSchema;
  const variable = given?.pieces[0]?.variable;
  if (fallback && variable && namespace.includes('//unresolved.')) {
    const message = `context.${variable.name} is empty ${variable.whereEmpty ?? 'here'}, as is the rest of the connection, so the schema ${fallback} is assumed. Give it a value, or set it under contextValues in talend-lineage.yaml.`;
    namer.report('missing-schema', given, message, supplyVariable(variable.name, namer.naming.context));
  }
  if (!fallback && !isBlank(connection.host)) {
    const advice = family.system === 'bigquery' ? 'Write the dataset before the table.' : 'Enter the schema.';
    const message = `No schema is set, so the table cannot be named in full. ${advice}`;
    const fix = askForEntry(`Set the default schema of ${namespace}`, 'defaultSchemas', namespace, 'The schema');
    namer.report('missing-schema', given ?? connection.host, message, [fix]);
  }
  namer.note(fallback ? `No schema is set, so the default, ${fallback}, is assumed.` : 'The schema is not known.');
  return fallback || '*';
}

function loginOf({ family, user }: Connection, namer: DatasetNamer): string | undefined {
  if (!user || isBlank(user)) return undefined;
  return namer.text(user, folded(family, { pieces: trim(user.pieces), isQuoted: false }));
}

/** An identifier in the case in which the database stores it. */
export function folded(family: DatabaseFamily, { pieces, isQuoted }: Identifier): Piece[] {
  return mapText(pieces, (each) => fold(family, each, { isQuoted }));
}

function fileOf({ database, host }: Connection, namer: DatasetNamer): string {
  if (database && !isBlank(database)) return redact(namer.text(database, normalisePath(database.pieces)));
  namer.report('missing-database', database ?? host, 'No database file or data source is set. Enter it.');
  return '*';
}

function hasQuotes(part: NamePart): boolean {
  return /^["[`].*["\]`]$/.test(flatten(trim(part.pieces)));
}

function unquoted(part: NamePart): Piece[] {
  const pieces = trim(part.pieces);
  return hasQuotes(part) ? slice(pieces, 1, flatten(pieces).length - 1) : pieces;
}
