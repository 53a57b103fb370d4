import type { CatalogDataset } from '../../../../server/src/catalog/model';
import { groupBy } from '../../../../server/src/model/collections';
import { jobId, type LineageGraph } from '../../../../server/src/model/graph';
import { graphOfEvents } from './events';

/** The graph of what Marquez lists. It is restated as one event for each job, so that one reader serves both sources. */
export function graphOfCatalog(datasets: CatalogDataset[]): LineageGraph {
  const uses = datasets.flatMap((dataset) => (dataset.jobs ?? []).map((job) => ({ job, dataset })));
  const events = [...groupBy(uses, ({ job }) => jobId(job)).values()].map((own) => {
    const inputs = own.filter(({ job }) => !job.writes).map(({ dataset }) => dataset);
    return {
      job: own[0]?.job,
      // Marquez does not say which of an input's columns a job reads.
      inputs: inputs.map(({ namespace, name }) => ({ namespace, name })),
      outputs: own.filter(({ job }) => job.writes).map(({ dataset }) => asOutput(dataset, inputs)),
    };
  });
  const schemas = datasets.map(({ namespace, name, columns = [] }) => ({
    dataset: { namespace, name, facets: { schema: { fields: columns.map((column) => ({ name: column })) } } },
  }));
  return graphOfEvents([...events, ...schemas]);
}

/** A stored edge names no job, and outlives its mapping. It is given to the writers that still read its source. */
function asOutput({ namespace, name, edges = [] }: CatalogDataset, inputs: CatalogDataset[]): object {
  const own = edges.filter(({ source }) =>
    inputs.some((input) => input.namespace === source.namespace && input.name === source.name),
  );
  const fields = [...groupBy(own, ({ column }) => column)].map(([column, all]) => {
    const inputFields = all.map(({ source }) => ({
      namespace: source.namespace,
      name: source.name,
      field: source.column,
    }));
    return [
      column,
      { inputFields, transformationType: all[0]?.type, transformationDescription: all[0]?.description },
    ] as const;
  });
  return { namespace, name, facets: { columnLineage: { fields: Object.fromEntries(fields) } } };
}
