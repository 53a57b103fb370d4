import { render } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { connectionFromUrl, type Connection } from '../../naming/connection';
import { nameTable, tableNameOf } from '../../naming/tables';
import type { ComponentContext, Handler } from '../context/index';
import { Query } from '../database/query';
import { clause, sql } from '../database/sql-text';
import { recordUnload } from '../database/sql-writes';
import { declared, type Declaration } from '../declaration';
import { hadoopFile } from './files';
import { fieldNamed } from './records';

const REDIRECTING =
  /\b(?:hive|hbase|hcatalog|accumulo)[-.](?:import|table)|--(?:query|where|columns|target-dir|warehouse-dir)\b/;
const COMMAND_LINE = ['ADDITIONAL', 'ADDITIONAL_ARGUMENTS', 'ADDITIONAL_COMMANDLINE_ARGUMENTS'];

const SQOOP: Declaration = {
  shownIf: {
    [COMMAND_LINE.join(' ')]: { USE_COMMANDLINE: true },
    ADDITIONAL_JAVA: { USE_COMMANDLINE: false },
    'USE_COLUMNS USE_WHERE': { USE_QUERY: false },
  },
  notFollowed: [...COMMAND_LINE, 'ADDITIONAL_JAVA'].map((setting) => ({
    when: { [setting]: REDIRECTING },
    message: 'An additional argument changes what Sqoop reads or where it writes, and is not followed.',
    columns: 'assumed',
  })),
};

/** Sqoop moves whole tables between a database and HDFS. */
export const SQOOP_COMPONENTS: Record<string, Handler> = {
  tSqoopImport: declared(SQOOP, importTable),
  tSqoopExport: declared(SQOOP, (context) => {
    const { settings, datasets, report } = context;
    const folder = hadoopFile(context, settings.part('EXPORT_DIR'));
    if (!settings.isOn('CALL_PROC_STOC')) return datasets.copy(folder, tableOf(context));
    const { pieces, place } = settings.part('PROC_STOC');
    datasets.read(folder);
    report.unknown('procedure', `Each row goes to the procedure ${render(pieces)}, which is not followed.`, place);
  }),
  tSqoopMerge(context) {
    const folder = (setting: string): Dataset => hadoopFile(context, context.settings.part(setting));
    for (const source of ['NEWDATA', 'ONTO']) context.datasets.copy(folder(source), folder('TARGETDIR'));
  },
  tSqoopImportAllTables({ report }) {
    report.unknown('opaque-code', 'It imports every table of the database, and the job does not name them.');
  },
};

function importTable(context: ComponentContext): void {
  const { settings, datasets } = context;
  const folder = hadoopFile(context, settings.part(settings.isOn('USE_TARGET', 'USE_QUERY') ? 'TARGET' : 'TABLE'));
  if (!settings.isOn('USE_QUERY', 'USE_COLUMNS', 'USE_WHERE')) return datasets.copy(tableOf(context), folder);
  const table = settings.part('TABLE');
  const columns = settings.isOn('USE_COLUMNS') ? settings.cells('COLUMNS', 'COLUMN') : [];
  const list = columns.map((cell) => fieldNamed(context, cell)).join(', ') || '*';
  const where = clause('where', settings.isOn('USE_WHERE') ? [settings.part('WHERE').pieces] : [], '');
  const { pieces, place } = settings.isOn('USE_QUERY')
    ? settings.part('QUERY')
    : { pieces: sql(`select ${list} from `, table.pieces, where), place: table.place };
  // Sqoop puts the bounds of each mapper's share in the place of $CONDITIONS.
  const whole = pieces.map((piece) =>
    piece.kind === 'text' ? { ...piece, text: piece.text.replaceAll('$CONDITIONS', '1 = 1      ') } : piece,
  );
  const query = new Query(context, databaseOf(context), { pieces: whole, place });
  query.record();
  recordUnload(query, query.result, folder);
}

function databaseOf({ settings }: ComponentContext): Connection {
  return connectionFromUrl(settings.part('CONNECTION'), settings.part('USERNAME'));
}

function tableOf(context: ComponentContext): Dataset {
  return nameTable(context.naming, databaseOf(context), tableNameOf(context.settings.part('TABLE')));
}
