import { distinct, oncePerObject } from '../../model/collections';
import { columnKey, identityKey } from '../../model/dataset';
import { clausesBySource, explainColumn, explainRows, explainSources } from '../../model/explanation';
import {
  edgeOf,
  nodeOf,
  uniteDatasets,
  type ColumnWrite,
  type Edge,
  type GraphJob,
  type JobWrite,
  type LineageGraph,
} from '../../model/graph';
import { isCopyOf, placeOfFirst, type JobLineage, type OutputDataset } from '../../model/job-lineage';

/** Joins jobs into one graph, where they name the same dataset. */
export function buildGraph(jobs: JobLineage[]): LineageGraph {
  return {
    datasets: uniteDatasets([...jobs.flatMap((job) => job.outputs), ...jobs.flatMap((job) => job.inputs)]),
    jobs: jobs.map(graphJobOf),
  };
}

/** An edit renews the lineage of a few jobs, and the others need not be explained again. */
const graphJobOf = oncePerObject((lineage: JobLineage): GraphJob => {
  const { job, place, inputs, outputs, gaps } = lineage;
  const { namespace, name, project, folder } = job;
  const id = identityKey(job);
  const reads = inputs.map(({ dataset, columns, components }) => ({
    dataset: dataset.key,
    columns: columns.map((column) => columnKey({ dataset, column: column.name })),
    components,
    place: placeOfFirst(lineage, components),
  }));
  const calls = distinct(
    lineage.calls.map((call) => ({ job: identityKey(call.child), component: call.component, place: call.place })),
    (call) => `${call.component}\n${call.job}`,
  );
  const writes = outputs.map((output) => writeOf(lineage, output));
  const edges = outputs.flatMap((output, at) => edgesTo(id, output, writes[at] as JobWrite));
  return { id, namespace, name, project, folder, place, reads, writes, calls, edges, gaps };
});

function writeOf(lineage: JobLineage, output: OutputDataset): JobWrite {
  const { dataset, components, lifecycle } = output;
  const columns = output.columns.map((column): ColumnWrite => {
    const { name, type, status } = column;
    return { column: columnKey({ dataset, column: name }), type, status, ...explainColumn(column) };
  });
  const place = placeOfFirst(lineage, components);
  return { dataset: dataset.key, columns, clauses: explainRows(output), components, place, lifecycle };
}

function edgesTo(job: string, output: OutputDataset, { clauses, components, place }: JobWrite): Edge[] {
  const whole = nodeOf(output.dataset);
  const ofColumns = output.columns.flatMap((written) => {
    const [target, explanations] = [nodeOf(output.dataset, written.name), explainSources(written)];
    return written.origins.map(({ dataset, column, ...derivation }) => {
      const source = nodeOf(dataset, column);
      return edgeOf(job, source, target, { ...derivation, ...explanations.get(source.id) });
    });
  });
  const bySource = clausesBySource(clauses);
  const ofRows = output.rows.map(({ dataset, column, kinds }) => {
    const source = nodeOf(dataset, column);
    const reading = bySource.get(source.id) ?? [];
    return edgeOf(job, source, whole, {
      influences: kinds,
      component: reading[0]?.component,
      expression: [...new Set(reading.flatMap((clause) => clause.expression ?? []))].join('\n') || undefined,
      place: reading[0]?.place,
      gaps: [...new Set(reading.flatMap((clause) => clause.gaps))],
    });
  });
  const ofDatasets = output.sources.map((source) =>
    edgeOf(job, nodeOf(source), whole, { component: components[0], place, isCopy: isCopyOf(output, source) }),
  );
  return [...ofColumns, ...ofRows, ...ofDatasets];
}
