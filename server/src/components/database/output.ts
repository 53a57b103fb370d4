import { flatten, render } from '../../java/value';
import type { Dataset, Lifecycle } from '../../model/dataset';
import type { LoadBranch } from '../../model/job-lineage';
import type { PlacedText } from '../../model/place';
import type { Use } from '../../model/step';
import type { Connection } from '../../naming/connection';
import { fold } from '../../naming/databases';
import { isUnset } from '../../naming/name-part';
import { nameHadoopFile } from '../../naming/paths';
import { nameTable, tableNameOf } from '../../naming/tables';
import type { Column } from '../../talend/item';
import type { WrittenColumn } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { FILLED, type Declaration } from '../declaration';
import { use } from '../flow';
import { Query } from './query';
import { sql } from './sql-text';

/** The table that a component writes, and how the database will spell its column names. */
export interface TargetTable {
  dataset: Dataset;
  spell(name: string): string;
  nameOf(column: Column): string;
  lifecycle?: Lifecycle;
}

const TABLE_SETTINGS = [
  'table.tableName',
  'tableSelection.tablename',
  'HIVE_TABLE_NAME',
  'COLUMN_FAMILY',
  'TABLE',
  'configuration.dataSet.tableName',
];

export const REJECTS_IN_FILE = 'The database writes the rows that it rejects to a file, which is not followed.';

export const WRITER: Declaration = {
  shownIf: {
    FIELD_OPTIONS: { USE_FIELD_OPTIONS: true },
    fieldOptions: { enableFieldOptions: true },
    ON_DUPLICATE_KEY_UPDATE: { DATA_ACTION: /^(?:INSERT)?$/ },
    DUPLICATED_KEYS: { ON_DUPLICATE_KEY_UPDATE: true },
    SPECIFY_IDENTITY_FIELD: { TABLE_ACTION: /CREATE/, PARALLELIZE: false },
    IDENTITY_FIELD: { SPECIFY_IDENTITY_FIELD: true, IDENTITY_INSERT: false },
    // Cassandra's two APIs each have their own settings.
    'COLUMN_FAMILY KEY_SPACE': { API_SELECTED: /^(?!datastax)/ },
    'TABLE DATA_ACTION': { API_SELECTED: /^(?!hector)/ },
  },
  notFollowed: [
    { when: { REJECTED_DATA: FILLED, DATA_ACTION: /^COPY$/ }, message: REJECTS_IN_FILE },
    {
      when: { ASSIGNMENT_OPERATION: /[+-]|\[k\]/, DATA_ACTION: /UPDATE/ },
      message: 'The update adds to or takes from what a column holds, which is not followed.',
      columns: 'assumed',
    },
  ],
};

