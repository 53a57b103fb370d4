import { compareIdentities, type ColumnRef, type Dataset } from '../model/dataset';
import type { DatasetFacets, EventDataset } from '../model/event';
import { facet, PRODUCER_PREFIX } from '../model/facets';
import type { InputDataset, OutputDataset } from '../model/job-lineage';
import { columnLineageFacet } from './column-lineage';
import { isStorableNamespace } from './faults';
import { digest, MAX_LENGTH, storableName, storableText } from './limits';
import { withoutOmitted, type JobSettings } from './settings';
import type { DatasetSpellings } from './spellings';

const DATASET_TYPES: Record<Dataset['kind'], string> = {
  table: 'TABLE',
  file: 'FILE',
  topic: 'TOPIC',
  endpoint: 'ENDPOINT',
};
/** Such a name means something else on each machine, so as a symlink it would merge unrelated datasets. */
const NOT_SHARED = /^file$|:\/\/(?:localhost|127\.[\d.]+|0\.0\.0\.0|unresolved\.[^/]*)(?:[:/]|$)/i;

export function inputsOf(inputs: InputDataset[], spellings: DatasetSpellings, settings: JobSettings): EventDataset[] {
  return inputs
    .map(({ dataset, columns }) =>
      eventDataset(
        dataset,
        columns.map(({ name }) => name),
        spellings,
        settings,
      ),
    )
    .sort(compareIdentities);
}

/** What an edge calls its source column. A catalog joins by name, so a file that is read by position has its writer's. */
export function writtenNamesIn(inputs: InputDataset[]): (source: ColumnRef) => string[] {
  const positions = new Map(inputs.map(({ dataset, writtenAs }) => [dataset.key, writtenAs]));
  return ({ dataset, column }) => positions.get(dataset.key)?.get(column) ?? [column];
}

export function outputsOf(
  { inputs, outputs }: { inputs: InputDataset[]; outputs: OutputDataset[] },
  spellings: DatasetSpellings,
  settings: JobSettings,
): EventDataset[] {
  const namesOf = writtenNamesIn(inputs);
  return outputs
    .map((output) => {
      const { dataset, columns, lifecycle } = output;
      // Marquez hides a dropped dataset, and with it the way through a work table.
      const change = lifecycle === 'DROP' && spellings.isInUse(dataset) ? undefined : lifecycle;
      const withCode = !settings.omitFacets.includes('sourceCode');
      return eventDataset(
        dataset,
        columns.map(({ name }) => name),
        spellings,
        settings,
        {
          lifecycleStateChange: change && facet('LifecycleStateChangeDatasetFacet', { lifecycleStateChange: change }),
          columnLineage: settings.columnLineage
            ? columnLineageFacet(output, spellings, { withCode, namesOf })
            : undefined,
        },
      );
    })
    .sort(compareIdentities);
}

/** A schema replaces the catalog's, so it has the job's `columns` and every other that the workspace knows. */
export function eventDataset(
  dataset: Dataset,
  columns: string[],
  spellings: DatasetSpellings,
  { tagger, omitFacets }: JobSettings,
  ofOutput: Partial<DatasetFacets> = {},
): EventDataset {
  const { namespace, name } = spellings.identity(dataset);
  const fields = [
    ...new Set([...spellings.namedColumns(dataset), ...columns].map((column) => spellings.field({ dataset, column }))),
  ];
  const facets: DatasetFacets = {
    dataSource: facet('DatasourceDatasetFacet', { name: storableName(namespace), uri: sourceUri(namespace) }),
    datasetType: facet('DatasetTypeDatasetFacet', { datasetType: DATASET_TYPES[dataset.kind] }),
    // An empty schema would say that the dataset has no columns, where we only know none.
    schema: fields.length > 0 ? facet('SchemaDatasetFacet', { fields }) : undefined,
    symlinks: symlinksOf(dataset),
    tags: tagger && facet('TagsDatasetFacet', { tags: tagger.ofDataset(dataset, spellings.allColumns(dataset)) }),
    talend_location: locationOf(dataset),
    ...ofOutput,
  };
  return { namespace, name, facets: withoutOmitted(facets, omitFacets) };
}

/** The name that the dataset has in the job, so that a producer that knows no alias still joins. */
function symlinksOf({ physical, kind }: Dataset): DatasetFacets['symlinks'] {
  if (!physical || !isStorableNamespace(physical.namespace) || NOT_SHARED.test(physical.namespace)) return undefined;
  if (/\*|context\.|^unresolved\//.test(physical.name)) return undefined;
  const identifier = {
    namespace: physical.namespace,
    name: storableName(physical.name),
    type: kind === 'table' ? 'TABLE' : 'LOCATION',
  };
  return facet('SymlinksDatasetFacet', { identifiers: [identifier] });
}

function locationOf(dataset: Dataset): DatasetFacets['talend_location'] {
  const { namespace, name } = dataset.physical ?? dataset;
  const [, host, port] = /^[^:/]+:\/\/(?:[^@/]*@)?([^:/@]+)(?::(\d+))?(?:\/|$)/.exec(namespace) ?? [];
  return facet('TalendLocationDatasetFacet', {
    system: dataset.system,
    namespace: storableText(namespace),
    name: storableText(name),
    ...(host && { host: storableText(host) }),
    ...(port && { port: Number(port) }),
    ...(dataset.notes.length > 0 && { notes: dataset.notes.map(storableText) }),
  });
}

/** Marquez fails on a source without a valid URI, and not every namespace is one. */
function sourceUri(namespace: string): string {
  if (namespace === 'file') return 'file:///';
  const isUri = /^[a-z][a-z\d+.-]*:\/\/[\w.:/@+=;-]+$/i.test(namespace) && URL.canParse(namespace);
  if (isUri && namespace.length <= MAX_LENGTH) return namespace;
  const isPlain = /^[\w.:/@+=;-]{1,200}$/.test(namespace);
  return `${PRODUCER_PREFIX}source:${isPlain ? namespace : digest(namespace)}`;
}
