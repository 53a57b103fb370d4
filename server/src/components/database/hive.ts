import type { Dataset } from '../../model/dataset';
import type { Connection } from '../../naming/connection';
import type { NamePart } from '../../naming/name-part';
import { nameFile, nameHadoopFile, nameObject } from '../../naming/paths';
import type { ComponentContext } from '../context/index';
import { connectionOwner } from '../context/session';
import type { Declaration } from '../declaration';
import { fromFile, load } from './bulk';
import { declareColumns, targetOf } from './output';
import { Query } from './query';
import { sql } from './sql-text';
import { recordUnload } from './sql-writes';

export const TABLE_CREATOR: Declaration = {
  shownIf: { AS_SELECT: { LIKE_TABLE: false }, S3_LOCATION: { SET_FILE_LOCATION: true } },
};

/** tHiveLoad and tImpalaLoad move a file into a table, or run a query into a table or a directory. */
export function loadHiveTable(context: ComponentContext, connection: Connection): void {
  const { settings, datasets, naming } = context;
  const path = settings.part('FILEPATH');
  const file = (): Dataset => (settings.isOn('LOCAL') ? nameFile(naming, path) : clusterFile(context, path));
  const overwrites = settings.value('FILE_ACTION') === 'OVERWRITE';
  if (settings.value('LOAD_ACTION') !== 'INSERT') {
    const source = file();
    const lifecycle = overwrites && !settings.isOn('SET_PARTITIONS') ? 'OVERWRITE' : undefined;
    datasets.read(source);
    return datasets.write(targetOf(context, connection).dataset, { sources: [source], lifecycle });
  }
  const select = settings.part('QUERY');
  if (settings.value('TARGET') === 'DIRECTORY') {
    const query = new Query(context, connection, select);
    query.record();
    return recordUnload(query, query.result, file());
  }
  const partition = settings.isOn('SET_PARTITIONS') ? sql(' partition (', settings.part('PARTITION').pieces, ')') : [];
  const table = settings.part('TABLE').pieces;
  const pieces = sql(`insert ${overwrites ? 'overwrite' : 'into'} table `, table, partition, ' ', select.pieces);
  new Query(context, connection, { pieces, place: select.place }).record();
}

/** tHiveCreateTable and tImpalaCreateTable. A table with a location of its own shows the files that lie there. */
export function createHiveTable(context: ComponentContext, connection: Connection): void {
  const { settings, flows, datasets, naming } = context;
  if (settings.isOn('AS_SELECT')) {
    const select = settings.part('SELECT');
    const pieces = sql('create table ', settings.part('TABLE').pieces, ' as ', select.pieces);
    return new Query(context, connection, { pieces, place: select.place }).record();
  }
  const { dataset, nameOf, lifecycle = 'CREATE' } = targetOf(context, connection);
  const isOwnSchema = !settings.isOn('LIKE_TABLE');
  if (isOwnSchema && !settings.isOn('SET_PARTITIONS')) declareColumns(context, dataset, nameOf);
  if (!settings.isOn('SET_FILE_LOCATION') || !settings.isOn('CREATE_EXTERNAL'))
    return datasets.write(dataset, { lifecycle });
  const folder = settings.isOn('S3_LOCATION')
    ? nameObject(naming, 's3', settings.part('S3_BUCKET'), settings.part())
    : clusterFile(context, settings.part('FILE_LOCATION'));
  if (isOwnSchema && flows.columns.length > 0) load(context, connection, fromFile(context, folder));
  else datasets.copy(folder, dataset);
}

/** Unless the connection names the file system, only the cluster knows it. */
function clusterFile(context: ComponentContext, path: NamePart): Dataset {
  const { settings } = connectionOwner(context);
  const nameNode = settings.isOn('SET_FS_DEFAULT_NAME') ? settings.part('FS_DEFAULT_NAME') : settings.part();
  return nameHadoopFile(context.naming, nameNode, path);
}
