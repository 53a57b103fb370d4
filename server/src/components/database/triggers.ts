import type { Piece } from '../../java/value';
import type { DatasetWrite } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { use } from '../flow';
import { definitionsOf, objectsOf, RELATIONS } from './objects';
import { Query } from './query';
import { list, sql } from './sql-text';

/** The statements that each "Action on data" sends. */
const VERBS: [action: RegExp, verbs: string[]][] = [
  [/^(?:INSERT|INSERT_IF_NOT_EXIST|INSERT_IGNORE|)$/, ['insert']],
  [/^UPDATE$/, ['update']],
  [/^DELETE$/, ['delete']],
];

/**
 * An output component's write may fire triggers, or go through a view to a table. It is followed as the statement
 * that the component sends.
 */
export function followWrite(context: ComponentContext, write: DatasetWrite): void {
  const { walk, settings, component } = context;
  const { named, statementWrites } = objectsOf(walk);
  const object = named.get(write.dataset.key);
  if (!object || statementWrites.has(write)) return;
  const triggers = definitionsOf(walk, object, ['trigger']);
  const isView = definitionsOf(walk, object, RELATIONS).definitions[0]?.kind === 'view';
  if (!isView && triggers.definitions.length + triggers.conflicting.length === 0) return;

  const isMysql = object.family.dialect === 'mysql';
  const quoted = (name: string): string =>
    isMysql ? `\`${name.replaceAll('`', '``')}\`` : `"${name.replaceAll('"', '""')}"`;
  const table = object.written.map(({ text }) => text && quoted(text)).join('.');
  const columns = write.columns.filter(({ name }) => name !== '*');
  const names = columns.map(({ name }) => quoted(name));
  const statements: Record<string, string> = {
    insert: `insert into ${table} (${names.join(', ')}) values (${names.map(() => '?').join(', ')})`,
    update: `update ${table} set ${names.map((name) => `${name} = ?`).join(', ')}`,
    delete: `delete from ${table}`,
  };
  const action = settings.value('DATA_ACTION', 'dataAction', 'outputAction');
  const verbs = VERBS.find(([pattern]) => pattern.test(action))?.[1] ?? ['insert', 'update'];
  const sent = verbs.filter((verb) => verb === 'delete' || columns.length > 0);
  const pieces: Piece[] = sql(
    list(
      sent.map((verb) => statements[verb] ?? ''),
      '; ',
    ),
  );
  const parameters = [...columns, ...columns].map((column) => use(column));
  new Query(context, object.connection, { pieces, place: component.place }, { parameters, isImplied: true }).record(
    write,
  );
}
