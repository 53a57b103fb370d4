import type { Dataset } from '../model/dataset';
import type { Connection } from '../naming/connection';
import { DATABASES, familyNamed } from '../naming/databases';
import { nameFile } from '../naming/paths';
import { nameInNamespace } from '../naming/services';
import { nameTable, tableNameOf } from '../naming/tables';
import { connectionOf } from './database/connection';
import { bindRows } from './database/input';
import { Query } from './database/query';
import type { ComponentDescription } from './host';
import { passOn } from './passing';
import { readRecords, writeRecords } from './records';
import { describeRun } from './rows/generators';
import type { Site } from './site';

/** A project's own component, as its configuration describes it. */
export function describedComponent(site: Site, description: ComponentDescription): void {
  if (description.role === 'none') return describeRun(site);
  if (description.role === 'pass-through') return passOn(site);
  const connection = (): Connection => describedConnection(site, description.connection ?? 'CONNECTION');
  if (description.query) {
    const query = new Query(site, connection(), site.settings.text(description.query));
    query.record();
    return description.role === 'reader' ? bindRows(site, query) : passOn(site);
  }
  const dataset = datasetOf(site, description, connection);
  const nameOf = description.table ? (column: { physicalName: string }): string => column.physicalName : undefined;
  if (description.role === 'reader') readRecords(site, dataset, { nameOf });
  else writeRecords(site, dataset, { nameOf });
}

function datasetOf(
  site: Site,
  { file, table, namespace, name }: ComponentDescription,
  connection: () => Connection,
): Dataset {
  if (table) return nameTable(site, connection(), tableNameOf(site.part(table)));
  if (namespace) return nameInNamespace(site, namespace, 'table', site.part(name ?? ''));
  return nameFile(site, site.part(file ?? 'FILENAME'));
}

/** The connection component that it names, else its own HOST, PORT and DBNAME in the database that TYPE names. */
function describedConnection(site: Site, setting: string): Connection {
  const node =
    site.settings.value('USE_EXISTING_CONNECTION') === 'false' ? undefined : site.find(site.settings.value(setting));
  const opened = node && site.run.siteOf(node).connection;
  const type = site.settings.value('TYPE').toLowerCase();
  const family = DATABASES.find(({ components }) => components.some((prefix) => type.startsWith(prefix.toLowerCase())));
  return opened ?? connectionOf(site, family ?? familyNamed('jdbc'));
}
