import type { Connection } from '../../naming/connection';
import { DATABASES } from '../../naming/databases';
import { isBlank } from '../../naming/name-part';
import type { Column } from '../../talend/item';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOf } from './connection';
import { declareColumns, targetOf } from './output';
import { Query } from './query';
import { clause, sql, type Fragment } from './sql-text';

/** Components for any database, which their DBTYPE setting names. */
export const TEMPLATES: Record<string, Handler> = {
  tCreateTable(context) {
    const { dataset, nameOf, lifecycle } = targetOf(context, typedConnection(context));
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

function copied({ physicalName }: Column): string[] {
  return [physicalName, physicalName];
}

const TYPE_NAMES: Record<string, string | undefined> = {
  DBORACLE: 'Oracle',
  POSTGRE: 'Postgresql',
  POSTGREPLUS: 'PostgresPlus',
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