/** `setting` holds the table's name, where that is not the usual one. */
export function targetOf(context: ComponentContext, connection: Connection, setting?: string): TargetTable {
  const { type, walk, settings, naming } = context;
  const { family } = connection;
  const converts = settings.isOn('CONVERT_COLUMN_TABLE_TO_LOWERCASE', 'CONVERT_COLUMN_TABLE_TO_UPPERCASE');
  const isJdbc = type.includes('JDBC');
  const isQuoted =
    family.system === 'snowflake' && !isJdbc
      ? settings.value('convertColumnsAndTableToUppercase') === 'false'
      : family.writersQuote === true && !converts && !isJdbc;
  const table = settings.part(...(setting ? [setting] : TABLE_SETTINGS));
  const dataset = nameTable(naming, asWriterSees(connection), tableNameOf(table, { isQuoted }));
  const { temporaryTables } = walk;
  if (flatten(table.pieces).startsWith('#') && !temporaryTables.has(dataset.key)) temporaryTables.set(dataset.key, []);
  const spell = (name: string): string => {
    const [, inQuotes] = /^\\?["`[](.*?)\\?["`\]]$/.exec(name) ?? [];
    return fold(family, inQuotes ?? name, { isQuoted: isQuoted || inQuotes !== undefined });
  };
  return { dataset, spell, nameOf: (column) => spell(column.physicalName), lifecycle: lifecycleOf(context) };
}

/** An output component writes `schema.table` if its schema is set, whatever schema a statement has made current. */
function asWriterSees(connection: Connection): Connection {
  const { current, schema, family } = connection;
  if (!current || !family.levels.includes('schema') || isUnset(schema)) return connection;
  return { ...connection, current: { ...current, schema: [] } };
}

export function writeDatabase(context: ComponentContext, connection: Connection): void {
  const { walk, settings, flows, steps, datasets, naming } = context;
  if (flows.inputs.length === 0) return;
  // In a Spark job, tHiveOutput can write files in place of a table.
  if (/FILE/.test(settings.value('OUTPUT_SOURCE'))) {
    const storage = context.find(settings.value('HDFS_STORAGE_CONFIGURATION'));
    const nameNode = (storage ? walk.contextOf(storage) : context).settings.part('FS_DEFAULT_NAME');
    const folder = nameHadoopFile(naming, nameNode, settings.part('OUTPUT_FOLDER'));
    return datasets.writeRecords(folder, { lifecycle: lifecycleOf(context) });
  }
  const target = targetOf(context, connection);
  const { dataset, spell, nameOf, lifecycle } = target;
  const { written, keys } = rolesOfColumns(context);
  const added = addedColumns(context, connection, spell);
  const replacementOf = ({ name }: Column): AddedColumn | undefined => added.find(({ replaces }) => replaces === name);
  // A column that replaces another takes over its part: it is written, or it is a key, just as that one would be.
  const isWritten = ({ replaces }: AddedColumn): boolean =>
    replaces === undefined ? written.length > 0 : written.some(({ name }) => name === replaces);
  const keyFields = keys.map((key) => replacementOf(key) ?? flows.main.field(key.name));
  datasets.writeRecords(dataset, {
    columns: written.filter((column) => !replacementOf(column)),
    extra: [
      ...added.filter(isWritten).map(({ name, step }) => ({ name, step })),
      ...onDuplicateKey(context, connection, target),
    ],
    influences: steps.influenceOfAll('filter', keyFields),
    nameOf,
    memberName: spell,
    lifecycle,
  });
  declareColumns(context, dataset, nameOf);
  if (keys.length === 0 && written.length > 0) walk.findings.loadedTables.add(dataset.key);
}

/** If a component creates its table, its schema gives all of the table's columns, in order. */
export function declareColumns(
  { walk, settings, flows }: ComponentContext,
  dataset: Dataset,
  nameOf: TargetTable['nameOf'],
): void {
  const action = settings.value('TABLE_ACTION', 'tableAction', 'TABLEACTION');
  if (!/^(?:DROP.*)?CREATE(?:_TABLE)?$/.test(action) || flows.columns.some(({ type }) => type === 'Dynamic')) return;
  if (settings.table('ADD_COLS').length > 0 || flows.columns.length === 0) return;
  walk.findings.declaredColumns.set(dataset.key, { names: flows.columns.map(nameOf), complete: true });
}

/** The cells of a column's field options: as the classic components, tJDBCOutput and tGreenplumGPLoad name them. */
const FIELD_OPTIONS = [
  {
    table: 'FIELD_OPTIONS',
    column: 'SCHEMA_COLUMN',
    updateKey: 'UPDATE_KEY',
    deleteKey: 'DELETE_KEY',
    updated: 'UPDATABLE',
    inserted: 'INSERTABLE',
  },
  {
    table: 'fieldOptions',
    column: 'schemaColumns',
    updateKey: 'updateKey',
    deleteKey: 'deletionKey',
    updated: 'updatable',
    inserted: 'insertable',
  },
  {
    table: 'UPDATE_OPTIONS',
    column: 'SCHEMA_COLUMN',
    updateKey: 'MATCH_KEY',
    deleteKey: '',
    updated: 'UPDATE_KEY',
    inserted: '',
  },
] as const;

/** An update or a delete finds its rows by the keys, and does not write them. An upsert writes every row. */
export function rolesOfColumns(context: ComponentContext): { written: Column[]; keys: Column[] } {
  const { columns, statements } = statementsOf(context);
  const written = new Set(statements.flatMap((statement) => statement.columns));
  const keys = statements.length === 1 ? (statements[0]?.keys ?? []) : [];
  return { written: columns.filter((column) => written.has(column)), keys };
}

export function branchesOf(context: ComponentContext): LoadBranch[] {
  const names = (columns: Column[]): string[] => columns.map(({ physicalName }) => physicalName);
  return statementsOf(context).statements.map(({ statement, columns, keys }) => {
    return { statement, columns: names(columns), keys: names(keys) };
  });
}

interface Statement extends Pick<LoadBranch, 'statement'> {
  columns: Column[];
  keys: Column[];
}

/** The statements that a writer's action stands for, in the order in which it tries them. */
function statementsOf({ settings, flows }: ComponentContext): { columns: Column[]; statements: Statement[] } {
  const columns = flows.columns.length > 0 ? flows.columns : flows.main.fields.map(({ column }) => column);
  const action =
    settings.value('DATA_ACTION', 'dataAction', 'outputAction', 'DML_TYPE', 'ACTION').toUpperCase() || 'INSERT';
  const cells = FIELD_OPTIONS.find(({ table }) => settings.table(table).length > 0) ?? FIELD_OPTIONS[0];
  const options = settings.rowsBy(cells.table, cells.column);
  const isTicked = (column: Column, option: string): boolean | undefined => {
    const cell = options.get(column.name)?.[0]?.[option];
    return cell && cell.text === 'true';
  };
  if (action === 'DELETE') {
    const keys = columns.filter((column) => isTicked(column, cells.deleteKey) ?? column.isKey);
    return { columns, statements: [{ statement: 'delete', columns: [], keys }] };
  }
  const isKey = (column: Column): boolean => isTicked(column, cells.updateKey) ?? column.isKey;
  const isUpdated = (column: Column): boolean => isTicked(column, cells.updated) ?? !isKey(column);
  // SQL Server numbers its identity field itself, so no statement sets it.
  const settable = columns.filter(({ name }) => name !== settings.value('IDENTITY_FIELD'));
  const update: Statement = { statement: 'update', columns: settable.filter(isUpdated), keys: columns.filter(isKey) };
  const inserted = settable.filter((column) => isTicked(column, cells.inserted) ?? true);
  const insert: Statement = { statement: 'insert', columns: inserted, keys: [] };
  if (action === 'UPDATE') return { columns, statements: [update] };
  if (!/UPDATE|UPSERT|MERGE/.test(action)) return { columns, statements: [insert] };
  return { columns, statements: action.startsWith('INSERT') ? [insert, update] : [update, insert] };
}

interface AddedColumn extends WrittenColumn {
  /** The schema's column whose place it takes. */
  replaces?: string;
}

/** SQL computes the "Additional columns". In one that replaces a column, such as `upper(?)`, `?` is that column. */
function addedColumns(context: ComponentContext, connection: Connection, spell: TargetTable['spell']): AddedColumn[] {
  const { settings, flows, steps, java } = context;
  return [...settings.table('ADD_COLS'), ...settings.table('additionalColumns')].map((row): AddedColumn => {
    const name = spell(render(java.evaluate(row.NAME ?? row.names).pieces));
    const code = row.SQL ?? row.sqlExpressions;
    const replaces = /REPLACE/.test((row.POS ?? row.positions)?.text ?? '')
      ? (row.REFCOL ?? row.referenceColumns)?.text.replaceAll('"', '')
      : undefined;
    const { uses, expression } = computedBySql(context, connection, name, code);
    const kind = expression.trim() === '?' ? 'identity' : 'transformation';
    const own = replaces && expression.includes('?') ? use(flows.main.field(replaces), kind) : [];
    return { name, replaces, step: steps.make(name, [...own, ...uses], { place: code?.place, expression }) };
  });
}

/** MySQL's `ON DUPLICATE KEY UPDATE total = total + VALUES(price)`. A bare name is the column of the row that is there. */
function onDuplicateKey(context: ComponentContext, connection: Connection, target: TargetTable): WrittenColumn[] {
  const { settings, flows, steps, datasets, java } = context;
  return settings.table('DUPLICATED_KEYS').map(({ DUPLICATED_KEY: key, DUPLICATED_VALUE: code }) => {
    const name = target.spell(render(java.evaluate(key).pieces));
    const { uses, expression } = computedBySql(context, connection, name, code);
    const bare = /\bfrom\b/i.test(expression) ? '' : expression.replace(/'(?:[^'\\]|\\.)*'/g, '');
    const kind = /^\s*(?:values\s*\(\s*`?\w+`?\s*\)|`?\w+`?)\s*$/i.test(expression) ? 'identity' : 'transformation';
    const named = [...bare.matchAll(/(values\s*\(\s*)?`?\b(\w+)\b(?!\s*\()/gi)].flatMap(([, isNew, word = '']) => {
      const column = flows.columns.find(({ physicalName }) => physicalName.toLowerCase() === word.toLowerCase());
      if (isNew) return use(flows.main.field(column?.name), kind);
      const stored = column ? target.nameOf(column) : word.toLowerCase() === name.toLowerCase() && name;
      return stored ? use({ step: datasets.readColumn(stored, target.dataset, stored) }, kind) : [];
    });
    return { name, step: steps.make(name, [...named, ...uses], { place: code?.place, expression }) };
  });
}

