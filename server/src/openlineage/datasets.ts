import type { DatasetField, JobLineage } from '../lineage/model';
import type { Dataset } from '../provenance/step';
import type { Catalog } from './catalog';
import { columnLineageFacet } from './column-lineage';
import { digest, MAX_LENGTH, storableName } from './limits';
import { compareIdentities, facet, PRODUCER_PREFIX, type EventDataset } from './model';

export function inputsOf(job: JobLineage, catalog: Catalog): EventDataset[] {
  return job.inputs.map((input) => eventDataset(input.dataset, input.columns, catalog)).sort(compareIdentities);
}

export function outputsOf(job: JobLineage, catalog: Catalog): EventDataset[] {
  return job.outputs
    .map((output) => {
      const dataset = eventDataset(output.dataset, output.columns, catalog);
      const columnLineage = columnLineageFacet(output, catalog);
      return columnLineage ? { ...dataset, facets: { ...dataset.facets, columnLineage } } : dataset;
    })
    .sort(compareIdentities);
}

function eventDataset(dataset: Dataset, columns: DatasetField[], catalog: Catalog): EventDataset {
  const identity = catalog.identity(dataset);
  const source = { name: storableName(identity.namespace), uri: sourceUri(identity.namespace) };
  const fields = columns.map(({ name }) => catalog.field({ dataset, column: name }));
  return {
    ...identity,
    facets: {
      dataSource: facet('DatasourceDatasetFacet', source),
      // An empty schema would say that the dataset has no columns, where we only know none.
      ...(fields.length > 0 && { schema: facet('SchemaDatasetFacet', { fields }) }),
    },
  };
}

/** Marquez fails on a source without a valid URI, and not every namespace is one. */
function sourceUri(namespace: string): string {
  if (namespace === 'file') return 'file:///';
  const isUri = /^[a-z][a-z\d+.-]*:\/\/[\w.:/@+=;-]+$/i.test(namespace) && URL.canParse(namespace);
  if (isUri && namespace.length <= MAX_LENGTH) return namespace;
  const isPlain = /^[\w.:/@+=;-]{1,200}$/.test(namespace);
  return `${PRODUCER_PREFIX}source:${isPlain ? namespace : digest(namespace)}`;
}
