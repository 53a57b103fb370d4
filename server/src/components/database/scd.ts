import type { Connection } from '../../naming/connection';
import type { WrittenColumn } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { use } from '../flow';
import { targetOf } from './output';

/** Writes a slowly changing dimension. The component also looks up its own table, which does not count as an input. */
export function writeDimension(context: ComponentContext, connection: Connection): void {
  const { settings, flows, steps, datasets } = context;
  if (flows.inputs.length === 0) return;
  const { main } = flows;
  const { dataset, spell, nameOf, lifecycle } = targetOf(context, connection);
  const level = (name: string, cell = 'NAME'): string[] =>
    settings.isOn(`USE_${name}`) ? settings.texts(`${name}_FIELDS`, cell) : [];
  const copied = new Set([
    ...settings.cells('SOURCE_KEYS', 'NAME').map((each) => each?.text),
    ...level('L0'),
    ...level('L1'),
    ...level('L2'),
    ...level('L3', 'CURRENT_VALUE'),
  ]);

  const kept = (name: string, from?: string): WrittenColumn[] => {
    const column = flows.columns.find((each) => each.name === name);
    const physical = column ? nameOf(column) : spell(name);
    const step = steps.make(physical, use(from ? main.field(from) : undefined), { place: column?.place });
    return name && !copied.has(name) ? [{ name: physical, type: column?.databaseType || column?.type, step }] : [];
  };
  const fromInput = (choice: string, field: string): string | undefined =>
    /INPUT_FIELD/.test(settings.value(choice)) ? settings.value(field) : undefined;
  const history = settings.isOn('USE_L2')
    ? [
        ...kept(settings.value('L2_STARTDATE_FIELD'), fromInput('L2_STARTDATE_VALUE', 'L2_STARTDATE_INPUT_FIELD')),
        ...kept(settings.value('L2_ENDDATE_FIELD')),
        ...kept(settings.isOn('USE_L2_ACTIVE') ? settings.value('L2_ACTIVE_FIELD') : ''),
        ...kept(settings.isOn('USE_L2_VERSION') ? settings.value('L2_VERSION_FIELD') : ''),
      ]
    : [];
  const current = level('L3', 'CURRENT_VALUE');
  const previous = level('L3', 'PREV_VALUE').flatMap((name, index) => kept(name, current[index]));
  const columns = main.fields
    .filter(({ column }) => copied.has(column.name))
    .map(({ column }) => flows.columns.find(({ name }) => name === column.name) ?? column);
  const extra = [
    ...kept(settings.value('SURROGATE_KEY'), fromInput('SK_CREATION', 'SK_INPUT_FIELD')),
    ...history,
    ...previous,
  ];
  datasets.writeRecords(dataset, { columns, extra, nameOf, lifecycle });
}
