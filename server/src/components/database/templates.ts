import type { Connection } from '../../naming/connection';
import { DATABASES } from '../../naming/databases';
import { isBlank } from '../../naming/name-part';
import { rowsByColumn } from '../passing';
import type { Handler, Site } from '../site';
import { connectionOf } from './connection';
import { declareColumns, targetOf } from './output';
import { Query } from './query';
import { asQuery, clause, sql, type Fragment } from './sql-text';

/** Components for any database, which their DBTYPE setting names. */
export const TEMPLATES: Record<string, Handler> = {
  tCreateTable(site) {
    const { dataset, nameOf, lifecycle } = targetOf(site, typedConnection(site));
    site.write(dataset, { lifecycle: lifecycle ?? 'CREATE' });
    declareColumns(site, dataset, nameOf);
  },
  tSQLTemplateAggregate(site) {
    const groups = site.settings.table('GROUPBY');
    const items = [
      ...groups.map((row) => [row.OUTPUT_COLUMN?.text, row.INPUT_COLUMN?.text]),
      ...site.settings
        .table('OPERATION')
        .map((row) => [row.OUTPUT_COLUMN?.text, `${row.FUNCTION?.text ?? ''}(${row.INPUT_COLUMN?.text ?? ''})`]),
    ];
    insertSelect(
      site,
      items,
      clause(
        'group by',
        groups.map((row) => row.INPUT_COLUMN?.text ?? ''),
        ', ',
      ),
    );
  },
  tSQLTemplateFilterRows(site) {
    const condition = site.part('WHERE_CLAUSE');
    insertSelect(
      site,
      site.columns.map(({ physicalName }) => [physicalName, physicalName]),
      isBlank(condition) ? '' : sql(' where ', condition.pieces),
    );
  },
  tSQLTemplateFilterColumns(site) {
    const chosen = rowsByColumn(site, 'TABLE_SCHEMA', 'SCHEMA_COLUMN');
    const columns = site.columns.filter(({ name }) => chosen.get(name)?.[0]?.KEY_ATTRIBUTE?.text === 'true');
    insertSelect(
      site,
      columns.map(({ physicalName }) => [physicalName, physicalName]),
      '',
    );
  },
};

function insertSelect(site: Site, items: (string | undefined)[][], rest: Fragment): void {
  const target = site.part('TABLE_NAME_TARGET');
  const [names, values] = [0, 1].map((side) => items.map((item) => item[side]).join(', '));
  const statement = sql(
    'insert into ',
    target.pieces,
    ` (${names}) select ${values} from `,
    site.part('TABLE_NAME').pieces,
    rest,
  );
  new Query(site, typedConnection(site), asQuery(statement, target.place)).record();
}

const TYPE_NAMES: Record<string, string | undefined> = {
  DBORACLE: 'Oracle',
  POSTGRE: 'Postgresql',
  POSTGREPLUS: 'PostgresPlus',
};

function typedConnection(site: Site): Connection {
  const type = site.settings.value('DBTYPE');
  const name = (TYPE_NAMES[type] ?? type).toLowerCase();
  const family = DATABASES.find(({ components }) => components.some((prefix) => prefix.toLowerCase() === name));
  const connection = connectionOf(site, family, `CONNECTION_${type}`);
  return family?.isFile && !site.usesConnection
    ? { ...connection, database: site.part(`DBFILE_${type}`, 'ODBCNAME') }
    : connection;
}
