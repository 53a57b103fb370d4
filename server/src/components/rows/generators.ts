import { known, textOf, withoutFileText, type Value } from '../../java/value';
import type { PlacedText } from '../../model/place';
import { isSecretName } from '../../talend/secrets';
import type { ComponentContext, Handler } from '../context/index';

/** Components whose rows come from the job itself. */
export const GENERATORS: Record<string, Handler> = {
  tFixedFlowInput: fixedFlow,
  tRowGenerator: (context) => fromCells(context, 'VALUES', 'ARRAY'),
  tIterateToFlow: (context) => fromCells(context, 'MAPPING', 'VALUE'),
};

function fixedFlow(context: ComponentContext): void {
  const { walk, settings, flows, steps } = context;
  if (settings.isOn('USE_INTABLE')) {
    const rows = settings.table('INTABLE');
    return generate(context, (name) => rows.map((row) => row[name]));
  }
  if (!settings.isOn('USE_INLINECONTENT')) return fromCells(context, 'VALUES', 'VALUE');
  const separator = (setting: string, fallback: string): string => textOf(settings.evaluate(setting)) || fallback;
  const lines = settings
    .value('INLINECONTENT')
    .replaceAll('\r', '')
    .split(separator('ROWSEPARATOR', '\n').replaceAll('\r', ''))
    .filter(Boolean);
  const rows = lines.map((line) => line.split(separator('FIELDSEPARATOR', ';')));
  flows.send(flows.main, (column, label, index) => {
    const step = steps.make(label, [], { place: column.place });
    const values = rows.map((row) => known(row[index] ?? ''));
    if (!isSecretName(column.name)) walk.literalRows.set(step, values);
    return step;
  });
}

function fromCells(context: ComponentContext, table: string, cell: string): void {
  const rows = context.settings.rowsBy(table, 'SCHEMA_COLUMN');
  generate(context, (name) => [rows.get(name)?.[0]?.[cell]]);
}

function generate(
  { walk, flows, steps, java }: ComponentContext,
  codesOf: (column: string) => (PlacedText | undefined)[],
): void {
  flows.send(flows.main, (column, label) => {
    const codes = codesOf(column.name);
    const values: Value[] = codes.map((code) => java.evaluate(code));
    // A column named `value` may hold a password for a tContextLoad, so its code is not shown.
    const expression = codes.length === 1 && column.name !== 'value' ? codes[0]?.text : undefined;
    const uses = values.flatMap((value) => value.uses);
    const step = steps.make(label, uses, { place: codes[0]?.place ?? column.place, expression });
    if (!isSecretName(column.name)) walk.literalRows.set(step, values.map(withoutFileText));
    return step;
  });
}
