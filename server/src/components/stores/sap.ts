import { render, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { withPieces, type NamePart } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import type { WrittenColumn } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { allOf, declared } from '../declaration';
import { combineRows, use } from '../flow';
import { reading } from './applications';
import { fieldNamed } from './records';

/** SAP's tables and function modules. Both are named within their client, as in `100.MARA`. */
export const SAP: Record<string, Handler> = {
  tSAPTableInput: declared(
    { needsOneOf: ['TABLE'] },
    reading((context) => inSystem(context, 'table', context.settings.part('TABLE')), { texts: ['FILTER'] }),
  ),
  ...allOf('tSAPBapi tSAPInput tSAPOutput', declared({ needsOneOf: ['SAP_FUNCTION'] }, callFunction)),
};

/**
 * A function module is like a web service: the rows that go in are written to it, and those that come out are read from
 * it. Which tables it touches is in its ABAP code.
 */
function callFunction(context: ComponentContext): void {
  const { type, settings, flows, steps, datasets, report, java } = context;
  const name = settings.part('SAP_FUNCTION');
  const module = inSystem(context, 'endpoint', name);
  const message = `The function module ${render(name.pieces)} is not followed: the tables that it reads and writes are not known.`;
  report.unknown('procedure', message, name.place);
  const columns = flows.incoming.flatMap(({ fields }) =>
    fields.map((field): WrittenColumn => ({
      name: field.column.name,
      step: steps.make(field.column.name, use(field)),
    })),
  );
  if (flows.inputs.length > 0) datasets.write(module, { columns, ...combineRows(flows.incoming) });
  if (type === 'tSAPOutput' || flows.outputs.length === 0) return;
  const parameters = settings.table('MAPPING_INPUT').flatMap((row) => {
    const { uses } = java.evaluate(row.SAP_PARAMETER_VALUE);
    return steps.influence('filter', uses, { expression: fieldNamed(context, row.SAP_PARAMETER_NAME) });
  });
  datasets.readRecords(module, { influences: parameters });
}

function inSystem(context: ComponentContext, kind: Dataset['kind'], name: NamePart): Dataset {
  const server = connectionOwner(context).settings;
  const qualified = withPieces(name, [...server.part('CLIENT').pieces, ...text('.'), ...name.pieces]);
  // `sap` would be taken for SAP HANA, whose JDBC driver uses it.
  const service = { system: 'saprfc', kind, address: server.part('HOSTNAME'), ignoresCase: 'all' } as const;
  return nameInService(context.naming, service, qualified);
}
