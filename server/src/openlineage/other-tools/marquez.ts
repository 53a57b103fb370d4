import type { CatalogContents, CatalogDataset, MarquezLists } from '../../model/catalog';
import { append } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { PRODUCER_PREFIX, type TalendLineage } from '../../model/facets';
import type { LineageGraph } from '../../model/graph';
import { identityIn, namesIn, objectOf, objectsOf, textOf, type Json } from '../../model/json';
import { graphOfStatedJobs, meaningOf, ownFacetIn, type StatedJob, type StatedOutput } from './stated-jobs';

/** The graph of what Marquez lists. It holds no joins or filters, which Marquez does not store. */
export function graphOfMarquez({ datasets, jobs }: MarquezLists): LineageGraph {
  const stored = byIdentity(datasets);
  const stated = [...byIdentity(jobs).values()].map((job): StatedJob => {
    const [inputs, outputs] = [usedBy(job, 'inputs', stored), usedBy(job, 'outputs', stored)];
    const jobFacets = objectOf(job.facets);
    const own = ownFacetIn(jobFacets);
    return {
      ...identityOf(job),
      inputs,
      outputs: outputs.map((output) => {
        const told = own?.outputs.find((each) => identityKey(each) === identityKey(output));
        return outputOf(output, inputs, told);
      }),
      jobFacets,
      runFacets: objectOf(objectOf(job.latestRun).facets),
    };
  });
  const schemas = [...stored.values()].map((each) => ({ ...each, fields: each.fields }));
  return graphOfStatedJobs(
    stated.filter(({ inputs, outputs }) => inputs.length + outputs.length > 0),
    schemas,
  );
}

export function catalogOfMarquez({ source, datasets, jobs, faults }: MarquezLists): CatalogContents {
  const stored = byIdentity(datasets);
  const users = new Map<string, NonNullable<CatalogDataset['jobs']>>();
  for (const job of byIdentity(jobs).values()) {
    for (const side of ['inputs', 'outputs'] as const) {
      const user = { ...identityOf(job), writes: side === 'outputs' };
      for (const used of usedBy(job, side, stored)) append(users, identityKey(used), user);
    }
  }
  const listed = [...stored].map(([key, dataset]): CatalogDataset => {
    const producers = Object.values(objectOf(dataset.facets)).map((facet) => String(objectOf(facet)._producer));
    return {
      ...identityOf(dataset),
      columns: namesIn(dataset.fields),
      isOurs: producers.length > 0 && producers.every((producer) => producer.startsWith(PRODUCER_PREFIX)),
      jobs: users.get(key) ?? [],
      edges: storedEdges(dataset).map(({ source, from, to }) => ({ column: to, source: { ...source, column: from } })),
    };
  });
  return { source, datasets: listed, faults };
}

type Entry = Identity & Json;

function byIdentity(entries: Json[]): Map<string, Entry> {
  return new Map((entries.filter(identityIn) as Entry[]).map((entry) => [identityKey(entry), entry]));
}

function usedBy(job: Json, side: 'inputs' | 'outputs', stored: Map<string, Entry>): Entry[] {
  return [...byIdentity(objectsOf(job[side])).keys()].flatMap((key) => stored.get(key) ?? []);
}

/**
 * A stored edge names no job, and outlives its mapping. Our own jobs say which edges are theirs. Any other job is given
 * those whose source it still reads.
 */
function outputOf(
  dataset: Entry,
  inputs: Identity[],
  told: TalendLineage['outputs'][number] | undefined,
): StatedOutput {
  const read = new Set(inputs.map(identityKey));
  const feeds = new Map(told?.sources.map((each) => [identityKey(each), new Map(Object.entries(each.feeds ?? {}))]));
  const own = storedEdges(dataset).filter(({ source, from, to }) =>
    told ? feeds.get(identityKey(source))?.get(to)?.includes(from) : read.has(identityKey(source)),
  );
  return {
    ...identityOf(dataset),
    columns: new Map(own.map(({ to, description }) => [to, description])),
    edges: own.map(({ source, from, to, type, description }) => ({
      ...meaningOf([type], description),
      source,
      from,
      to,
    })),
  };
}

/** An edge from a deleted dataset has nulls for its source. */
function storedEdges({
  columnLineage,
}: Json): { source: Identity; from: string; to: string; type: unknown; description?: string }[] {
  return objectsOf(columnLineage).flatMap(({ name: to, inputFields }) =>
    objectsOf(inputFields).flatMap(
      ({ namespace, dataset, field: from, transformationType: type, transformationDescription }) => {
        const source = identityIn({ namespace, name: dataset });
        const description = textOf(transformationDescription);
        return source && typeof to === 'string' && typeof from === 'string'
          ? [{ source, from, to, type, description }]
          : [];
      },
    ),
  );
}
