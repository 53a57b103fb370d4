import { text } from '../../java/value';
import type { Connection } from '../../naming/connection';
import { familyNamed } from '../../naming/databases';
import { nameTable } from '../../naming/tables';
import { passOn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { bindRows } from '../database/input';
import { Query } from '../database/query';
import { allOf, declared } from '../declaration';
import { use } from '../flow';

/** Row components that only big-data jobs have. */
export const SPARK: Record<string, Handler> = {
  ...allOf('tWindow tSample tPartition', passOn),
  tTop: ({ settings, flows }) => flows.passOn(flows.influenceOf('sort', settings.cells('CRITERIA', 'COLNAME'))),
  ...allOf('tWriteDelimitedFields tWritePositionalFields', ({ flows }) =>
    flows.passOn([], () => ({ uses: flows.main.fields.flatMap((field) => use(field, 'transformation')) })),
  ),
  tSqlRow: declared({ needsOneOf: ['SQL_QUERY', 'QUERY'] }, queryRows),
};

/** Each incoming link is a table that is named after it. Any other table lies in the cluster's Hive metastore. */
function queryRows(context: ComponentContext): void {
  const { name: component, walk, settings, flows, naming } = context;
  const none = settings.part();
  const connection: Connection = { family: familyNamed('hive'), host: none, hasNoHost: true };
  for (const edge of flows.inputs) {
    const identifiers = [{ pieces: text(edge.link.label), isQuoted: false }];
    const dataset = nameTable({ ...naming, report: () => undefined }, connection, { identifiers, part: none });
    const { fields, influences, sources } = flows.on(edge);
    const columns = fields.map(({ column, step }) => ({ name: column.name.toLowerCase(), step }));
    walk.temporaryTables.set(dataset.key, [{ dataset, component, columns, influences, sources }]);
    walk.findings.declaredColumns.set(dataset.key, { names: columns.map(({ name }) => name), complete: true });
  }
  const query = new Query(context, connection, settings.text('SQL_QUERY', 'QUERY'));
  query.record();
  bindRows(context, query);
}
