import { keys } from '../../java/environment';
import { valueOfStep } from '../../java/value';
import type { PlacedText } from '../../model/place';
import type { Influence, Use } from '../../model/step';
import { inManner, use } from '../flow';
import { cells, influenceOf, influenceOfAll, passByPosition, passOn, rowsAfter, rowsByColumn } from '../passing';
import type { Handler, Site } from '../site';

/** Components that filter, order, join or edit rows, and keep their shape. */
export const TRANSFORMS: Record<string, Handler> = {
  tLogRow: passOn,
  tFilterColumns: passOn,
  tSampleRow: passOn,
  tDummy: passOn,
  tDummyRow: passOn,
  tFlowMeter: passOn,
  tMemorizeRows: memorize,
  tReplicate: (site) => passByPosition(site, [site.main]),
  tUnite: (site) =>
    passByPosition(
      site,
      site.inputs.map((edge) => site.run.flowOf(edge)),
    ),
  tFilterRow: filterRows,
  tSortRow: sortRows,
  tExternalSortRow: sortRows,
  tUniqRow: (site) =>
    passOn(site, influenceOf(site, 'group', cells(site, 'UNIQUE_KEY', 'SCHEMA_COLUMN', 'KEY_ATTRIBUTE'))),
  tSchemaComplianceCheck: checkCompliance,
  tAggregateRow: aggregate,
  tAggregateSortedRow: aggregate,
  tJoin: join,
  tConvertType: convertTypes,
  tReplace: replace,
};

function filterRows(site: Site): void {
  const { settings, main } = site;
  const conditions = settings
    .table('CONDITIONS')
    .flatMap(({ INPUT_COLUMN: column, OPERATOR: operator, RVALUE: value }) => {
      const uses = [...use(main.field(column?.text ?? '')), ...inputRowUses(site, value)];
      return site.influence('filter', uses, {
        place: column?.place,
        expression: [column, operator, value].map((cell) => cell?.text).join(' '),
      });
    });
  const code = settings.isOn('USE_ADVANCED') ? settings.text('ADVANCED_COND') : undefined;
  const expression = code?.text.replace(/^\s*\/\/.*$/gm, '');
  passOn(site, [
    ...conditions,
    ...site.influence('filter', inputRowUses(site, code), { place: code?.place, expression }),
  ]);
}

function inputRowUses(site: Site, code: PlacedText | undefined): Use[] {
  site.world.runsForEachRow = true;
  site.world.aliases.set('input_row', site.inputs[0]?.link.label ?? '');
  return site.evaluate(code).uses;
}

function sortRows(site: Site): void {
  passOn(site, influenceOf(site, 'sort', cells(site, 'CRITERIA', 'COLNAME')));
}

/** Java reads the remembered rows from arrays named after the columns, which are also in `globalMap`. */
function memorize(site: Site): void {
  for (const { column, step } of site.main.fields) {
    site.run.store.set(keys.local(`${column.name}_${site.component.name}`), valueOfStep(step));
    site.world.setGlobal(`${site.name}_${column.name}`, valueOfStep(step));
  }
  passOn(site);
}

function checkCompliance(site: Site): void {
  passOn(site, influenceOfAll(site, 'filter', site.main.fields));
}

export function aggregate(site: Site, groupTable = 'GROUPBYS'): void {
  const { main } = site;
  const groups = site.settings.table(groupTable);
  const operations = rowsByColumn(site, 'OPERATIONS', 'OUTPUT_COLUMN');
  passOn(site, influenceOf(site, 'group', cells(site, groupTable, 'INPUT_COLUMN')), (column) => {
    const { INPUT_COLUMN: input, FUNCTION: operation } = operations.get(column.name)?.[0] ?? {};
    if (input && operation) {
      const uses = use(main.field(input.text), 'aggregation', /count|distinct/i.test(operation.text));
      return { uses, place: input.place, expression: `${operation.text}(${input.text})` };
    }
    const key = groups.find((row) => (row.OUTPUT_COLUMN ?? row.INPUT_COLUMN)?.text === column.name)?.INPUT_COLUMN;
    return { uses: use(key && main.field(key.text)) };
  });
}

function join(site: Site): void {
  const { main, lookup, settings } = site;
  const lookupField = (cell: PlacedText | undefined): Use[] =>
    use(lookup.field(cell?.text.replace(/^\w+\./, '') ?? ''));
  const influences = settings.table('JOIN_KEY').flatMap(({ INPUT_COLUMN: own, LOOKUP_COLUMN: other }): Influence[] => {
    const expression = `${own?.text ?? ''} = ${other?.text ?? ''}`;
    return site.influence('join', [...use(main.field(own?.text ?? '')), ...lookupField(other)], {
      place: own?.place,
      expression,
    });
  });
  const mapped = rowsByColumn(site, settings.isOn('USE_LOOKUP_COLS') ? 'LOOKUP_COLS' : '', 'OUTPUT_COLUMN');
  const manner = settings.isOn('USE_INNER_JOIN') ? 'inner' : 'left outer';
  site.produce(rowsAfter([main, lookup], inManner(manner, influences)), (column, label, index, schema) => {
    const cell = mapped.get(column.name)?.[0]?.LOOKUP_COLUMN;
    const uses = cell && schema.connector !== 'REJECT' ? lookupField(cell) : use(main.fields[index]);
    return site.step(label, uses, { place: column.place });
  });
}

/** Either every column is cast by name, or the listed pairs are and the other columns stay null. */
function convertTypes(site: Site): void {
  const pairs = rowsByColumn(site, 'MANUALTABLE', 'OUTPUT_COLUMN');
  passOn(site, [], (column, incoming) => {
    const listed = pairs.get(column.name)?.[0]?.INPUT_COLUMN;
    const from = site.settings.isOn('AUTOCAST') ? incoming : listed && site.main.field(listed.text);
    if (!from || from.column.type === column.type) return { uses: use(from) };
    return {
      uses: use(from, 'transformation'),
      expression: `${from.column.name}: ${from.column.type} to ${column.type}`,
    };
  });
}

function replace(site: Site): void {
  const { settings } = site;
  const simple = rowsByColumn(site, settings.value('SIMPLE_MODE') === 'false' ? '' : 'SUBSTITUTIONS', 'INPUT_COLUMN');
  const advanced = rowsByColumn(site, settings.isOn('ADVANCED_MODE') ? 'ADVANCED_SUBST' : '', 'INPUT_COLUMN');
  passOn(site, [], (column, incoming) => {
    const rules = [...(simple.get(column.name) ?? []), ...(advanced.get(column.name) ?? [])];
    if (rules.length === 0) return undefined;
    const operands = rules.map((rule) => [
      rule.SEARCH_PATTERN ?? rule.SEARCH_COLUMN,
      rule.REPLACE_STRING ?? rule.REPLACE_COLUMN,
    ]);
    const others = operands
      .flat()
      .flatMap((cell) =>
        cell && site.main.field(cell.text) ? use(site.main.field(cell.text)) : inputRowUses(site, cell),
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