/** What a SQL expression in a writer's settings reads: the Java that is spliced into it, and its subqueries. */
function computedBySql(
  context: ComponentContext,
  connection: Connection,
  label: string,
  code: PlacedText | undefined,
): { uses: Use[]; expression: string } {
  const { pieces, uses } = context.java.evaluate(code);
  const expression = render(pieces);
  if (!/\bfrom\b/i.test(expression)) return { uses, expression };
  const query = new Query(context, connection, {
    pieces: sql('select ', pieces),
    place: code?.place ?? context.component.place,
  });
  query.record();
  const item = query.analysis.result?.items[0];
  const step = item?.kind === 'column' ? query.step(label, item) : context.steps.make(label, [], { gaps: query.gaps });
  return { uses: [...use({ step }), ...uses], expression };
}

/** Dropping is reported as overwriting, because Marquez takes DROP to mean that the dataset is gone. */
function lifecycleOf({ settings }: ComponentContext): Lifecycle | undefined {
  const action = ['TABLE_ACTION', 'tableAction', 'TABLEACTION', 'ACTION_ON_DATA', 'SAVEMODE']
    .map((name) => settings.value(name))
    .join(' ');
  const clears = settings.isOn('CLEAR_TABLE', 'clearDataInTable', 'DROP');
  // For SQL*Loader and Db2's LOAD, replacing empties the table. MySQL's replaces single rows.
  const replaces = settings.has('DATA') && /^(?:REPLACE|TRUNCATE)$/.test(settings.value('DATA_ACTION'));
  if (clears || replaces || /DROP|CLEAR|TRUNCATE|Overwrite/.test(action)) return 'OVERWRITE';
  return /\bCREATE\b/.test(action) ? 'CREATE' : undefined;
}
