import type { DefinitionKind } from '../../definitions/model';
import { text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { KnownColumns } from '../../model/job-lineage';
import type { Connection, Identifier } from '../../naming/connection';
import { fold } from '../../naming/databases';
import { withoutReports } from '../../naming/namer';
import { nameTable } from '../../naming/tables';
import { analyseSql } from '../../sql/analyse';
import type { SqlCatalog, SqlCode, SqlDeclaredColumn, SqlIdentifier } from '../../sql/model';
import type { ComponentContext } from '../context/index';
import { definitionsOf, doubtOf, homeOf, objectsOf, RELATIONS, type NamedObject } from './objects';

const KINDS: Record<Parameters<SqlCatalog['code']>[0], DefinitionKind[]> = {
  routine: ['routine'],
  package: ['package'],
  triggers: ['trigger'],
  view: RELATIONS,
};

/** Answers what the SQL on one connection asks about its database. */
export class ConnectionCatalog implements SqlCatalog {
  private readonly objects = new Map<string, NamedObject | undefined>();

  constructor(
    private readonly context: ComponentContext,
    private readonly connection: Connection,
    private readonly identifier = ({ text: name, quoted }: SqlIdentifier): Identifier => ({
      pieces: text(name),
      isQuoted: quoted,
    }),
  ) {}

  code(kind: keyof typeof KINDS, name: SqlIdentifier[]): SqlCode | undefined {
    const { walk } = this.context;
    // Most workspaces define nothing, and then no name need be worked out.
    const object = kind === 'routine' || walk.host.hasDefinitions() ? this.objectNamed(name) : undefined;
    if (!object) return undefined;
    const created = kind === 'routine' ? objectsOf(walk).createdCode.get(object.dataset.key) : undefined;
    if (created) return { texts: [created] };
    const match = definitionsOf(walk, object, KINDS[kind]);
    const [first] = match.definitions;
    const texts = match.definitions.flatMap(({ code }) => code ?? []);
    // A PostgreSQL function sees the search path of its caller.
    const isCallers = kind !== 'view' && object.family.fold === 'lower' && object.written.length < 3;
    if (first && texts.length > 0)
      return { texts, gap: doubtOf(match, object), home: isCallers ? undefined : homeOf(first, object) };
    if (kind === 'view') return undefined;
    if (match.conflicting.length > 0) return { texts: [], gap: doubtOf(match, object) };
    return kind === 'routine' ? this.codeFromElsewhere(object) : undefined;
  }

  isDefined(name: SqlIdentifier[]): boolean {
    const object = this.objectNamed(name);
    const { definitions = [] } = object ? definitionsOf(this.context.walk, object, [...RELATIONS, 'routine']) : {};
    return definitions.some((each) => each.name.at(-2)?.text);
  }

  objectNamed(name: SqlIdentifier[]): NamedObject | undefined {
    const { context, connection, objects } = this;
    const key = JSON.stringify(name);
    if (!objects.has(key)) {
      const part = { pieces: [], place: context.component.place, component: context.name };
      const dataset = nameTable(withoutReports(context.naming), connection, {
        identifiers: name.map(this.identifier),
        part,
      });
      objects.set(key, objectsOf(context.walk).named.get(dataset.key));
    }
    return objects.get(key);
  }

  /** A routine that the configuration describes, or that another job creates. */
  private codeFromElsewhere({ dataset, written }: NamedObject): SqlCode | undefined {
    const { host } = this.context.walk;
    const described = host.describedProcedure([dataset.name, written.map((part) => part.text).join('.')]);
    const names = (list: string[] = []): SqlIdentifier[][] =>
      list.map((name) =>
        name.split('.').map((part) => ({ text: part.replaceAll('"', ''), quoted: part.startsWith('"') })),
      );
    if (described) return { texts: [], described: { reads: names(described.reads), writes: names(described.writes) } };
    const statement = host.columnsOf({ ...dataset, key: codeKey(dataset) })?.statement;
    return statement && { texts: [statement] };
  }
}

/** A routine and a table may share a name. */
export function codeKey({ key }: Dataset): string {
  return `routine\n${key}`;
}

/** What is known of a table's columns: from this job, else its definition, else other jobs and Studio's metadata. */
export function columnsOf(context: ComponentContext, dataset: Dataset): KnownColumns | undefined {
  const { walk } = context;
  const declared = walk.findings.declaredColumns.get(dataset.key);
  if (declared?.complete) return declared;
  const object = objectsOf(walk).named.get(dataset.key);
  const defined = object && definedColumns(context, object);
  if (defined?.complete) return defined;
  const seen = walk.host.columnsOf(dataset);
  if (seen?.complete || !object) return seen;
  const [stored] = defined ? [] : definitionsOf(walk, object, ['table'], { withStudio: true }).definitions;
  const listed = defined ?? (stored?.columns && asKnown(stored.columns, object, { isSure: false }));
  if (!listed) return seen;
  // A column that a job names and the list lacks shows that the list is stale.
  const own = new Set(listed.names.map((name) => name.toLowerCase()));
  const more = seen?.names.filter((name) => !own.has(name.toLowerCase())) ?? [];
  return more.length > 0 ? { names: [...listed.names, ...more], complete: false, isLoaded: seen?.isLoaded } : listed;
}

export function definedColumns(context: ComponentContext, object: NamedObject): KnownColumns | undefined {
  const { walk } = context;
  const { derivedColumns } = objectsOf(walk);
  const { key } = object.dataset;
  const match = definitionsOf(walk, object, RELATIONS);
  const [definition] = match.definitions;
  const isSure = !match.isAssumed && !definition?.isWeak;
  if (definition?.columns) return asKnown(definition.columns, object, { isSure });
  if (!definition?.code || derivedColumns.has(key)) return derivedColumns.get(key);
  // A view that selects from itself has no known columns.
  derivedColumns.set(key, undefined);
  const catalog = new ConnectionCatalog(context, object.connection);
  const [view] = analyseSql(definition.code, {
    dialect: object.family.dialect,
    home: homeOf(definition, object),
    catalog,
    columnsOf({ parts }) {
      const table = catalog.objectNamed(parts);
      return table && columnsOf(context, table.dataset);
    },
  }).writes;
  const names = view?.items
    .flatMap((item) => (item.kind === 'star' ? (item.columns() ?? [undefined]) : item))
    .map((item) => item?.name);
  if (names?.length && names.every((name) => name !== undefined))
    derivedColumns.set(
      key,
      asKnown(
        names.map((name) => ({ name, type: '' })),
        object,
        { isSure },
      ),
    );
  return derivedColumns.get(key);
}

function asKnown(columns: SqlDeclaredColumn[], { family }: NamedObject, { isSure }: { isSure: boolean }): KnownColumns {
  const names = columns.map(({ name }) => fold(family, name.text, { isQuoted: name.quoted }));
  const skipped = names.filter((_, at) => columns[at]?.isSkipped);
  return { names, skipped, ...(isSure ? { complete: true } : { complete: false, isLoaded: true, isOrdered: true }) };
}
