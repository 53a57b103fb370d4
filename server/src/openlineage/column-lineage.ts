import { compareIdentities, type ColumnRef } from '../model/dataset';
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
import { columnDescriber, rowDescriber, type ColumnDescriber } from './descriptions';
import { describeGaps } from './gaps';
import { storableLabel } from './limits';
import type { DatasetSpellings } from './spellings';

const INFLUENCE_SUBTYPES: Record<InfluenceKind, string> = {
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

/** `withCode` puts the expressions on the edges. */
export function columnLineageFacet(
  output: OutputDataset,
  catalog: DatasetSpellings,
  withCode = true,
): Facet<ColumnLineage> | undefined {
  if (output.columns.length === 0 && output.rows.length === 0) return undefined;
  const fields = output.columns.map((column): [string, FieldLineage] => [
    catalog.field({ dataset: output.dataset, column: column.name }).name,
    fieldLineage(column, catalog, withCode),
  ]);
  const describeRow = rowDescriber(output.influences, withCode);
  const influences = output.rows.map((row) => {
    const transformations = row.kinds.map((kind) => indirect(INFLUENCE_SUBTYPES[kind], describeRow(row, kind)));
    return inputField(row, transformations, catalog);
  });
  return facet('ColumnLineageDatasetFacet', {
    fields: Object.fromEntries(fields),
    dataset: influences.sort(compareFields),
  });
}

function fieldLineage(column: OutputColumn, catalog: DatasetSpellings, withCode: boolean): FieldLineage {
  const doubt = storableLabel(describeGaps(column.gaps));
  if (column.origins.length === 0) return { inputFields: [], transformationDescription: doubt || 'No source column' };
  const label = labelOf(column.origins);
  const { formula, describe } = columnDescriber(column, doubt, withCode);
  const meaning = formula && label !== 'IDENTITY' ? `${DESCRIPTIONS[label]}: ${formula}` : DESCRIPTIONS[label];
  return {
    inputFields: column.origins
      .map((origin) => inputField(origin, transformationsOf(origin, describe), catalog))
      .sort(compareFields),
    transformationType: label,
    transformationDescription: doubt || storableLabel(meaning),
  };
}

function transformationsOf(origin: Origin, describe: ColumnDescriber['describe']): Transformation[] {
  const { kind, conditional, masking } = origin;
  const transformations: Transformation[] = [];
  if (kind) {
    const description = describe(origin, masking ? 'masked' : VALUE_CODES[kind]);
    transformations.push({ type: 'DIRECT', subtype: kind.toUpperCase(), description, masking });
  }
  if (conditional) transformations.push(indirect('CONDITIONAL', describe(origin, 'condition')));
  return transformations;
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

function inputField(source: ColumnRef, transformations: Transformation[], catalog: DatasetSpellings): InputField {
  return { ...catalog.identity(source.dataset), field: catalog.field(source).name, transformations };
}

function compareFields(a: InputField, b: InputField): number {
  return compareIdentities(a, b) || compareText(a.field, b.field);
}
