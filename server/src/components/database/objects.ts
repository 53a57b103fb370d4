/** The tables, views and routines that a job names, and what the definitions say of each. */
import { isUnknownPart, matchDefinitions, type Match, type ObjectName } from '../../definitions/match';
import type { Definition, DefinitionKind } from '../../definitions/model';
import { render, text } from '../../java/value';
import { oncePerObject } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import type { KnownColumns } from '../../model/job-lineage';
import { nameOf } from '../../model/paths';
import type { Connection, Identifier } from '../../naming/connection';
import type { NamedTable } from '../../naming/namer';
import { folded } from '../../naming/tables';
import type { SqlGap, SqlHome, SqlIdentifier, SqlText } from '../../sql/model';
import type { DatasetWrite } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import type { JobWalk } from '../job-walk';

export interface NamedObject extends ObjectName {
  dataset: Dataset;
  connection: Connection;
  /** As the SQL or the setting writes it, in the case in which the database stores it. */
  written: SqlIdentifier[];
}

/** What one walk has learnt of its databases. */
interface WalkObjects {
  /** By dataset key. */
  named: Map<string, NamedObject>;
  calls: { object: NamedObject; component: string; isFollowed: boolean; mayBeBuiltIn: boolean }[];
  /** The routines that the job creates, and the columns of its views and temporary tables, by dataset key. */
  createdCode: Map<string, SqlText>;
  derivedColumns: Map<string, KnownColumns | undefined>;
  /** The writes of SQL statements, whose triggers have been followed with them. */
  statementWrites: Set<DatasetWrite>;
}

export const objectsOf = oncePerObject<JobWalk, WalkObjects>(() => ({
  named: new Map(),
  calls: [],
  createdCode: new Map(),
  derivedColumns: new Map(),
  statementWrites: new Set(),
}));

export const RELATIONS: DefinitionKind[] = ['table', 'view', 'synonym'];

/** Takes note of a name. If it is a synonym's, gives the name that it stands for. */
export function noteTable({ walk }: Pick<ComponentContext, 'walk'>, table: NamedTable): Identifier[] | undefined {
  const { dataset, connection, identifiers, segments } = table;
  const { family } = connection;
  const written = identifiers.map((each) => ({ text: render(folded(family, each)), quoted: true }));
  const namespaces = [dataset.namespace, dataset.physical?.namespace ?? dataset.namespace];
  const object = { dataset, connection, family, namespaces, segments, written, isQualified: written.length > 1 };
  const [synonym] = definitionsOf(walk, object, RELATIONS).definitions;
  const { named } = objectsOf(walk);
  if (!named.has(dataset.key)) named.set(dataset.key, object);
  if (!synonym?.target) return undefined;
  const { database, schema } = homeOf(synonym, object);
  const inSchema = synonym.target.length === 1 ? [...schema, ...synonym.target] : synonym.target;
  const target = database && inSchema.length === 2 ? [database, ...inSchema] : inSchema;
  return target.map((part) => ({ pieces: text(part.text), isQuoted: part.quoted }));
}

export function definitionsOf(
  { host }: JobWalk,
  name: ObjectName,
  kinds: DefinitionKind[],
  { withStudio = false } = {},
): Match {
  const last = name.segments.at(-1)?.toLowerCase() ?? '';
  const candidates = isUnknownPart(last) ? [] : withStudio ? host.studioTables(last) : host.definitions(last);
  return matchDefinitions(candidates, kinds, name);
}

/** What is doubtful about the definitions that apply, or why none does. */
export function doubtOf({ conflicting, isAssumed, definitions }: Match, { dataset }: NamedObject): SqlGap | undefined {
  if (conflicting.length > 0) {
    const files = [...new Set(conflicting.map(({ place }) => place.file.split('/').slice(-2).join('/')))].slice(0, 4);
    const message = `The definitions of ${dataset.name} in ${files.join(' and ')} differ, so none is used. Remove the stale one, or ignore it under definitions in talend-lineage.yaml.`;
    return { status: 'unknown', reason: 'conflicting-definitions', message };
  }
  const [first] = definitions;
  if (!isAssumed || !first) return undefined;
  const message = `The database or schema of ${dataset.name} is not known, so the definition in ${nameOf(first.place.file)} is assumed to be its own.`;
  return { status: 'assumed', reason: 'unresolved-name', message };
}

/** Where the names lie that a definition does not qualify. */
export function homeOf({ name, searchPath }: Definition, { family, written }: NamedObject): SqlHome {
  const database = written.length > 2 ? written.at(-3) : undefined;
  const own = written.slice(-2, -1).filter((part) => part.text !== '');
  const spelt = name.slice(-2, -1).filter((part) => part.text !== '' && part.text.toUpperCase() !== 'PUBLIC');
  // SQL Server looks in the object's own schema and then in `dbo`, and PostgreSQL goes by the search path.
  if (family.dialect === 'mssql') return { database, schema: [], preferred: spelt.length > 0 ? spelt : own };
  if (family.fold !== 'lower' || family.levels.length < 2) return { database, schema: own };
  if (searchPath) return { database, schema: searchPath.slice(0, 1), preferred: searchPath };
  return { database, schema: name.at(-2)?.text ? [] : own };
}
