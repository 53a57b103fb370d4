import { GraphIndex } from '../../../../server/src/graph/graph-index';
import { jobId, type GraphJob, type LineageGraph } from '../../../../server/src/graph/model';

/** The id that a job has in the workspace. Marquez calls a child `Parent.Child`, and a Talend job's name has no dot. */
export function ownJobId({ namespace, name }: Pick<GraphJob, 'namespace' | 'name'>): string {
  return jobId({ namespace, name: name.slice(name.lastIndexOf('.') + 1) });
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
  const placeOf = (job: string, what: string): GraphJob['place'] => places.get(`${ownJobId(theirs.job(job))} ${what}`);
  const jobs = graph.jobs.map((job): GraphJob => {
    const known = ours.jobs.get(ownJobId(job));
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
    return { ...job, place: known.place, project: known.project, folder: known.folder, reads, writes };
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
