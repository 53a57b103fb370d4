import { render } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import type { Step } from '../../model/step';
import type { Connection } from '../../naming/connection';
import { joinPath, withPieces, type NamePart } from '../../naming/name-part';
import { nameAzureBlob, nameFile } from '../../naming/paths';
import type { Column } from '../../talend/item';
import { datasetColumnOf } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { FILLED, type Declaration } from '../declaration';
import { combineRows, use, type Rows } from '../flow';
import { s3Bucket, startingWith } from '../stores/transfers';
import { REJECTS_IN_FILE, rolesOfColumns, targetOf, writeDatabase } from './output';
import { Query } from './query';
import { sql } from './sql-text';
import { recordUnload } from './sql-writes';

const PICKED_FIELDS =
  "A mapping picks the file's fields, and is not followed. They are assumed to be in the schema's order.";
const NOT_EXPORTING = { ACTION: /^(?!EXPORT$)/ };

/** The loaders of all families. They give one meaning to one setting's name, so they share a declaration. */
export const LOADER: Declaration = {
  shownIf: {
    // With "bcp query out", SQL Server's loader exports, and takes its server from SERVER.
    'USE_EXISTING_CONNECTION HOST PORT DBNAME DB_SCHEMA': NOT_EXPORTING,
    'DATA DATA_FILE DATA_ACTION INPUT_INTO_TABLE_CLAUSE FIELD_CONDITION': { USE_EXISTING_CLT_FILE: false },
    'DATA_ACTION FIELD_CONDITION': { INPUT_INTO_TABLE_CLAUSE: false },
    'DATA DATA_ACTION OPTIONS': { USE_INGEST_COMMAND: false },
    'LOAD_FILE ACTION': { CUSTOM_SCRIPT: false },
    AZURE_LOCATION: { LOAD_METHOD: /^(?!COPY)/ },
    'EXTERNAL_LOCATIONS SPECIFY_FIELDS_MAPPING': { LOAD_METHOD: /COPY/ },
    DATA_FILE: { USE_NAMED_PIPE: false },
    DML_TYPE: { ACTION: /^(?:Update|Stream)$/i },
    'UPDATE_OPTIONS UPDATE_CONDITION': { DATA_ACTION: /UPDATE|MERGE/ },
    GS_LOCAL_FILE: { BULK_FILE_ALREADY_EXIST: false },
    'BUCKET KEY': { DATA_SOURCE_TYPE: /^(?:S3)?$/ },
    // Sybase IQ 15 connects through an ODBC data source, whose server the job does not name.
    'HOST PORT': { DB_VERSION: /^(?!SYBSEIQ_15$)/ },
    REJECTED_DATA_FILE: { DATA_ACTION: /^INSERT$/ },
    FILENAME: { USE_INSERT_LOCATION_SYNTAX: false },
  },
  notFollowed: [
    {
      when: { USE_EXISTING_CLT_FILE: true },
      message: 'A control file says what is loaded and into which columns, and it is not part of the job.',
      columns: 'unknown',
    },
    {
      when: { CUSTOM_SCRIPT: true },
      message: 'A script says what is loaded and into which columns, and it is not part of the job.',
      columns: 'unknown',
    },
    { when: { SPECIFY_FIELDS_MAPPING: true }, message: PICKED_FIELDS, columns: 'assumed' },
    { when: { OPTIONS: /\bMETHOD\b/ }, message: PICKED_FIELDS, columns: 'assumed' },
    {
      when: { INPUT_INTO_TABLE_CLAUSE: true },
      message: 'The INTO TABLE clause is not followed, so the file is assumed to be loaded as the schema lists it.',
      columns: 'assumed',
    },
    {
      when: { USE_INGEST_COMMAND: true },
      message: 'The INGEST command has its own source and mapping, which are not followed.',
      columns: 'unknown',
    },
    {
      when: { IMPORT_TYPE: /^(?:JSON|AVRO)$/ },
      message: 'The file is loaded by its own field names or by a mapping file. They are assumed to match the schema.',
      columns: 'assumed',
    },
    { when: { REJECTED_DATA_FILE: FILLED }, message: REJECTS_IN_FILE },
    { when: { REJECT_ROW_FILE: FILLED }, message: REJECTS_IN_FILE },
    { when: { FIELD_CONDITION: true }, message: 'A WHEN clause picks the rows that are loaded, and is not followed.' },
    {
      when: { UPDATE_CONDITION: FILLED },
      message: 'A condition picks the rows that are updated, and is not followed.',
    },
    {
      when: { ACTION: /^Delete$/i, WHERE: FILLED },
      message: 'A WHERE clause picks the rows that are deleted, and is not followed.',
    },
  ],
};

