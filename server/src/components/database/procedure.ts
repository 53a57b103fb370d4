import type { Connection } from '../../naming/connection';
import type { SqlOutput } from '../../sql/model';
import type { ComponentContext } from '../context/index';
import { use } from '../flow';
import { Query } from './query';
import { sql } from './sql-text';
import { resultAsOne } from './whole-result';

/** In these, a record set is a cursor among the parameters. Elsewhere it is the procedure's result. */
const PASS_CURSORS = ['oracle', 'postgres', 'greenplum'];

/** tDBSP runs `{call p(?, ?)}` for each row, and puts what comes back into the row's columns. */
export function callProcedure(context: ComponentContext, connection: Connection): void {
  const { settings, flows } = context;
  const name = settings.part('SP_NAME', 'spName');
  const rows = [...settings.table('SP_ARGS'), ...settings.table('spParameterTable')];
  const listed = rows.map((row) => ({
    column: (row.COLUMN ?? row.schemaColumns)?.text ?? '',
    mode: (row.TYPE ?? row.parameterTypes)?.text ?? 'IN',
  }));
  const isFunction = settings.isOn('IS_FUNCTION', 'isFunction');
  const own = listed.filter(({ mode }) => mode !== 'RECORDSET' || PASS_CURSORS.includes(connection.family.dialect));
  const marks = [...(isFunction ? [{ column: settings.value('RETURN', 'returnResultIn'), mode: 'OUT' }] : []), ...own];
  const pieces = sql(isFunction ? '{? = call ' : '{call ', name.pieces, `(${own.map(() => '?').join(', ')})}`);
  const parameters = marks.map(({ column, mode }) => (mode.startsWith('IN') ? use(flows.main.field(column)) : []));
  const query = new Query(context, connection, { pieces, place: name.place }, { parameters });
  query.record(flows.main);

  const { outputs, result } = query.analysis;
  const returned = new Map<string, SqlOutput | undefined>();
  marks.forEach(({ column, mode }, at) => mode !== 'IN' && returned.set(column, outputs?.get(at + 1)));
  for (const { column } of listed.filter((each) => !own.includes(each)))
    returned.set(column, result && { uses: [], gaps: [], influences: result.influences, rows: result });
  const chosenBy = [...returned.values()].flatMap((output) => output?.influences ?? []);
  flows.passOn(
    query.rowsOf({ items: [], reads: [], influences: chosenBy }).influences,
    ({ name: column, type }, incoming) => {
      const output = returned.get(column);
      if (!output)
        return incoming && (!returned.has(column) || query.gaps.length === 0)
          ? undefined
          : { uses: [], gaps: query.gaps };
      const isRecordSet =
        output.rows &&
        (type === 'Object' || listed.some((each) => each.column === column && each.mode === 'RECORDSET'));
      return {
        uses: use({
          step: output.rows && isRecordSet ? resultAsOne(query, column, output.rows.items) : query.step(column, output),
        }),
      };
    },
  );
}
