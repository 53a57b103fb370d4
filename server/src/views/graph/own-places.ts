import { identityKey, identityOf } from '../../model/dataset';
import type { GraphJob, LineageGraph } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import type { Place } from '../../model/place';
import { buildGraph } from './build';
import { GraphIndex, type PlacedColumn } from './graph-index';

/** Gives another source's graph the places of the workspace's jobs, and nothing else of theirs. */
export function withOwnPlaces(graph: LineageGraph, ownJobs: JobLineage[]): LineageGraph {
  const byId = new Map(ownJobs.map((lineage) => [identityKey(lineage.job), lineage]));
  const theirs = new GraphIndex(graph);
  const jobs = graph.jobs.map((job) => {
    const lineage = ownJobOf(job, theirs, byId);
    return lineage ? withPlacesOf(new GraphIndex(buildGraph([lineage])), job, theirs) : job;
  });
  return { ...graph, jobs };
}

/** `ours` holds the one job. Datasets are compared by name alone, since the source may be of another context. */
function withPlacesOf(ours: GraphIndex, job: GraphJob, theirs: GraphIndex): GraphJob {
  const own = ours.graph.jobs[0] as GraphJob;
  const nameOf = (index: GraphIndex, id: string): string => {
    const { dataset, column }: Partial<PlacedColumn> = index.hasColumn(id) ? index.column(id) : {};
    return `${(dataset ?? index.dataset(id)).name}\n${column?.name ?? ''}`.toLowerCase();
  };
  const places = new Map<string, Place | undefined>();
  const keyOf = (index: GraphIndex, verb: string, ...ids: string[]): string =>
    [verb, ...ids.map((id) => nameOf(index, id))].join();
  for (const { dataset, place } of own.reads) places.set(keyOf(ours, 'reads', dataset), place);
  for (const { dataset, place, columns } of own.writes) {
    places.set(keyOf(ours, 'writes', dataset), place);
    for (const each of columns) places.set(keyOf(ours, 'writes', each.column), each.place);
  }
  for (const { source, target, place } of own.edges) places.set(keyOf(ours, 'edge', source.id, target.id), place);
  const placeOf = (verb: string, ...ids: string[]): Place | undefined => places.get(keyOf(theirs, verb, ...ids));
  const { place, project, folder } = own;
  return {
    ...job,
    ownName: identityOf(own),
    place,
    project,
    folder,
    reads: job.reads.map((read) => ({ ...read, place: placeOf('reads', read.dataset) })),
    writes: job.writes.map((write) => ({
      ...write,
      place: placeOf('writes', write.dataset),
      columns: write.columns.map((each) => ({ ...each, place: placeOf('writes', each.column) })),
    })),
    edges: job.edges.map((edge) => ({
      ...edge,
      place: placeOf('edge', edge.source.id, edge.target.id) ?? placeOf('writes', edge.target.id),
    })),
  };
}

function ownJobOf(
  { namespace, name, writes }: GraphJob,
  index: GraphIndex,
  byId: Map<string, JobLineage>,
): JobLineage | undefined {
  // Marquez calls a child `Parent.Child`, and a Talend job's name has no dot.
  const named = (path: string): JobLineage | undefined =>
    byId.get(identityKey({ namespace, name: path.slice(path.lastIndexOf('.') + 1) }));
  // With an event for each output, a job is called `Job.<dataset>`, and `~<digest>` tells two such names apart.
  const output = writes.length === 1 ? index.dataset(writes[0]?.dataset ?? '').name : '';
  const whole = output && [name, name.replace(/~\w+$/, '')].find((each) => each.endsWith(`.${output}`));
  const writer = whole ? named(whole.slice(0, -output.length - 1)) : undefined;
  return writer?.outputs.some(({ dataset }) => dataset.name.toLowerCase() === output.toLowerCase())
    ? writer
    : named(name);
}
