import { flatten, HOLE, render } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Place, PlacedText } from '../../model/place';
import type { Influence, InfluenceKind, Use } from '../../model/step';
import type { NamePart } from '../../naming/name-part';
import type { Column } from '../../talend/item';
import type { WriteOptions } from '../context/datasets';
import type { ComponentContext } from '../context/index';

/** What stores without SQL have in common: filters on their records, and writes that update or delete by key. */

/** A clause on these fields of a dataset. */
export function clauseOn(
  { steps, datasets }: ComponentContext,
  kind: InfluenceKind,
  dataset: Dataset,
  fields: string[],
  place?: Place,
): Influence[] {
  const uses = [...new Set(fields.filter(Boolean))].map((name): Use => ({
    step: datasets.readColumn(name, dataset, name, { place }),
    kind: 'identity',
  }));
  return steps.influence(kind, uses, { place });
}

const COMPARED =
  /([A-Za-z_#][\w.-]*)\)?\s*(?:[=<>!~]|\s(?:not\s+)?(?:in|like|between|is|includes|excludes|eq|ne|gt|ge|lt|le)\b)/gi;
const TESTED = /\b(?:contains|begins_with|startswith|endswith|attribute_\w+)\(\s*([\w.#]+)/gi;

/**
 * A filter in a store's own language: `Age > 3`, `(uid=a*)`, `name eq 'x'`. We need only the fields that it compares,
 * and the columns whose values are spliced into it.
 */
export function filterInText(
  context: ComponentContext,
  dataset: Dataset,
  { pieces, place }: NamePart,
  nameOf = (field: string): string => field,
): Influence[] {
  const text = flatten(pieces).replace(/'(?:[^'\\]|\\.)*'/g, HOLE);
  const fields = [...text.matchAll(COMPARED), ...text.matchAll(TESTED)]
    .map(([, name = '']) => name)
    .filter((name) => !/^(?:and|or|not)$/i.test(name));
  const spliced = pieces.flatMap((piece) => (piece.kind === 'hole' ? piece.uses : []));
  return [
    ...clauseOn(context, 'filter', dataset, fields.map(nameOf), place),
    ...context.steps.influence('filter', spliced, { place }),
  ];
}

/** A filter as a table, with a field and the Java of its value in each row. */
export function filterInTable(
  context: ComponentContext,
  dataset: Dataset,
  table: string,
  cells: { field: string; value: string },
): Influence[] {
  const { settings, steps, java } = context;
  const rows = settings.table(table);
  const fields = rows.map((row) => fieldNamed(context, row[cells.field]));
  const values = rows.flatMap((row) => {
    const code = row[cells.value];
    // Some components store a value as plain text, which is no Java and reads no column.
    return code && /[.("]/.test(code.text) ? java.evaluate(code).uses : [];
  });
  return [...clauseOn(context, 'filter', dataset, fields), ...steps.influence('filter', values)];
}

/** A cell holds a field's name either bare or as Java. */
export function fieldNamed({ settings }: ComponentContext, cell: PlacedText | undefined): string {
  return /"|^context\./.test(cell?.text ?? '') ? render(settings.partOf(cell).pieces) : (cell?.text ?? '');
}

/** An update or a delete finds its records by their keys, and does not write those. Other actions write all columns. */
export function writeByAction(
  { flows, steps, datasets }: ComponentContext,
  dataset: Dataset,
  action: string,
  isKey: (column: Column) => boolean,
  options: WriteOptions = {},
): void {
  if (flows.inputs.length === 0) return;
  const all =
    options.columns ?? (flows.columns.length > 0 ? flows.columns : flows.main.fields.map(({ column }) => column));
  const deletes = /^(?:hard_?)?delete$/i.test(action);
  const findsByKey = deletes || /^(?:update|set)$/i.test(action);
  const keys = findsByKey
    ? flows.main.fields.filter(({ column }) => isKey(all.find(({ name }) => name === column.name) ?? column))
    : [];
  datasets.writeRecords(dataset, {
    ...options,
    columns: deletes ? [] : all.filter(({ name }) => !keys.some(({ column }) => column.name === name)),
    extra: deletes ? [] : options.extra,
    influences: steps.influenceOfAll('filter', keys),
  });
}