const FILE_SETTINGS = ['FILENAME', 'REMOTE_FILENAME', 'DATA', 'DATA_FILE', 'LOAD_FILE', 'FILE', 'bulkFilePath'];

/** tMysqlOutputBulk and its like write rows into a file. */
export function writeBulkFile(context: ComponentContext): void {
  const { walk, type, settings, flows, datasets, report } = context;
  if (flows.inputs.length === 0) return;
  if (type.startsWith('tSnowflake')) {
    const { bufferedRows } = walk.memory;
    bufferedRows.set(stageOf(context), [...(bufferedRows.get(stageOf(context)) ?? []), flows.main]);
    report.assumed(
      'unsupported-setting',
      'The stage is not named as a dataset. Its rows are followed within this job only.',
    );
    return;
  }
  const file = bulkFile(context);
  if (file) datasets.writeRecords(file, { lifecycle: settings.isOn('APPEND', 'append') ? undefined : 'OVERWRITE' });
  else report.unknown('unsupported-setting', 'No setting that is followed names the file that it writes.');
}

/** tMysqlBulkExec and its like load a file into a table. Some, such as tGreenplumGPLoad, take a row link instead. */
export function loadBulkFile(context: ComponentContext, connection: Connection): void {
  const { type, settings, flows, datasets, naming } = context;
  if (settings.value('ACTION') === 'EXPORT') {
    return exportQuery(context, connection, nameFile(naming, settings.part('OUTPUT_FILE_NAME')));
  }
  if (flows.inputs.length > 0) return writeDatabase(context, connection);
  if (type.startsWith('tSnowflake')) return load(context, connection, fromStage(context));
  const listed = settings.cells('EXTERNAL_LOCATIONS', 'EXTERNAL_LOCATION');
  for (const path of listed) load(context, connection, fromFile(context, azureFile(context, settings.partOf(path))));
  if (listed.length > 0) return;
  const file = bulkFile(context);
  if (file && settings.has('GS_LOCAL_FILE')) datasets.copy(file, nameFile(naming, settings.part('GS_FILE')));
  load(context, connection, file ? fromFile(context, file) : fromNowhere(context, unknownSource(context)));
}

/** What a loader loads: its rows, and the value for each column of the schema. */
export interface LoadedRows extends Rows {
  valueOf(column: Column, index: number): Step;
}

export function load(context: ComponentContext, connection: Connection, loaded: LoadedRows): void {
  const { flows, steps, datasets } = context;
  const { dataset, nameOf, lifecycle } = targetOf(context, connection);
  const { written, keys } = rolesOfColumns(context);
  const values = new Map(flows.columns.map((column, index) => [column, { step: loaded.valueOf(column, index) }]));
  const columns = written.map((column) => ({
    ...datasetColumnOf(column, dataset, nameOf(column)),
    step: steps.make(nameOf(column), use(values.get(column)), { place: column.place }),
  }));
  const influences = steps.influenceOfAll(
    'filter',
    keys.map((key) => values.get(key)),
  );
  datasets.write(dataset, { columns, lifecycle, ...combineRows([loaded, { influences }]) });
}

/** A bulk file has no header. If this job wrote it, its columns keep the names that they were written under. */
export function fromFile({ walk, datasets }: ComponentContext, file: Dataset): LoadedRows {
  const written = walk.findings.writes.findLast((write) => write.dataset.key === file.key)?.columns;
  datasets.read(file);
  return {
    influences: [],
    sources: [file],
    valueOf(column, index) {
      const label = written?.[index]?.name ?? column.name;
      datasets.read(file, [datasetColumnOf(column, file, label)]);
      return datasets.readColumn(label, file, label, { place: column.place });
    },
  };
}

