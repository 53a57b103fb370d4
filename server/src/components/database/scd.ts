import type { Connection } from '../../naming/connection';
import type { WrittenColumn } from '../access';
import { use } from '../flow';
import { cells } from '../passing';
import { writeRecords } from '../records';
import type { Site } from '../site';
import { targetOf } from './output';

/** A slowly changing dimension. Its look-up of its own table does not make that an input. */
export function writeDimension(site: Site, connection: Connection): void {
  if (site.inputs.length === 0) return;
  const { settings, main } = site;
  const { dataset, spell, nameOf, lifecycle } = targetOf(site, connection);
  const level = (name: string, cell = 'NAME'): string[] =>
    settings.isOn(`USE_${name}`) ? cells(site, `${name}_FIELDS`, cell).map((each) => each?.text ?? '') : [];
  const copied = new Set([
    ...cells(site, 'SOURCE_KEYS', 'NAME').map((each) => each?.text),
    ...level('L0'),
    ...level('L1'),
    ...level('L2'),
    ...level('L3', 'CURRENT_VALUE'),
  ]);

  const kept = (name: string, from?: string): WrittenColumn[] => {
    const column = site.columns.find((each) => each.name === name);
    const physical = column ? nameOf(column) : spell(name);
    const step = site.step(physical, use(from ? main.field(from) : undefined), { place: column?.place });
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
    .map(({ column }) => site.columns.find(({ name }) => name === column.name) ?? column);
  const extra = [
    ...kept(settings.value('SURROGATE_KEY'), fromInput('SK_CREATION', 'SK_INPUT_FIELD')),
    ...history,
    ...previous,
  ];
  writeRecords(site, dataset, { columns, extra, nameOf, lifecycle });
}
