import type { Connection } from '../../naming/connection';
import type { ComponentContext } from '../context/index';
import { use } from '../flow';
import { bindRows } from './input';
import { Query } from './query';
import { resultAsOne } from './whole-result';

/** Runs any SQL, once or for each incoming row. */
export function runStatement(context: ComponentContext, connection: Connection): void {
  const { settings, flows } = context;
  const query = new Query(context, connection, settings.text('sql', 'query', 'QUERY'));
  query.record(flows.main);
  const { result } = query.analysis;
  // Only tSnowflakeRow sends a result on as rows. The others can put it into one column, for a tParseRecordSet.
  if (result && settings.has('query') && flows.outputs.length > 0) return bindRows(context, query);
  const isKept = settings.isOn('PROPAGATE_RECORD_SET', 'propagateQueryResultSet');
  const holder = isKept ? settings.value('RECORD_SET_COLUMN', 'useColumn') : undefined;
  flows.passOn(result && isKept ? query.rowsOf(result).influences : [], ({ name }) => {
    if (name !== holder) return undefined;
    return result ? { uses: use({ step: resultAsOne(query, name, result.items) }) } : { uses: [], gaps: query.gaps };
  });
}
