import { flatten, mapText, slice, trim } from '../java/pieces';
import type { Piece } from '../java/value';
import type { Dataset } from '../model/dataset';
import { askForEntry, supplyVariable } from '../model/fix';
import { redact } from '../talend/secrets';
import { namespaceOf, option, type Connection, type Identifier } from './connection';
import { Namer, silenced, type NamedLocation, type NamingSite } from './namer';
import { firstSet, isBlank, isUnset, split, withPieces, type Part } from './part';
import { normalisePath } from './paths';
import { applyRules } from './rules';
import { statedServer } from './stated';
import { fold } from './stores';

/** A table as a query or a setting writes it: its name last, after whatever qualifies it. */
export interface TableName {
  identifiers: Identifier[];
  /** The setting that holds it. */
  part: Part;
}

/** Splits a setting such as `[dbo].Orders` at its dots. `isQuoted` says whether the component adds quotes itself. */
export function tableNameOf(part: Part, isQuoted: boolean): TableName {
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

export function nameTable(site: NamingSite, connection: Connection, tableName: TableName): Dataset {
  const namer = new Namer(site);
  const stated = statedServer(site, connection.host, connection.store.levels);
  const { identity, table, segments } = locateTable(namer, { ...connection, stated }, tableName);
  if (!stated) {
    namer.spelling.variables = variablesOf(connection);
    return namer.dataset(identity, table, segments);
  }
  const { namespace, name } = locateTable(new Namer(silenced(site)), connection, tableName).identity;
  namer.spelling.root = stated.place;
  return namer.dataset({ ...identity, physical: { namespace, name } }, table, segments);
}

/** The namespace that a connection's tables get. */
export function connectionNamespace(site: NamingSite, connection: Connection): string {
  const stated = statedServer(site, connection.host, connection.store.levels);
  const namespace = namespaceOf({ ...connection, stated }, new Namer(site));
  return applyRules({ namespace, name: '', kind: 'table' }, (each) => site.namingRules(each)).namespace;
}

function variablesOf({ host, port, database, schema, user }: Connection): string[] | undefined {
  const [first, ...rest] = trim(host.pieces);
  if (!first?.variable || rest.some(({ variable }) => variable !== first.variable)) return undefined;
  const pieces = [host, port, database, schema, user].flatMap((part) => part?.pieces ?? []);
  return [...new Set([first, ...pieces].flatMap(({ variable }) => variable?.name ?? []))];
}

interface LocatedTable {
  identity: NamedLocation;
  table: Part;
  segments: string[];
}

function locateTable(namer: Namer, connection: Connection, { identifiers, part }: TableName): LocatedTable {
  const { store } = connection;
  const written = inCurrent(connection, identifiers).map(({ pieces, isQuoted }) =>
    withPieces(
      part,
      mapText(pieces, (each) => fold(store, each, isQuoted)),
    ),
  );
  const table = written.pop() ?? withPieces(part, '');
  const linked = store.system === 'oracle' ? split(table, /^(?<name>[^@]+)@(?<link>.+)/d) : undefined;
  if (linked?.name && linked.link)
    return locateLinkedTable(namer, linked.link, identifiers.length > 1 ? written.at(-1) : undefined, linked.name);
  let namespace = namespaceOf(connection, namer);
  const given = new Map(store.levels.toReversed().map((level) => [level, written.pop()]));
  const qualifiers: string[] = [];
  for (const [at, level] of store.levels.entries()) {
    const [own, stated] = [given.get(level), connection.stated?.qualifiers[at]];
    if (own && !isBlank(own)) qualifiers.unshift(namer.text(own));
    else if (stated) qualifiers.unshift(stated);
    else if (level === 'database') qualifiers.unshift(databaseOf(connection, namer));
    else qualifiers.unshift(schemaOf(connection, namer, namespace, qualifiers[0]));
  }
  if (written.length > 0 && store.levels.length === 2 && store.ignoresCase === 'all') {
    // A linked server, whose address only the database knows.
    namespace = `${store.system}://${namer.unresolvedHost(part, written.map((each) => namer.text(each)).join('.'))}`;
  } else if (written.length > 0) {
    if (store.levels.length > 0 && store.jdbc.length > 0) {
      const message = `The table's name has more parts than OpenLineage's ${[...store.levels, 'table'].join('.')}, so it will not join other tools' lineage. Remove the extra part.`;
      namer.report('unconventional-name', part, message);
    }
    qualifiers.push(...written.reverse().map((each) => namer.text(each)));
  }
  const segments = [...qualifiers.reverse(), namer.text(table)];
  const file = store.isFile && !connection.stated ? [fileOf(connection, namer)] : [];
  const name = [...file, segments.join('.')].join('/');
  const { system, ignoresCase } = store;
  return { identity: { namespace, name, kind: 'table', system, ignoresCase }, table, segments: [...file, ...segments] };
}

function inCurrent({ current }: Connection, identifiers: Identifier[]): Identifier[] {
  if (!current || flatten(identifiers.at(-1)?.pieces ?? []).startsWith('#')) return identifiers;
  const name = identifiers.length === 1 ? [...current.schema, ...identifiers] : identifiers;
  if (!current.database || name.length > 2) return name;
  return [current.database, ...(name.length === 1 ? [{ pieces: [], isQuoted: false }] : []), ...name];
}

/** Oracle's `orders@remote` lies in another database, whose address and login only this one knows. */
function locateLinkedTable(namer: Namer, link: Part, schema: Part | undefined, table: Part): LocatedTable {
  const namespace = `oracle://${namer.unresolvedHost(link, namer.text(link))}`;
  const segments = ['*', schema ? namer.text(schema) : '*', namer.text(table)];
  return { identity: { namespace, name: segments.join('.'), kind: 'table', system: 'oracle' }, table, segments };
}

function databaseOf(connection: Connection, namer: Namer): string {
  const { store, host } = connection;
  const database = connection.database && split(connection.database, /^(?<name>[^?;]*)/d)?.name;
  if (store.defaultDatabase && isUnset(database)) return store.defaultDatabase;
  if (database && !isBlank(database)) {
    namer.checkCredentials(connection.database ?? database);
    // The driver passes a Postgres database's name as it is.
    const isExact = store.fold === 'lower' && !store.foldsQuoted;
    return namer.text(
      database,
      mapText(unquoted(database), (each) => fold(store, each, isExact || hasQuotes(database))),
    );
  }
  // An untouched connection lacks everything, and its host is the one thing to report.
  if (!isBlank(host) || store.system === 'bigquery') {
    namer.report(
      'missing-database',
      database ?? host,
      'No database is set, so the table cannot be named in full. Enter the database.',
    );
  }
  namer.note('The database is not known.');
  return '*';
}

function schemaOf(connection: Connection, namer: Namer, namespace: string, databaseName = ''): string {
  const { store, options = [], database, schema, user } = connection;
  const searchPath = option(database ? [...options, database] : options, 'currentSchema|search_?path');
  const given = firstSet(searchPath, schema);
  if (given && !isUnset(given)) {
    const isQuoted = hasQuotes(given) || (store.writersQuote === true && store.fold === 'lower' && given === schema);
    return namer.text(
      given,
      mapText(unquoted(given), (each) => fold(store, each, isQuoted)),
    );
  }
  const configured = namer.site
    .namingRules(namespace)
    ?.defaultSchemas?.find((each) => !each.database || each.database.toLowerCase() === databaseName.toLowerCase());
  if (configured) return configured.schema;
  namer.spelling.isSchemaAssumed = true;
  const isLogin = store.defaultSchema === 'USER';
  const fallback = isLogin
    ? user &&
      !isBlank(user) &&
      namer.text(
        user,
        mapText(trim(user.pieces), (each) => fold(store, each, false)),
      )
    : store.defaultSchema;
  const variable = given?.pieces[0]?.variable;
  if (fallback && variable && namespace.includes('//unresolved.')) {
    const message = `context.${variable.name} is empty ${variable.whereEmpty ?? 'here'}, as is the rest of the connection, so the schema ${fallback} is assumed. Give it a value, or set it under contextValues in talend-lineage.yaml.`;
    namer.report('missing-schema', given, message, supplyVariable(variable.name, namer.site.context));
  }
  if (!fallback && !isBlank(connection.host)) {
    const advice = store.system === 'bigquery' ? 'Write the dataset before the table.' : 'Enter the schema.';
    namer.report(
      'missing-schema',
      given ?? connection.host,
      `No schema is set, so the table cannot be named in full. ${advice}`,
      [askForEntry(`Set the default schema of ${namespace}`, 'defaultSchemas', namespace, 'The schema')],
    );
  }
  namer.note(fallback ? `No schema is set, so the default, ${fallback}, is assumed.` : 'The schema is not known.');
  return fallback || '*';
}

function fileOf({ database, host }: Connection, namer: Namer): string {
  if (database && !isBlank(database)) return redact(namer.text(database, normalisePath(database.pieces)));
  namer.report('missing-database', database ?? host, 'No database file or data source is set. Enter it.');
  return '*';
}

function hasQuotes(part: Part): boolean {
  return /^["[`].*["\]`]$/.test(flatten(trim(part.pieces)));
}

function unquoted(part: Part): Piece[] {
  const pieces = trim(part.pieces);
  return hasQuotes(part) ? slice(pieces, 1, flatten(pieces).length - 1) : pieces;
}
