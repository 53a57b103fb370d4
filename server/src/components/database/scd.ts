import { flatten, transformed } from '../../java/value';
import type { Use } from '../../model/step';
import type { Connection } from '../../naming/connection';
import { datasetColumnOf, type WrittenColumn } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import type { Declaration } from '../declaration';
import { use } from '../flow';
import { targetOf, type TargetTable } from './output';

export const DIMENSION: Declaration = {
  shownIf: {
    SK_INPUT_FIELD: { SK_CREATION: /INPUT_FIELD/ },
    SK_ROUTINE: { SK_CREATION: /ROUTINE/ },
    L0_FIELDS: { USE_L0: true },
    L1_FIELDS: { USE_L1: true },
    'L2_FIELDS L2_STARTDATE_FIELD L2_ENDDATE_FIELD USE_L2_ACTIVE USE_L2_VERSION': { USE_L2: true },
    L2_STARTDATE_INPUT_FIELD: { L2_STARTDATE_VALUE: /INPUT_FIELD/ },
    INPUT_FIELD_NAME: { L2_STARTDATE_FIELD_TYPE: /INPUT_FIELD/ },
    L2_ACTIVE_FIELD: { USE_L2_ACTIVE: true },
    L2_VERSION_FIELD: { USE_L2_VERSION: true },
    L3_FIELDS: { USE_L3: true },
  },
};

/** Writes a slowly changing dimension. The component also looks up its own table, which does not count as an input. */
export function writeDimension(context: ComponentContext, connection: Connection): void {
  const { flows, datasets } = context;
  if (flows.inputs.length === 0) return;
  const { main } = flows;
  const target = targetOf(context, connection);
  const copied = copiedColumns(context);
  const columns = main.fields
    .filter(({ column }) => copied.has(column.name))
    .map(({ column }) => flows.columns.find(({ name }) => name === column.name) ?? column);
  const extra = keptColumns(context, target, (name) => use(main.field(name)));
  datasets.writeRecords(target.dataset, { columns, extra, nameOf: target.nameOf, lifecycle: target.lifecycle });
}

/** The ELT form does the same inside the database, from a source table whose columns have the same names. */
export function writeDimensionFromTable(context: ComponentContext, connection: Connection): void {
  const { flows, steps, datasets } = context;
  const target = targetOf(context, connection);
  const source = targetOf(context, connection, 'TABLE_SRC').dataset;
  const nameOf = (label: string): string => {
    const column = flows.columns.find(({ name }) => name === label);
    return column ? target.nameOf(column) : target.spell(label);
  };
  const read = (label: string): Use[] => {
    datasets.read(source, [{ name: nameOf(label) }]);
    return use({ step: datasets.readColumn(nameOf(label), source, nameOf(label)) });
  };
  const copied = [...copiedColumns(context)].map((label): WrittenColumn => {
    const column = flows.columns.find(({ name }) => name === label);
    const described = column && datasetColumnOf(column, target.dataset);
    return {
      ...described,
      name: nameOf(label),
      step: steps.make(nameOf(label), read(label), { place: column?.place }),
    };
  });
  datasets.read(source);
  const columns = [...copied, ...keptColumns(context, target, read)];
  datasets.write(target.dataset, { columns, sources: [source], lifecycle: target.lifecycle });
}

function copiedColumns({ settings }: ComponentContext): Set<string> {
  const listed = ['SOURCE_KEYS', 'L0_FIELDS', 'L1_FIELDS', 'L2_FIELDS'].flatMap((table) =>
    settings.texts(table, 'NAME'),
  );
  return new Set([...listed, ...settings.texts('L3_FIELDS', 'CURRENT_VALUE')].filter(Boolean));
}

/** The columns that the component keeps up itself: the surrogate key, the history and the previous values. */
function keptColumns(context: ComponentContext, target: TargetTable, read: (name: string) => Use[]): WrittenColumn[] {
  const { settings, flows, steps, java } = context;
  const copied = copiedColumns(context);
  const kept = (name: string, from = '', code = settings.text()): WrittenColumn[] => {
    if (!name || copied.has(name)) return [];
    const column = flows.columns.find((each) => each.name === name);
    const physical = column ? target.nameOf(column) : target.spell(name);
    const { pieces, uses: spliced } = java.evaluate(code);
    // In the ELT form the routine is SQL, which names the source table's columns.
    const words = settings.has('TABLE_SRC') ? (flatten(pieces).match(/\w+/g) ?? []) : [];
    const named = flows.columns.filter((each) => words.some((word) => word.toLowerCase() === each.name.toLowerCase()));
    const uses = from ? read(from) : [...spliced, ...transformed(named.map((each) => ({ uses: read(each.name) })))];
    const step = steps.make(physical, uses, { place: code?.place ?? column?.place, expression: code?.text });
    return [{ name: physical, type: column?.databaseType || column?.type, step }];
  };
  java.runsForEachRow = true;
  return [
    ...kept(settings.value('SURROGATE_KEY'), settings.value('SK_INPUT_FIELD'), settings.text('SK_ROUTINE')),
    ...kept(settings.value('L2_STARTDATE_FIELD'), settings.value('L2_STARTDATE_INPUT_FIELD', 'INPUT_FIELD_NAME')),
    ...['L2_ENDDATE_FIELD', 'L2_ACTIVE_FIELD', 'L2_VERSION_FIELD'].flatMap((name) => kept(settings.value(name))),
    ...settings.table('L3_FIELDS').flatMap((row) => kept(row.PREV_VALUE?.text ?? '', row.CURRENT_VALUE?.text)),
  ];
}
