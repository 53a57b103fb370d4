import type { CatalogContents, CatalogDataset, MarquezLists, StaleEdge, StoredEdge } from '../../model/catalog';
import { append } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { PRODUCER_PREFIX, type TalendLineage } from '../../model/facets';
import type { Gap } from '../../model/gap';
import type { LineageGraph } from '../../model/graph';
import { identityIn, namesIn, objectOf, objectsOf, textOf, type Json } from '../../model/json';
import { graphOfStatedJobs, meaningOf, ownFacetIn, type StatedJob, type StatedOutput } from './stated-jobs';

/** A stored job, as far as it tells which edges it made. */
interface Writer extends Identity {
  inputs: Identity[];
  outputs: Identity[];
  lineage?: TalendLineage;
}

/** The graph of what Marquez lists. It holds no joins or filters, which Marquez does not store. */
export function graphOfMarquez({ datasets, jobs }: MarquezLists): LineageGraph {
  const stored = byIdentity(datasets);
  const writers = new Map<string, Writer[]>();
  const all = [...byIdentity(jobs).values()].map((job) => {
    const [inputs, outputs] = [usedBy(job, 'inputs', stored), usedBy(job, 'outputs', stored)];
    const jobFacets = objectOf(job.facets);
    const runFacets = objectOf(objectOf(job.latestRun).facets);
    const writer = { ...identityOf(job), inputs, outputs, jobFacets, runFacets, lineage: ownFacetIn(jobFacets) };
    for (const output of outputs) append(writers, identityKey(output), writer);
    return writer;
  });
  const stated = all.map((job): StatedJob => {
    const outputs = job.outputs.map((output) => outputOf(output, job, writers.get(identityKey(output)) ?? []));
    return { ...job, outputs };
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
      edges: edgesInto(dataset),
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
export function accountsFor({ inputs, outputs, lineage }: Writer, { target, column, source }: StaleEdge): boolean {
  const is = (wanted: Identity) => (each: Identity) => each.namespace === wanted.namespace && each.name === wanted.name;
  if (!lineage) return outputs.some(is(target)) && inputs.some(is(source));
  const feeds = lineage.outputs.find(is(target))?.sources.find(is(source))?.feeds ?? {};
  return Object.hasOwn(feeds, column) && !!feeds[column]?.includes(source.column);
}

export function edgesInto(dataset: Json): StoredEdge[] {
  return storedEdges(dataset).map(({ source, from, to }) => ({ column: to, source: { ...source, column: from } }));
}

/** An edge that none of the dataset's writers accounts for is shown at the first of them, and marked. */
function outputOf(dataset: Entry, job: Writer, writers: Writer[]): StatedOutput {
  const message = `Marquez still holds this edge, but the latest event of ${job.name} lacks it.`;
  const stale: Gap = { status: 'assumed', reason: 'stale-edge', component: '', message };
  const columns: StatedOutput['columns'] = new Map();
  const edges = storedEdges(dataset).flatMap(({ source, from, to, type, description }) => {
    const edge = { target: dataset, column: to, source: { ...source, column: from } };
    const isOwn = accountsFor(job, edge);
    if (!isOwn && (writers[0] !== job || writers.some((other) => accountsFor(other, edge)))) return [];
    columns.set(to, description);
    return { ...meaningOf([type], description), source, from, to, gaps: isOwn ? [] : [stale] };
  });
  return { ...identityOf(dataset), columns, edges };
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
