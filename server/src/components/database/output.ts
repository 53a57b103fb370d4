import { flatten, render, text } from '../../java/value';
import type { Dataset, Lifecycle } from '../../model/dataset';
import type { Connection } from '../../naming/connection';
import { fold } from '../../naming/databases';
import { isUnset } from '../../naming/name-part';
import { nameTable, tableNameOf } from '../../naming/tables';
import type { Column } from '../../talend/item';
import type { WrittenColumn } from '../access';
import { use } from '../flow';
import { influenceOfAll, rowsByColumn } from '../passing';
import { writeRecords } from '../records';
import type { Site } from '../site';
import { Query } from './query';

/** A writer's table, and how it spells column names for it. */
export interface Target {
  dataset: Dataset;
  spell(name: string): string;
  nameOf(column: Column): string;
  lifecycle?: Lifecycle;
}

export function targetOf(site: Site, connection: Connection): Target {
  const { settings } = site;
  const { family } = connection;
  const converts = ['CONVERT_COLUMN_TABLE_TO_LOWERCASE', 'CONVERT_COLUMN_TABLE_TO_UPPERCASE'].some((name) =>
    settings.isOn(name),
  );
  const isJdbc = site.component.type.includes('JDBC');
  const isQuoted =
    family.system === 'snowflake' && !isJdbc
      ? settings.value('convertColumnsAndTableToUppercase') === 'false'
      : family.writersQuote === true && !converts && !isJdbc;
  const table = site.part(
    'table.tableName',
    'tableSelection.tablename',
    'HIVE_TABLE_NAME',
    'COLUMN_FAMILY',
    'TABLE',
    'configuration.dataSet.tableName',
  );
  const dataset = nameTable(site, asWriterSees(connection), tableNameOf(table, { isQuoted }));
  const { temporaryTables } = site.run;
  if (flatten(table.pieces).startsWith('#') && !temporaryTables.has(dataset.key)) temporaryTables.set(dataset.key, []);
  const spell = (name: string): string => {
    const [, inQuotes] = /^\\?["`[](.*?)\\?["`\]]$/.exec(name) ?? [];
    return fold(family, inQuotes ?? name, { isQuoted: isQuoted || inQuotes !== undefined });
  };
  return { dataset, spell, nameOf: (column) => spell(column.physicalName), lifecycle: lifecycleOf(site) };
}

/** A writer puts the schema setting before its table, whichever schema is current. */
function asWriterSees(connection: Connection): Connection {
  const { current, schema, family } = connection;
  if (!current || !family.levels.includes('schema') || isUnset(schema)) return connection;
  return { ...connection, current: { ...current, schema: [] } };
}

export function writeDatabase(site: Site, connection: Connection): void {
  if (site.inputs.length === 0) return;
  const { dataset, spell, nameOf, lifecycle } = targetOf(site, connection);
  const { written, keys } = rolesOfColumns(site);
  const added = addedColumns(site, connection, spell);
  writeRecords(site, dataset, {
    columns: written.filter(({ name }) => !added.replaced.has(name)),
    extra: written.length > 0 ? added.columns : [],
    influences: influenceOfAll(
      site,
      'filter',
      keys.flatMap(({ name }) => site.main.field(name) ?? []),
    ),
    nameOf,
    memberName: spell,
    lifecycle,
  });
  declareColumns(site, dataset, nameOf);
  if (keys.length === 0 && written.length > 0) site.run.findings.loadedTables.add(dataset.key);
}

/** A component that creates its table tells all of its columns, in order. */
export function declareColumns(site: Site, dataset: Dataset, nameOf: Target['nameOf']): void {
  const action =
    site.settings.value('TABLE_ACTION') || site.settings.value('tableAction') || site.settings.value('TABLEACTION');
  if (!/^(?:DROP.*)?CREATE$/.test(action) || site.columns.some(({ type }) => type === 'Dynamic')) return;
  if (site.settings.table('ADD_COLS').length > 0 || site.columns.length === 0) return;
  site.run.findings.declaredColumns.set(dataset.key, { names: site.columns.map(nameOf), complete: true });
}

/** An update or a delete finds its rows by the keys, and does not write them. An upsert writes every row. */
function rolesOfColumns(site: Site): { written: Column[]; keys: Column[] } {
  const { settings } = site;
  const columns = site.columns.length > 0 ? site.columns : site.main.fields.map(({ column }) => column);
  const action =
    settings.value('DATA_ACTION') || settings.value('dataAction') || settings.value('outputAction') || 'INSERT';
  const options = rowsByColumn(site, settings.isOn('USE_FIELD_OPTIONS') ? 'FIELD_OPTIONS' : '', 'SCHEMA_COLUMN');
  const has = (column: Column, option: string, fallback: boolean): boolean => {
    const cell = options.get(column.name)?.[0]?.[option];
    return cell ? cell.text === 'true' : fallback;
  };
  if (action === 'DELETE')
    return { written: [], keys: columns.filter((column) => has(column, 'DELETE_KEY', column.isKey)) };
  const isKey = (column: Column): boolean => has(column, 'UPDATE_KEY', column.isKey);
  const isUpdated = (column: Column): boolean => has(column, 'UPDATABLE', !isKey(column));
  if (action === 'UPDATE') return { written: columns.filter(isUpdated), keys: columns.filter(isKey) };
  const alsoUpdates = /UPDATE|UPSERT/.test(action);
  return {
    written: columns.filter((column) => has(column, 'INSERTABLE', true) || (alsoUpdates && isUpdated(column))),
    keys: [],
  };
}

/** Columns that SQL computes. In one that replaces another, `?` is that column's value. */
function addedColumns(
  site: Site,
  connection: Connection,
  spell: Target['spell'],
): { columns: WrittenColumn[]; replaced: Set<string> } {
  const replaced = new Set<string>();
  const columns = site.settings
    .table('ADD_COLS')
    .map(({ NAME: label, SQL: code, POS: position, REFCOL: reference }): WrittenColumn => {
      const name = spell(render(site.evaluate(label).pieces));
      const sql = site.evaluate(code);
      const isReplacement = position?.text === 'REPLACE' && reference !== undefined;
      if (isReplacement) replaced.add(reference.text);
      const expression = render(sql.pieces);
      const own =
        isReplacement && expression.includes('?')
          ? use(site.main.field(reference.text), expression.trim() === '?' ? 'identity' : 'transformation')
          : [];
      const place = code?.place ?? site.component.place;
      const query = /\bfrom\b/i.test(expression)
        ? new Query(site, connection, { value: { pieces: [...text('select '), ...sql.pieces], uses: [] }, place })
        : undefined;
      query?.record();
      const item = query?.analysis.result?.items[0];
      const selected = query && item?.kind === 'column' ? use({ step: query.step(name, item) }) : [];
      return { name, step: site.step(name, [...own, ...selected, ...sql.uses], { place, expression }) };
    });
  return { columns, replaced };
}

/** Dropping is reported as overwriting, because Marquez takes DROP to mean that the dataset is gone. */
function lifecycleOf({ settings }: Site): Lifecycle | undefined {
  const action = ['TABLE_ACTION', 'tableAction', 'TABLEACTION', 'ACTION_ON_DATA', 'SAVEMODE']
    .map((name) => settings.value(name))
    .join(' ');
  if (
    /DROP|CLEAR|TRUNCATE|Overwrite/.test(action) ||
    ['CLEAR_TABLE', 'clearDataInTable', 'DROP'].some((name) => settings.isOn(name))
  )
    return 'OVERWRITE';
  return /\bCREATE\b/.test(action) ? 'CREATE' : undefined;
}
