import { known, textOf, withoutFileText, type Value } from '../../java/value';
import type { PlacedText } from '../../model/place';
import { isSecretName } from '../../talend/secrets';
import { literalRows } from '../flow';
import { rowsByColumn } from '../passing';
import type { Handler, Site } from '../site';

/** Components whose rows come from the job itself. */
export const GENERATORS: Record<string, Handler> = {
  tFixedFlowInput: fixedFlow,
  tRowGenerator: (site) => fromCells(site, 'VALUES', 'ARRAY'),
  tIterateToFlow: (site) => fromCells(site, 'MAPPING', 'VALUE'),
  // These describe the run or a file's properties, and read no dataset.
  ...Object.fromEntries(
    [
      'tLogCatcher',
      'tStatCatcher',
      'tAssertCatcher',
      'tFlowMeterCatcher',
      'tContextDump',
      'tFileProperties',
      'tFileCompare',
      'tDTDValidator',
      'tXSDValidator',
    ].map((type) => [type, describeRun]),
  ),
};

export function describeRun(site: Site): void {
  site.produce(site.main, (column, label) => {
    const incoming = site.main.field(column.name);
    return site.step(label, incoming ? [{ step: incoming.step, kind: 'identity' }] : [], { place: column.place });
  });
}

function fixedFlow(site: Site): void {
  const { settings } = site;
  if (settings.isOn('USE_INTABLE')) {
    const rows = settings.table('INTABLE');
    return generate(site, (name) => rows.map((row) => row[name]));
  }
  if (!settings.isOn('USE_INLINECONTENT')) return fromCells(site, 'VALUES', 'VALUE');
  const separator = (setting: string, fallback: string): string =>
    textOf(site.evaluate(settings.text(setting))) || fallback;
  const lines = settings
    .value('INLINECONTENT')
    .replaceAll('\r', '')
    .split(separator('ROWSEPARATOR', '\n').replaceAll('\r', ''))
    .filter(Boolean);
  const rows = lines.map((line) => line.split(separator('FIELDSEPARATOR', ';')));
  site.produce(site.main, (column, label, index) => {
    const step = site.step(label, [], { place: column.place });
    if (!isSecretName(column.name))
      literalRows.set(
        step,
        rows.map((row) => known(row[index] ?? '')),
      );
    return step;
  });
}

function fromCells(site: Site, table: string, cell: string): void {
  const rows = rowsByColumn(site, table, 'SCHEMA_COLUMN');
  generate(site, (name) => [rows.get(name)?.[0]?.[cell]]);
}

function generate(site: Site, codesOf: (column: string) => (PlacedText | undefined)[]): void {
  site.produce(site.main, (column, label) => {
    const codes = codesOf(column.name);
    const values: Value[] = codes.map((code) => site.evaluate(code));
    // A table of keys and values may hold a password, which no column's name gives away.
    const expression = codes.length === 1 && column.name !== 'value' ? codes[0]?.text : undefined;
    const step = site.step(
      label,
      values.flatMap(({ uses }) => uses),
      { place: codes[0]?.place ?? column.place, expression },
    );
    if (!isSecretName(column.name)) literalRows.set(step, values.map(withoutFileText));
    return step;
  });
}
