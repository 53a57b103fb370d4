/** One script, or a series of migrations, is a history in which the later statement wins. */
import { append, groupsOf } from '../model/collections';
import { nameOf, parentOf } from '../model/paths';
import { analyseSql } from '../sql/analyse';
import type { Dialect, SqlColumn, SqlDeclaredColumn, SqlIdentifier } from '../sql/model';
import type { ColumnChange } from '../sql/syntax/tree';
import { lastName, type Definition, type DefinitionKind } from './model';
import type { Change, Script } from './script';

type Alteration = Extract<Change, { kind: 'alter' }>;

export interface History {
  definitions: Definition[];
  /** Of tables that it does not create. */
  strayAlterations: Alteration[];
}

/** Flyway's `V1_2__orders.sql` and `R__views.sql`, or `0012_orders.up.sql`. */
const MIGRATION = /^(?:[VB]\d[\d._]*__|R__|\d[\d._]*[-_ ])/i;
const UNDOING = /^U\d[\d._]*__|[._-](?:down|undo|rollback)\.sql$/i;
const VERSION_FOLDER = /(?:\/(?:v|r|release[-_ ]?)?\d[\d._-]*)+$/i;
/** Made when it is needed, since that loads the locale's data. */
let collator: Intl.Collator | undefined;

function inNumberOrder(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

/** The files of each history, in the order in which they run. */
export function historiesOf(files: string[]): string[][] {
  const seriesOf = (file: string): string =>
    MIGRATION.test(nameOf(file)) ? `${parentOf(file).replace(VERSION_FOLDER, '')}/` : file;
  const versionOf = (file: string): string => {
    const version = /^[VB]?(\d[\d._]*?)(?:__|[-_ ](?!\d))/i.exec(nameOf(file))?.[1]?.replaceAll('_', '.');
    // Flyway orders by version whatever the folder, and runs the repeatable ones last.
    return /^\d/.test(nameOf(file)) ? `${parentOf(file)}/${version}` : version ? `v${version}` : 'w';
  };
  const series = groupsOf(
    files.filter((file) => !UNDOING.test(nameOf(file))),
    seriesOf,
  );
  return series.map((each) => each.sort((a, b) => inNumberOrder(versionOf(a), versionOf(b)) || inNumberOrder(a, b)));
}

export function replay(scripts: Pick<Script, 'changes' | 'dialect'>[]): History {
  const objects = new Objects();
  const strayAlterations: Alteration[] = [];
  for (const { changes, dialect } of scripts) {
    for (const change of changes) {
      if (change.kind === 'define') objects.define(change, dialect);
      else if (change.kind === 'drop') objects.drop(change);
      else if (change.kind === 'rename') objects.rename(change);
      else if (!objects.alter(change)) strayAlterations.push(change);
    }
  }
  return { definitions: objects.all(), strayAlterations };
}

/** Nothing tells whether an `ALTER` in an unrelated file has run, so a table that it would change is no longer sure. */
export function withStrayAlterations(definition: Definition, alterations: Alteration[]): Definition {
  const own = alterations.filter(({ name }) => definition.kind === 'table' && agree(name, definition.name));
  const columns = own.flatMap((each) => each.columns).reduce(altered, definition.columns);
  const listed = (all: SqlDeclaredColumn[] = []): string => all.map(({ name }) => name.text.toLowerCase()).join();
  return listed(columns) === listed(definition.columns) ? definition : { ...definition, columns, isWeak: true };
}

class Objects {
  private readonly byName = new Map<string, Definition[]>();

  all(): Definition[] {
    return [...this.byName.values()].flat();
  }

  define({ definition, statement, ifNotExists }: Extract<Change, { kind: 'define' }>, dialect: Dialect): void {
    const { kind, name, variant } = definition;
    const earlier = this.find(kind, name).find((each) => each.variant === variant && isSameName(each.name, name));
    if (earlier && ifNotExists) return;
    const columns = statement === undefined ? undefined : this.columnsMadeBy(statement, dialect);
    this.replace(earlier, statement === undefined ? definition : { ...definition, columns });
  }

  drop({ of, name, variant }: Extract<Change, { kind: 'drop' }>): void {
    const found = name ? this.meant(of, name) : this.all().filter(({ kind }) => kind === of);
    for (const each of found) if (variant === undefined || each.variant === variant) this.replace(each, undefined);
    if (of === 'table' && name) this.drop({ kind: 'drop', of: 'trigger', name });
  }

  rename({ name, to }: Extract<Change, { kind: 'rename' }>): void {
    for (const each of [...this.meant('table', name), ...this.meant('trigger', name)])
      this.replace(each, { ...each, name: [...each.name.slice(0, Math.max(0, each.name.length - to.length)), ...to] });
  }

  alter({ name, columns }: Alteration): boolean {
    const [table] = this.meant('table', name);
    if (table?.columns) this.replace(table, { ...table, columns: columns.reduce(altered, table.columns) });
    return table !== undefined;
  }

  /** Those of `CREATE TABLE t AS SELECT …` or `CREATE TABLE t (LIKE u)`. */
  private columnsMadeBy(statement: string, dialect: Dialect): SqlDeclaredColumn[] | undefined {
    const columnsOf = ({ parts }: { parts: SqlIdentifier[] }): { names: string[]; complete: boolean } | undefined => {
      const columns = this.meant('table', parts)[0]?.columns;
      for (const column of columns ?? []) seen.set(column.name.text, column);
      return columns && { names: columns.map(({ name }) => name.text), complete: true };
    };
    const seen = new Map<string, SqlDeclaredColumn>();
    const [write] = analyseSql(statement, { dialect, columnsOf }).writes;
    const items =
      write?.declared ??
      write?.items.flatMap((item): Pick<SqlColumn, 'name'>[] | SqlColumn =>
        item.kind === 'star' ? (item.columns() ?? [{ name: undefined }]) : item,
      );
    const columns = items?.map(
      (item) =>
        item.name && {
          name: seen.get(item.name.text)?.name ?? item.name,
          type: ('type' in item && String(item.type)) || (write?.declared && seen.get(item.name.text)?.type) || '',
        },
    );
    return columns?.length && columns.every((column) => column !== undefined) ? columns : undefined;
  }

  /** What a statement means by a name: the object that is spelt so, else the only one that may be. */
  private meant(kind: DefinitionKind, name: SqlIdentifier[]): Definition[] {
    const found = this.find(kind, name).filter((each) => agree(each.name, name));
    const same = found.filter((each) => isSameName(each.name, name));
    return same.length > 0 || found.length > 1 ? same : found;
  }

  private find(kind: DefinitionKind, name: SqlIdentifier[]): Definition[] {
    const sharesNames = (each: DefinitionKind): string => (each === 'view' ? 'table' : each);
    return this.byName.get(lastName(name))?.filter((each) => sharesNames(each.kind) === sharesNames(kind)) ?? [];
  }

  private replace(old: Definition | undefined, current: Definition | undefined): void {
    const list = old && this.byName.get(lastName(old.name));
    if (old) list?.splice(list.indexOf(old), 1);
    if (current) append(this.byName, lastName(current.name), current);
  }
}

function altered(columns: SqlDeclaredColumn[] | undefined, change: ColumnChange): SqlDeclaredColumn[] | undefined {
  if (!columns) return undefined;
  const positionIn = (all: SqlDeclaredColumn[], name: SqlIdentifier): number =>
    all.findIndex((each) => each.name.text.toLowerCase() === name.text.toLowerCase());
  const at = positionIn(columns, change.name);
  const old = columns[at];
  if (change.kind === 'add' ? old : !old) return columns;
  const others = columns.filter((each) => each !== old);
  if (change.kind === 'drop') return others;
  const { to, place } = change;
  const position = place === 'first' ? 0 : place ? positionIn(others, place) + 1 : old ? at : others.length;
  return others.toSpliced(position, 0, { ...old, ...to, type: to.type || (old?.type ?? '') });
}

function partsOf(name: SqlIdentifier[]): string[] {
  return [1, 2, 3].map((fromEnd) => name.at(-fromEnd)?.text.toLowerCase() ?? '');
}

/** Whether two names are equal as far as both are spelt. */
function agree(one: SqlIdentifier[], other: SqlIdentifier[]): boolean {
  const others = partsOf(other);
  return partsOf(one).every((part, at) => !part || !others[at] || part === others[at]);
}

/** `orders` and `public.orders` are one table, but `stage.orders` is another. */
function isSameName(one: SqlIdentifier[], other: SqlIdentifier[]): boolean {
  const schemaOf = (name: SqlIdentifier[]): string => partsOf(name)[1]?.replace(/^(?:public|dbo)$/, '') ?? '';
  return agree(one, other) && schemaOf(one) === schemaOf(other);
}
