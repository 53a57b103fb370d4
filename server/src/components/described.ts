import type { Dataset } from '../model/dataset';
import type { Connection } from '../naming/connection';
import { DATABASES, familyNamed } from '../naming/databases';
import { nameFile } from '../naming/paths';
import { nameInNamespace } from '../naming/services';
import { nameTable, tableNameOf } from '../naming/tables';
import type { ComponentContext } from './context/index';
import { connectionOf } from './database/connection';
import { bindRows } from './database/input';
import { Query } from './database/query';
import type { ComponentDescription } from './host';

/** A project's own component, as its configuration describes it. */
export function describedComponent(context: ComponentContext, description: ComponentDescription): void {
  const { settings, flows, datasets } = context;
  if (description.role === 'none' || description.role === 'pass-through') return flows.passOn();
  const connection = (): Connection => describedConnection(context, description.connection ?? 'CONNECTION');
  if (description.query) {
    const query = new Query(context, connection(), settings.text(description.query));
    query.record();
    return description.role === 'reader' ? bindRows(context, query) : flows.passOn();
  }
  const dataset = datasetOf(context, description, connection);
  const nameOf = description.table ? (column: { physicalName: string }): string => column.physicalName : undefined;
  if (description.role === 'reader') datasets.readRecords(dataset, { nameOf });
  else datasets.writeRecords(dataset, { nameOf });
}

function datasetOf(
  { settings, naming }: ComponentContext,
  { file, table, namespace, name }: ComponentDescription,
  connection: () => Connection,
): Dataset {
  if (table) return nameTable(naming, connection(), tableNameOf(settings.part(table)));
  if (namespace) return nameInNamespace(naming, namespace, 'table', settings.part(name ?? ''));
  return nameFile(naming, settings.part(file ?? 'FILENAME'));
}

/** Uses the connection component that `setting` names, or else the component's own HOST, PORT, DBNAME and TYPE. */
function describedConnection(context: ComponentContext, setting: string): Connection {
  const { walk, settings } = context;
  const node =
    settings.value('USE_EXISTING_CONNECTION') === 'false' ? undefined : context.find(settings.value(setting));
  const opened = node && walk.contextOf(node).session.connection;
  const type = settings.value('TYPE').toLowerCase();
  const family = DATABASES.find(({ components }) => components.some((prefix) => type.startsWith(prefix.toLowerCase())));
  return opened ?? connectionOf(context, family ?? familyNamed('jdbc'));
}
