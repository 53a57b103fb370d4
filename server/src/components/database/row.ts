import { render } from '../../java/value';
import type { Gap } from '../../model/gap';
import type { Connection } from '../../naming/connection';
import { cells, passOn } from '../passing';
import type { Site } from '../site';
import { bindRows } from './input';
import { Query } from './query';
import { resultAsOne } from './whole-result';

/** Runs any SQL, once or for each incoming row. */
export function runStatement(site: Site, connection: Connection): void {
  const { settings } = site;
  const query = new Query(site, connection, settings.text('sql') ?? settings.text('query') ?? settings.text('QUERY'));
  query.record(site.main);
  const { result } = query.analysis;
  // Snowflake's component alone sends a result on as rows; the others can put it into one column.
  if (result && settings.has('query') && site.outputs.length > 0) return bindRows(site, query);
  const isKept = settings.isOn('PROPAGATE_RECORD_SET') || settings.isOn('propagateQueryResultSet');
  const holder = isKept ? settings.value('RECORD_SET_COLUMN') || settings.value('useColumn') : undefined;
  passOn(site, result && isKept ? query.rowsOf(result).influences : [], ({ name }) => {
    if (name !== holder) return undefined;
    return result
      ? { uses: [{ step: resultAsOne(query, name, result.items), kind: 'identity' }] }
      : { uses: [], gaps: query.gaps };
  });
}

/** What a procedure reads and writes is in the database, out of sight. */
export function callProcedure(site: Site): void {
  const { settings } = site;
  const name = site.part('SP_NAME', 'spName');
  const gap: Gap = site.gap(
    'unknown',
    'procedure',
    `The stored procedure ${render(name.pieces)} is not followed: the tables that it reads and writes are not known.`,
    name.place,
  );
  const types = cells(site, 'SP_ARGS', 'TYPE');
  const returned = cells(site, 'SP_ARGS', 'COLUMN')
    .filter((_, index) => types[index]?.text !== 'IN')
    .map((cell) => cell?.text);
  if (settings.isOn('IS_FUNCTION')) returned.push(settings.value('RETURN'));
  passOn(site, [], (column, incoming) =>
    incoming && !returned.includes(column.name) ? undefined : { uses: [], gaps: [gap] },
  );
}
