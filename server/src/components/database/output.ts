import { flatten, render, text } from '../../java/value';
import type { Dataset, Lifecycle } from '../../model/dataset';
import type { Connection } from '../../naming/connection';
import { fold } from '../../naming/databases';
import { isUnset } from '../../naming/name-part';
import { nameTable, tableNameOf } from '../../naming/tables';
import type { Column } from '../../talend/item';
import type { WrittenColumn } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { use } from '../flow';
import { Query } from './query';

/** The table that a component writes, and how the database will spell its column names. */
export interface TargetTable {
  dataset: Dataset;
  spell(name: string): string;
  nameOf(column: Column): string;
  lifecycle?: Lifecycle;
}

export function targetOf(context: ComponentContext, connection: Connection): TargetTable {
  const { component, walk, settings, naming } = context;
  const { family } = connection;
  const converts = settings.isOn('CONVERT_COLUMN_TABLE_TO_LOWERCASE', 'CONVERT_COLUMN_TABLE_TO_UPPERCASE');
  const isJdbc = component.type.includes('JDBC');
  const isQuoted =
    family.system === 'snowflake' && !isJdbc
      ? settings.value('convertColumnsAndTableToUppercase') === 'false'
      : family.writersQuote === true && !converts && !isJdbc;
  const table = settings.part(
    'table.tableName',
    'tableSelection.tablename',
    'HIVE_TABLE_NAME',
    'COLUMN_FAMILY',
    'TABLE',
    'configuration.dataSet.tableName',
  );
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
  const { walk, flows, steps, datasets } = context;
  if (flows.inputs.length === 0) return;
  const { dataset, spell, nameOf, lifecycle } = targetOf(context, connection);
  const { written, keys } = rolesOfColumns(context);
  const added = addedColumns(context, connection, spell);
  const keyFields = keys.map(({ name }) => flows.main.field(name));
  datasets.writeRecords(dataset, {
    columns: written.filter(({ name }) => !added.replaced.has(name)),
    extra: written.length > 0 ? added.columns : [],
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
  if (!/^(?:DROP.*)?CREATE$/.test(action) || flows.columns.some(({ type }) => type === 'Dynamic')) return;
  if (settings.table('ADD_COLS').length > 0 || flows.columns.length === 0) return;
  walk.findings.declaredColumns.set(dataset.key, { names: flows.columns.map(nameOf), complete: true });
}

/** An update or a delete finds its rows by the keys, and does not write them. An upsert writes every row. */
function rolesOfColumns({ settings, flows }: ComponentContext): { written: Column[]; keys: Column[] } {
  const columns = flows.columns.length > 0 ? flows.columns : flows.main.fields.map(({ column }) => column);
  const action = settings.value('DATA_ACTION', 'dataAction', 'outputAction') || 'INSERT';
  const options = settings.rowsBy(settings.isOn('USE_FIELD_OPTIONS') ? 'FIELD_OPTIONS' : '', 'SCHEMA_COLUMN');
  const isTicked = (column: Column, option: string): boolean | undefined => {
    const cell = options.get(column.name)?.[0]?.[option];
    return cell && cell.text === 'true';
  };
  if (action === 'DELETE')
    return { written: [], keys: columns.filter((column) => isTicked(column, 'DELETE_KEY') ?? column.isKey) };
  const isKey = (column: Column): boolean => isTicked(column, 'UPDATE_KEY') ?? column.isKey;
  const isUpdated = (column: Column): boolean => isTicked(column, 'UPDATABLE') ?? !isKey(column);
  if (action === 'UPDATE') return { written: columns.filter(isUpdated), keys: columns.filter(isKey) };
  const alsoUpdates = /UPDATE|UPSERT/.test(action);
  return {
    written: columns.filter((column) => (isTicked(column, 'INSERTABLE') ?? true) || (alsoUpdates && isUpdated(column))),
    keys: [],
  };
}

/** SQL computes the "Additional columns". In one that replaces a column, such as `upper(?)`, `?` is that column. */
function addedColumns(
  context: ComponentContext,
  connection: Connection,
  spell: TargetTable['spell'],
): { columns: WrittenColumn[]; replaced: Set<string> } {
  const { component, settings, flows, steps, java } = context;
  const replaced = new Set<string>();
  const columns = settings
    .table('ADD_COLS')
    .map(({ NAME: label, SQL: code, POS: position, REFCOL: reference }): WrittenColumn => {
      const name = spell(render(java.evaluate(label).pieces));
      const sql = java.evaluate(code);
      const isReplacement = position?.text === 'REPLACE' && reference !== undefined;
      if (isReplacement) replaced.add(reference.text);
      const expression = render(sql.pieces);
      const own =
        isReplacement && expression.includes('?')
          ? use(flows.main.field(reference.text), expression.trim() === '?' ? 'identity' : 'transformation')
          : [];
      const place = code?.place ?? component.place;
      const query = /\bfrom\b/i.test(expression)
        ? new Query(context, connection, { pieces: [...text('select '), ...sql.pieces], place })
        : undefined;
      query?.record();
      const item = query?.analysis.result?.items[0];
      const selected = query && item?.kind === 'column' ? use({ step: query.step(name, item) }) : [];
      return { name, step: steps.make(name, [...own, ...selected, ...sql.uses], { place, expression }) };
    });
  return { columns, replaced };
}

/** Dropping is reported as overwriting, because Marquez takes DROP to mean that the dataset is gone. */
function lifecycleOf({ settings }: ComponentContext): Lifecycle | undefined {
  const action = ['TABLE_ACTION', 'tableAction', 'TABLEACTION', 'ACTION_ON_DATA', 'SAVEMODE']
    .map((name) => settings.value(name))
    .join(' ');
  const clears = settings.isOn('CLEAR_TABLE', 'clearDataInTable', 'DROP');
  if (clears || /DROP|CLEAR|TRUNCATE|Overwrite/.test(action)) return 'OVERWRITE';
  return /\bCREATE\b/.test(action) ? 'CREATE' : undefined;
}