/** The settings of Snowflake's separate halves are not public, so that they meet is an assumption. */
function fromStage(context: ComponentContext): LoadedRows {
  const { walk, steps, report } = context;
  const staged = walk.memory.bufferedRows.get(stageOf(context));
  if (!staged) {
    return fromNowhere(
      context,
      report.unknown('unsupported-setting', 'Nothing in this job fills the stage that it loads.'),
    );
  }
  const message = 'It is assumed to load, by position, the rows that this job put into the same stage folder.';
  const gaps = [report.assumed('unsupported-setting', message)];
  return {
    ...combineRows(staged),
    valueOf: ({ name, place }, index) =>
      steps.make(
        name,
        staged.flatMap(({ fields }) => use(fields[index])),
        { place, gaps },
      ),
  };
}

function stageOf({ settings }: ComponentContext): string {
  const folders = settings.names.filter((name) => /(?:folder|bucket|container)$/i.test(name));
  return `stage ${[...new Set(folders.map((name) => render(settings.textOrJavaPart(name).pieces)))].filter(Boolean).sort().join(' ')}`;
}

function fromNowhere({ steps }: ComponentContext, gap: Gap): LoadedRows {
  return { influences: [], sources: [], valueOf: ({ name, place }) => steps.make(name, [], { place, gaps: [gap] }) };
}

function unknownSource({ settings, report }: ComponentContext): Gap {
  const kind =
    (settings.isOn('USE_NAMED_PIPE') && 'a named pipe') ||
    (settings.isOn('USE_INSERT_LOCATION_SYNTAX') && 'a table on another server') ||
    settings.value('DATA_SOURCE_TYPE', 'SOURCE').replace(/^LOCAL_FILE$|^S3$/, '');
  const message = kind
    ? `It loads from ${kind}, which is not followed.`
    : 'The job does not name the file that it loads.';
  return report.unknown('unsupported-setting', message);
}

/** tRedshiftUnload writes a query's result to S3. */
export function unload(context: ComponentContext, connection: Connection): void {
  exportQuery(context, connection, s3Bucket(context, startingWith(context.settings.part('OBJECTS_PREFIX'))));
}

/** tTeradataFastExport writes a query's result, or else the schema's columns of a table, to a file. */
export function exportTable(context: ComponentContext, connection: Connection): void {
  const { settings, flows, naming } = context;
  const file = nameFile(naming, settings.part('EXPORTED_FILE'));
  if (settings.isOn('USE_QUERY', 'IS_VIRTUAL_COMPONENT')) return exportQuery(context, connection, file);
  const table = settings.part('TABLE');
  const columns = flows.columns.map(({ physicalName }) => physicalName).join(', ') || '*';
  exportQuery(context, connection, file, withPieces(table, sql(`select ${columns} from `, table.pieces)));
}

function exportQuery(context: ComponentContext, connection: Connection, file: Dataset, statement?: NamePart): void {
  const query = new Query(context, connection, statement ?? context.settings.text('QUERY'));
  query.record();
  recordUnload(query, query.result, file);
}

/** Undefined if no setting that Studio shows names a file. */
function bulkFile(context: ComponentContext): Dataset | undefined {
  const { settings, naming } = context;
  if (settings.has('BUCKET') && settings.has('KEY')) return s3Bucket(context, settings.part('KEY'));
  if (settings.has('AZURE_LOCATION')) return azureFile(context, settings.part('AZURE_LOCATION'));
  const names = ['GS_LOCAL_FILE', ...(settings.isOn('BULK_FILE_ALREADY_EXIST') ? [] : FILE_SETTINGS), 'GS_FILE'];
  const isRemote = settings.value('SOURCE').startsWith('REMOTE');
  return !isRemote && names.some((name) => settings.has(name)) ? nameFile(naming, settings.part(...names)) : undefined;
}

function azureFile({ settings, naming }: ComponentContext, path: NamePart): Dataset {
  const account = settings.part('ACCOUNT_NAME');
  const storage = settings.value('AZURE_STORAGE');
  if (storage === 'ADLS') {
    return nameFile(
      naming,
      joinPath(withPieces(account, sql('adl://', account.pieces, '.azuredatalakestore.net')), path),
    );
  }
  return nameAzureBlob(naming, /GEN_?2/i.test(storage) ? 'abfss' : 'wasbs', account, settings.part('CONTAINER'), path);
}
