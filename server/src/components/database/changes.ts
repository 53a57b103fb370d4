import type { Connection } from '../../naming/connection';
import { firstSet } from '../../naming/name-part';
import { datasetColumnOf } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import type { Declaration } from '../declaration';
import { targetOf } from './output';

export const CHANGE_READER: Declaration = {
  shownIf: { 'GENERATE_LCRTYPE SET_DATA_TABLE_SCHEMA': { CDC_MODE: /XSTREAM/i } },
  notFollowed: [
    {
      when: { CDC_MODE: /XSTREAM/i },
      message: 'In XStream mode a column holds a whole change record, whose fields are not followed.',
      columns: 'unknown',
    },
  ],
};

/** A CDC component gives the changed rows of the table that it watches. Talend's own change tables are no datasets. */
export function readChanges(context: ComponentContext, connection: Connection): void {
  const { settings, flows, steps, datasets } = context;
  if (flows.isUnlinked) return;
  const watched = {
    ...connection,
    database: settings.has('SOURCE_LIB')
      ? firstSet(settings.part('SOURCE_LIB'), connection.database)
      : connection.database,
    schema: settings.isOn('SET_DATA_TABLE_SCHEMA') ? settings.part('DATA_TABLE_SCHEMA') : connection.schema,
  };
  const { dataset, nameOf } = targetOf(context, watched, 'DATATABLE');
  datasets.read(dataset);
  flows.send({ influences: [], sources: [dataset] }, (column, label) => {
    const { name, place } = column;
    // TALEND_CDC_TYPE and its like tell of the change itself.
    if (/^TALEND_CDC_/i.test(name)) return steps.make(label, [], { place });
    datasets.read(dataset, [datasetColumnOf(column, dataset, nameOf(column))]);
    return datasets.readColumn(label, dataset, nameOf(column), { place });
  });
}

/** tOracleCDCOutput applies change records. Each names its own table, unless the component gives one. */
export function applyChanges(context: ComponentContext, connection: Connection): void {
  const { settings, flows, datasets, report } = context;
  if (flows.inputs.length === 0) return;
  report.unknown('unsupported-setting', 'It applies change records, and what these hold is known only at run time.');
  if (!settings.isOn('SET_DATA_TABLE')) return;
  const schema = settings.isOn('SET_DATA_TABLE_SCHEMA') ? settings.part('DATA_TABLE_SCHEMA') : connection.schema;
  const { influences, sources } = flows.main;
  datasets.write(targetOf(context, { ...connection, schema }, 'DATATABLE').dataset, { influences, sources });
}
