import { keys } from '../../java/environment';
import { valueOfStep } from '../../java/value';
import type { PlacedText } from '../../model/place';
import type { Influence, Use } from '../../model/step';
import { passOn, rowsAfter } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { declared } from '../declaration';
import { inManner, keysAsConditions, use } from '../flow';

/** Components that filter, order, join or edit rows, and keep their shape. */
export const TRANSFORMS: Record<string, Handler> = {
  tFilterColumns: passOn,
  tSampleRow: passOn,
  tDummy: passOn,
  tDummyRow: passOn,
  tFlowMeter: passOn,
  tMemorizeRows: memorize,
  tReplicate: ({ flows }) => flows.passByPosition([flows.main]),
  tUnite: ({ flows }) => flows.passByPosition(flows.incoming),
  tFilterRow: filterRows,
  tSortRow: sortRows,
  tExternalSortRow: sortRows,
  tUniqRow: ({ settings, flows }) =>
    flows.passOn(flows.influenceOf('group', settings.cells('UNIQUE_KEY', 'SCHEMA_COLUMN', 'KEY_ATTRIBUTE'))),
  tSchemaComplianceCheck: checkCompliance,
  // In file mode its rows tell of the validation, and no link leads in.
  tXSDValidator: declared({ shownIf: { MANUALTABLE: { MODE: /FLOW_MODE/ } } }, ({ settings, flows }) =>
    flows.passOn(flows.influenceOf('filter', settings.cells('MANUALTABLE', 'INPUT_COLUMN'))),
  ),
  tAggregateRow: aggregate,
  tAggregateSortedRow: aggregate,
  tJoin: join,
  tConvertType: convertTypes,
  tReplace: replace,
};

function filterRows(context: ComponentContext): void {
  const { settings, flows, steps } = context;
  const { main } = flows;
  const conditions = settings
    .table('CONDITIONS')
    .flatMap(({ INPUT_COLUMN: column, OPERATOR: operator, RVALUE: value }) => {
      const uses = [...use(main.field(column)), ...inputRowUses(context, value)];
      const expression = [column, operator, value].map((cell) => cell?.text).join(' ');
      return steps.influence('filter', uses, { place: column?.place, expression });
    });
  const code = settings.isOn('USE_ADVANCED') ? settings.text('ADVANCED_COND') : undefined;
  const expression = code?.text.replace(/^\s*\/\/.*$/gm, '');
  const advanced = steps.influence('filter', inputRowUses(context, code), { place: code?.place, expression });
  flows.passOn([...conditions, ...advanced]);
}

function inputRowUses({ flows, java }: ComponentContext, code: PlacedText | undefined): Use[] {
  java.runsForEachRow = true;
  java.aliases.set('input_row', flows.inputs[0]?.link.label ?? '');
  return java.evaluate(code).uses;
}

function sortRows({ settings, flows }: ComponentContext): void {
  flows.passOn(flows.influenceOf('sort', settings.cells('CRITERIA', 'COLNAME')));
}

/** Java reads tMemorizeRows' rows from arrays such as `name_tMemorizeRows_1[1]`, which are also in `globalMap`. */
function memorize({ name, component, walk, flows, java }: ComponentContext): void {
  for (const { column, step } of flows.main.fields) {
    walk.store.set(keys.local(`${column.name}_${component.name}`), valueOfStep(step));
    java.setGlobal(`${name}_${column.name}`, valueOfStep(step));
  }
  flows.passOn();
}

/** With "Trim the excess content", a text that is too long is cut and not rejected. */
function checkCompliance({ settings, flows, steps }: ComponentContext): void {
  flows.passOn(steps.influenceOfAll('filter', flows.main.fields), ({ name, type }, incoming, { connector }) =>
    settings.isOn('SUB_STRING') && type === 'String' && incoming && connector !== 'REJECT'
      ? { uses: use(incoming, 'transformation'), expression: `${name}, cut to its length` }
      : undefined,
  );
}

