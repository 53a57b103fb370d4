import { columnKey, compareIdentities, type ColumnRef } from '../model/dataset';
import { clausesBySource, explainColumn, explainRows, explainSources, type Explanation } from '../model/explanation';
import {
  facet,
  type ColumnLineage,
  type Facet,
  type FieldLineage,
  type InputField,
  type Transformation,
} from '../model/facets';
import type { OutputColumn, OutputDataset } from '../model/job-lineage';
import { strongest, type Origin } from '../model/origins';
import type { InfluenceKind, ValueKind } from '../model/step';
import { compareText } from '../model/text';
import { describeGaps } from './gaps';
import { storableLabel } from './limits';
import type { DatasetSpellings } from './spellings';

const MAX_DESCRIPTION = 1000;
const MAX_CLAUSES = 3;

export const INFLUENCE_SUBTYPES: Record<InfluenceKind, string> = {
  join: 'JOIN',
  filter: 'FILTER',
  group: 'GROUP_BY',
  sort: 'SORT',
  window: 'WINDOW',
};

const VALUE_CODES: Record<ValueKind, string> = {
  identity: 'copy',
  transformation: 'formula',
  aggregation: 'aggregate',
};

const DESCRIPTIONS = {
  IDENTITY: 'Copied unchanged',
  TRANSFORMATION: 'Computed from its sources',
  AGGREGATION: 'Aggregated from its sources',
  MASKED: 'Computed from its sources, whose values it hides',
  CONDITIONAL: 'Chosen by a condition on its sources',
};

interface Options {
  withCode: boolean;
  /** What a source column is called in the event. */
  namesOf(source: ColumnRef): string[];
}

/** The description of an edge is `<code> at <component>: <expression>`. */
export function columnLineageFacet(
  output: OutputDataset,
  spellings: DatasetSpellings,
  options: Options,
): Facet<ColumnLineage> | undefined {
  if (output.columns.length === 0 && output.rows.length === 0) return undefined;
  const fields = output.columns.map((column): [string, FieldLineage] => [
    spellings.field({ dataset: output.dataset, column: column.name }).name,
    fieldLineage(column, spellings, options),
  ]);
  const bySource = clausesBySource(explainRows(output));
  const influences = output.rows.flatMap((row) => {
    const transformations = row.kinds.map((kind) => {
      const clauses = bySource.get(columnKey(row))?.filter((clause) => clause.kind === kind) ?? [];
      const lines = [...new Set(clauses.map((clause) => describe(kind, clause, options)))];
      const rest = lines.length > MAX_CLAUSES ? [`… and ${lines.length - MAX_CLAUSES} more`] : [];
      return indirect(INFLUENCE_SUBTYPES[kind], [...lines.slice(0, MAX_CLAUSES), ...rest].join('\n') || kind);
    });
    return inputFieldsOf(row, transformations, spellings, options);
  });
  return facet('ColumnLineageDatasetFacet', {
    fields: Object.fromEntries(fields),
    dataset: influences.sort(compareFields),
  });
}

function fieldLineage(column: OutputColumn, spellings: DatasetSpellings, options: Options): FieldLineage {
  const doubt = storableLabel(describeGaps(column.gaps));
  if (column.origins.length === 0) return { inputFields: [], transformationDescription: doubt || 'No source column' };
  const explanations = explainSources(column);
  const inputFields = column.origins.flatMap((origin) => {
    const { kind, conditional, masking } = origin;
    const explanation = explanations.get(columnKey(origin)) ?? { gaps: [] };
    const as = (code: string): string => describe(code, explanation, options) + (doubt && `\n${doubt}`);
    const transformations: Transformation[] = [];
    if (kind) {
      const description = as(masking ? 'masked' : VALUE_CODES[kind]);
      transformations.push({ type: 'DIRECT', subtype: kind.toUpperCase(), description, masking });
    }
    if (conditional) transformations.push(indirect('CONDITIONAL', as('condition')));
    return inputFieldsOf(origin, transformations, spellings, options);
  });
  const label = labelOf(column.origins);
  const formula = options.withCode && label !== 'IDENTITY' && explainColumn(column).expression?.split('\n').at(-1);
  const meaning = formula ? `${DESCRIPTIONS[label]}: ${formula.replace(/\s+/g, ' ').trim()}` : DESCRIPTIONS[label];
  return {
    inputFields: inputFields.sort(compareFields),
    transformationType: label,
    transformationDescription: doubt || storableLabel(meaning),
  };
}

function describe(code: string, explanation: Explanation, { withCode }: { withCode: boolean }): string {
  const { component, expression, handedOnAs } = explanation;
  const text = withCode && (expression ?? handedOnAs)?.trim();
  return storableLabel(`${code}${component ? ` at ${component}` : ''}${text ? `: ${text}` : ''}`, MAX_DESCRIPTION);
}

/** The one word that Marquez puts on every edge of the column. */
function labelOf(origins: Origin[]): keyof typeof DESCRIPTIONS {
  const kinds = origins.flatMap((origin) => origin.kind ?? []);
  if (kinds.length === 0) return 'CONDITIONAL';
  if (origins.every((origin) => origin.masking || !origin.kind)) return 'MASKED';
  return kinds.reduce(strongest).toUpperCase() as Uppercase<ValueKind>;
}

function indirect(subtype: string, description: string): Transformation {
  return { type: 'INDIRECT', subtype, description, masking: false };
}

function inputFieldsOf(
  source: ColumnRef,
  transformations: Transformation[],
  spellings: DatasetSpellings,
  { namesOf }: Options,
): InputField[] {
  const { dataset } = source;
  return namesOf(source).map((column) => ({
    ...spellings.identity(dataset),
    field: spellings.field({ dataset, column }).name,
    transformations,
  }));
}

function compareFields(a: InputField, b: InputField): number {
  return compareIdentities(a, b) || compareText(a.field, b.field);
}
