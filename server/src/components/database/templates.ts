import type { Connection } from '../../naming/connection';
import { DATABASES } from '../../naming/databases';
import { isBlank } from '../../naming/name-part';
import type { Column } from '../../talend/item';
import type { ComponentContext, Handler } from '../context/index';
import { declared } from '../declaration';
import { connectionOf } from './connection';
import { declareColumns, targetOf } from './output';
import { Query } from './query';
import { clause, list, sql, type Fragment } from './sql-text';

/** Components for any database, which their DBTYPE setting names. */
export const TEMPLATES: Record<string, Handler> = {
  tCreateTable(context) {
    const { dataset, nameOf, lifecycle } = targetOf(context, typedConnection(context));
    const isTemporary = context.settings.isOn('TEMPTABLE') && context.settings.value('DBTYPE') === 'MYSQL';
    if (isTemporary) context.walk.temporaryTables.set(dataset.key, []);
    context.datasets.write(dataset, { lifecycle: lifecycle ?? 'CREATE' });
    declareColumns(context, dataset, nameOf);
  },
  tSQLTemplateAggregate(context) {
    const { settings } = context;
    const keys = settings.table('GROUPBY').map((row) => [row.OUTPUT_COLUMN?.text, row.INPUT_COLUMN?.text]);
    const aggregates = settings
      .table('OPERATION')
      .map((row) => [row.OUTPUT_COLUMN?.text, `${row.FUNCTION?.text ?? ''}(${row.INPUT_COLUMN?.text ?? ''})`]);
    insertSelect(
      context,
      [...keys, ...aggregates],
      clause('group by', settings.texts('GROUPBY', 'INPUT_COLUMN'), ', '),
    );
  },
  tSQLTemplateMerge: declared(
    {
      shownIf: {
        'UPDATE_MAPPING SPECIFY_ADDITIONAL_UPDATE_COLUMNS SPECIFY_UPDATE_WHERE_CLAUSE': { USE_UPDATE: true },
        'INSERT_MAPPING SPECIFY_ADDITIONAL_INSERT_COLUMNS SPECIFY_INSERT_WHERE_CLAUSE': { USE_INSERT: true },
        ADDITIONAL_UPDATE_COLUMNS: { SPECIFY_ADDITIONAL_UPDATE_COLUMNS: true },
        ADDITIONAL_INSERT_COLUMNS: { SPECIFY_ADDITIONAL_INSERT_COLUMNS: true },
      },
      notFollowed: ['UPDATE', 'INSERT'].map((branch) => ({
        when: { [`SPECIFY_${branch}_WHERE_CLAUSE`]: true },
        message: `A condition picks the rows for the ${branch} of the merge, and is not followed.`,
      })),
    },
    merge,
  ),
  tSQLTemplateFilterRows(context) {
    const condition = context.settings.part('WHERE_CLAUSE');
    insertSelect(
      context,
      context.flows.columns.map(copied),
      isBlank(condition) ? '' : sql(' where ', condition.pieces),
    );
  },
  tSQLTemplateFilterColumns(context) {
    const chosen = context.settings.rowsBy('TABLE_SCHEMA', 'SCHEMA_COLUMN');
    const columns = context.flows.columns.filter(({ name }) => chosen.get(name)?.[0]?.KEY_ATTRIBUTE?.text === 'true');
    insertSelect(context, columns.map(copied), '');
  },
};

/** Writes the `INSERT … SELECT` that the component runs. Each item is a target column and the SQL of its value. */
function insertSelect(context: ComponentContext, items: (string | undefined)[][], rest: Fragment): void {
  const [target, source] = [context.settings.part('TABLE_NAME_TARGET'), context.settings.part('TABLE_NAME')];
  const [names, values] = [0, 1].map((side) => items.map((item) => item[side]).join(', '));
  const pieces = sql('insert into ', target.pieces, ` (${names}) select ${values} from `, source.pieces, rest);
  new Query(context, typedConnection(context), { pieces, place: target.place }).record();
}

function merge(context: ComponentContext): void {
  const { settings } = context;
  const [target, source] = [settings.part('TARGET_TABLE'), settings.part('SOURCE_TABLE')];
  const pairsOf = (branch: string): [Fragment, Fragment][] => [
    ...settings
      .table(`${branch}_MAPPING`)
      .map((row): [Fragment, Fragment] => [row.TRG_COLUMN?.text ?? '', `s.${row.SRC_COLUMN?.text ?? ''}`]),
    ...settings
      .table(`ADDITIONAL_${branch}_COLUMNS`)
      .map((row): [Fragment, Fragment] => [
        settings.partOf(row.TRG_COLUMN_NAME).pieces,
        settings.partOf(row.TRG_COLUMN_VALUE).pieces,
      ]),
  ];
  const [updated, inserted] = [pairsOf('UPDATE'), pairsOf('INSERT')];
  const on = settings
    .table('MERGE_ON')
    .map((row) => `t.${row.TRG_COLUMN?.text ?? ''} = s.${row.SRC_COLUMN?.text ?? ''}`);
  const side = (index: 0 | 1): Fragment =>
    list(
      inserted.map((pair) => pair[index]),
      ', ',
    );
  const pieces = sql(
    sql('merge into ', target.pieces, ' t using ', source.pieces, ` s on (${on.join(' and ')})`),
    clause(
      'when matched then update set',
      updated.map(([name, value]) => sql(name, ' = ', value)),
      ', ',
    ),
    inserted.length > 0 ? sql(' when not matched then insert (', side(0), ') values (', side(1), ')') : '',
  );
  new Query(context, typedConnection(context), { pieces, place: target.place }).record();
}

function copied({ physicalName }: Column): string[] {
  return [physicalName, physicalName];
}

const TYPE_NAMES: Record<string, string | undefined> = {
  DBORACLE: 'Oracle',
  POSTGRE: 'Postgresql',
  POSTGREPLUS: 'PostgresPlus',
  EXASOL: 'EXA',
};

function typedConnection(context: ComponentContext): Connection {
  const { settings, session } = context;
  const type = settings.value('DBTYPE');
  const name = (TYPE_NAMES[type] ?? type).toLowerCase();
  const family = DATABASES.find(({ components }) => components.some((prefix) => prefix.toLowerCase() === name));
  const connection = connectionOf(context, family, `CONNECTION_${type}`);
  return family?.isFile && !session.usesConnection
    ? { ...connection, database: settings.part(`DBFILE_${type}`, 'ODBCNAME') }
    : connection;
}