export function aggregate({ settings, flows }: ComponentContext, groupTable = 'GROUPBYS'): void {
  const groups = settings.table(groupTable);
  const operations = settings.rowsBy('OPERATIONS', 'OUTPUT_COLUMN');
  flows.passOn(flows.influenceOf('group', settings.cells(groupTable, 'INPUT_COLUMN')), (column) => {
    const { INPUT_COLUMN: input, FUNCTION: operation } = operations.get(column.name)?.[0] ?? {};
    if (input && operation) {
      const uses = use(flows.named(input), 'aggregation', { masking: /count|distinct/i.test(operation.text) });
      return { uses, place: input.place, expression: `${operation.text}(${input.text})` };
    }
    const key = groups.find((row) => (row.OUTPUT_COLUMN ?? row.INPUT_COLUMN)?.text === column.name)?.INPUT_COLUMN;
    return { uses: use(key && flows.named(key)) };
  });
}

function join({ settings, flows, steps }: ComponentContext): void {
  const { main, lookup } = flows;
  const lookupField = (cell: PlacedText | undefined): Use[] => use(flows.named(cell, lookup));
  const influences = settings.table('JOIN_KEY').flatMap(({ INPUT_COLUMN: own, LOOKUP_COLUMN: other }): Influence[] => {
    const expression = `${own?.text ?? ''} = ${other?.text ?? ''}`;
    const uses = [...use(flows.named(own)), ...lookupField(other)];
    return steps.influence('join', uses, { place: own?.place, expression });
  });
  const mapped = settings.rowsBy(settings.isOn('USE_LOOKUP_COLS') ? 'LOOKUP_COLS' : '', 'OUTPUT_COLUMN');
  const manner = settings.isOn('USE_INNER_JOIN') ? 'inner' : 'left outer';
  flows.send(rowsAfter([main, lookup], inManner(manner, influences)), (column, label, index, schema) => {
    const cell = mapped.get(column.name)?.[0]?.LOOKUP_COLUMN;
    const uses =
      cell && schema.connector !== 'REJECT'
        ? [...lookupField(cell), ...keysAsConditions(lookup, influences)]
        : use(main.fields[index]);
    return steps.make(label, uses, { place: column.place });
  });
}

/** "Auto Cast" converts every column by name. Without it, the listed pairs are converted and the rest stay null. */
function convertTypes({ settings, flows }: ComponentContext): void {
  const pairs = settings.rowsBy('MANUALTABLE', 'OUTPUT_COLUMN');
  flows.passOn([], (column, incoming) => {
    const listed = pairs.get(column.name)?.[0]?.INPUT_COLUMN;
    const from = settings.isOn('AUTOCAST') ? incoming : listed && flows.main.field(listed.text);
    if (!from && listed && !settings.isOn('AUTOCAST')) return { uses: use(flows.named(listed)) };
    if (!from || from.column.type === column.type) return { uses: use(from) };
    const expression = `${from.column.name}: ${from.column.type} to ${column.type}`;
    return { uses: use(from, 'transformation'), expression };
  });
}

function replace(context: ComponentContext): void {
  const { settings, flows } = context;
  const simple = settings.rowsBy(settings.value('SIMPLE_MODE') === 'false' ? '' : 'SUBSTITUTIONS', 'INPUT_COLUMN');
  const advanced = settings.rowsBy(settings.isOn('ADVANCED_MODE') ? 'ADVANCED_SUBST' : '', 'INPUT_COLUMN');
  flows.passOn([], (column, incoming) => {
    const rules = [...(simple.get(column.name) ?? []), ...(advanced.get(column.name) ?? [])];
    if (rules.length === 0) return undefined;
    const operands = rules.map((rule) => [
      rule.SEARCH_PATTERN ?? rule.SEARCH_COLUMN,
      rule.REPLACE_STRING ?? rule.REPLACE_COLUMN,
    ]);
    const others = operands
      .flat()
      .flatMap((cell) =>
        cell && flows.main.field(cell.text) ? use(flows.main.field(cell.text)) : inputRowUses(context, cell),
      );
    return {
      uses: [...use(incoming), ...others].map((each) =>
        each.kind === 'identity' ? { ...each, kind: 'transformation' } : each,
      ),
      place: rules[0]?.INPUT_COLUMN?.place,
      expression: operands
        .map(([search, replacement]) => `replace(${search?.text ?? ''}, ${replacement?.text ?? ''})`)
        .join(', '),
    };
  });
}
