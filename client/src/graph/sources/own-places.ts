import { GraphIndex } from '../../../../server/src/graph/graph-index';
import { jobId, type GraphJob, type LineageGraph } from '../../../../server/src/model/graph';

/** The ids that a graph's jobs may have in the workspace. */
export function likelyOwnIds(graph: LineageGraph): string[] {
  const index = new GraphIndex(graph);
  return graph.jobs.flatMap((job) => [unnested(job), asOutputOf(index, job)?.id ?? []].flat());
}

/** Gives another source's graph the places of the workspace's jobs, and nothing else of theirs. */
export function withOwnPlaces(graph: LineageGraph, own: LineageGraph): LineageGraph {
  const [theirs, ours] = [new GraphIndex(graph), new GraphIndex(own)];
  const datasetName = (index: GraphIndex, key: string): string => index.dataset(key).name.toLowerCase();
  const columnName = (index: GraphIndex, id: string): string => {
    const { dataset, column } = index.column(id);
    return `${dataset.name}\n${column.name}`.toLowerCase();
  };
  const places = new Map<string, GraphJob['place']>();
  for (const { id, reads, writes } of own.jobs) {
    for (const read of reads) places.set(`${id} reads ${datasetName(ours, read.dataset)}`, read.place);
    for (const write of writes) {
      places.set(`${id} writes ${datasetName(ours, write.dataset)}`, write.place);
      for (const { column, place } of write.columns) places.set(`${id} writes ${columnName(ours, column)}`, place);
    }
  }
  for (const { job, source, target, place } of own.rowEdges) {
    places.set(`${job} decides ${columnName(ours, source)} ${datasetName(ours, target)}`, place);
  }
  const ownJobs = new Map(graph.jobs.map((job) => [job.id, ownJobOf(job, theirs, ours)]));
  const placeOf = (job: string, what: string): GraphJob['place'] => places.get(`${ownJobs.get(job)?.id} ${what}`);
  const jobs = graph.jobs.map((job): GraphJob => {
    const known = ownJobs.get(job.id);
    if (!known) return job;
    const reads = job.reads.map((read) => ({
      ...read,
      place: placeOf(job.id, `reads ${datasetName(theirs, read.dataset)}`),
    }));
    const writes = job.writes.map((write) => ({
      ...write,
      place: placeOf(job.id, `writes ${datasetName(theirs, write.dataset)}`),
      columns: write.columns.map((each) => ({
        ...each,
        place: placeOf(job.id, `writes ${columnName(theirs, each.column)}`),
      })),
    }));
    const { namespace, name, place, project, folder } = known;
    return { ...job, ownName: { namespace, name }, place, project, folder, reads, writes };
  });
  return {
    ...graph,
    jobs,
    columnEdges: graph.columnEdges.map((edge) => ({
      ...edge,
      place: placeOf(edge.job, `writes ${columnName(theirs, edge.target)}`),
    })),
    rowEdges: graph.rowEdges.map((edge) => ({
      ...edge,
      place: placeOf(edge.job, `decides ${columnName(theirs, edge.source)} ${datasetName(theirs, edge.target)}`),
    })),
  };
}

function ownJobOf(job: GraphJob, theirs: GraphIndex, ours: GraphIndex): GraphJob | undefined {
  const output = asOutputOf(theirs, job);
  const writer = output && ours.jobs.get(output.id);
  const isWritten = writer?.writes.some(
    ({ dataset }) => ours.dataset(dataset).name.toLowerCase() === output?.dataset.toLowerCase(),
  );
  return isWritten ? writer : ours.jobs.get(unnested(job));
}

/** With an event for each output, a job is called `Job.<dataset>`, and `~<digest>` tells two such names apart. */
function asOutputOf(
  index: GraphIndex,
  { namespace, name, writes }: GraphJob,
): { id: string; dataset: string } | undefined {
  const dataset = writes.length === 1 ? writes[0] && index.dataset(writes[0].dataset).name : undefined;
  const whole = [name, name.replace(/~\w+$/, '')].find((each) => each.endsWith(`.${dataset}`));
  if (dataset === undefined || whole === undefined) return undefined;
  return { id: unnested({ namespace, name: whole.slice(0, -dataset.length - 1) }), dataset };
}

/** Marquez calls a child `Parent.Child`, and a Talend job's name has no dot. */
function unnested({ namespace, name }: Pick<GraphJob, 'namespace' | 'name'>): string {
  return jobId({ namespace, name: name.slice(name.lastIndexOf('.') + 1) });
}
