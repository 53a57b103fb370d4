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
  type JobRead,
  type JobWrite,
  type LineageGraph,
} from '../../model/graph';
import {
  archivingOf,
  isCopyOf,
  placeOfFirst,
  withViews,
  type InputDataset,
  type JobLineage,
  type OutputDataset,
} from '../../model/job-lineage';

/** Joins jobs into one graph, where they name the same dataset. */
export function buildGraph(own: JobLineage[]): LineageGraph {
  return { datasets: datasetsIn(own), jobs: withViews(own).map(graphJobOf) };
}

/**
 * A graph in which only some jobs are explained. The others say only which datasets and columns they read and write, so
 * their steps stay packed.
 */
export function buildOutline(own: JobLineage[], explained = new Set<string>()): LineageGraph {
  const jobs = withViews(own);
  return {
    datasets: datasetsIn(own),
    jobs: jobs.map((job) => (explained.has(identityKey(job.job)) ? graphJobOf : outlineOf)(job)),
  };
}

const datasetsIn = oncePerObject((own: JobLineage[]) => {
  const jobs = withViews(own);
  return uniteDatasets([...jobs.flatMap((job) => job.outputs), ...jobs.flatMap((job) => job.inputs)]);
});

const outlineOf = oncePerObject((lineage: JobLineage): GraphJob => {
  const { job, inputs, outputs, place } = lineage;
  const id = identityKey(job);
  const writes = outputs.map(({ dataset, columns, components }): JobWrite => {
    const written = columns.map(({ name, status }) => ({
      column: columnKey({ dataset, column: name }),
      status,
      gaps: [],
    }));
    return { dataset: dataset.key, columns: written, clauses: [], components };
  });
  const edges = outputs.flatMap(({ dataset, sources }) =>
    sources.map((source) => edgeOf(id, nodeOf(source), nodeOf(dataset))),
  );
  const reads = inputs.map((input) => ({ ...readOf(input), place }));
  return { ...headOf(lineage), reads, writes, edges };
});

function headOf({ job, place, calls, gaps }: JobLineage): Omit<GraphJob, 'reads' | 'writes' | 'edges'> {
  const { namespace, name, project, folder } = job;
  const children = distinct(
    calls.map((call) => ({ job: identityKey(call.child), component: call.component, place: call.place })),
    (call) => `${call.component}\n${call.job}`,
  );
  return { id: identityKey(job), namespace, name, project, folder, place, calls: children, gaps };
}

function readOf({ dataset, columns, components, writtenAs }: InputDataset): JobRead {
  return {
    dataset: dataset.key,
    columns: columns.map((column) => columnKey({ dataset, column: column.name })),
    components,
    ...(writtenAs && {
      writtenAs: Object.fromEntries([...writtenAs].map(([column, names]) => [columnKey({ dataset, column }), names])),
    }),
  };
}

/** An edit renews the lineage of a few jobs, and the others need not be explained again. */
const graphJobOf = oncePerObject((lineage: JobLineage): GraphJob => {
  const { inputs, outputs } = lineage;
  const reads = inputs.map((input) => ({ ...readOf(input), place: placeOfFirst(lineage, input.components) }));
  const writes = outputs.map((output) => writeOf(lineage, output));
  const edges = outputs.flatMap((output, at) => edgesTo(lineage, output, writes[at] as JobWrite));
  return { ...headOf(lineage), reads, writes, edges };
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

function edgesTo(lineage: JobLineage, output: OutputDataset, { clauses, components, place }: JobWrite): Edge[] {
  const job = identityKey(lineage.job);
  const whole = nodeOf(output.dataset);
  const assumptions = new Map(
    lineage.inputs.flatMap(({ dataset, assumption }) => (assumption ? [[dataset.key, assumption]] : [])),
  );
  const ofColumns = output.columns.flatMap((written) => {
    const [target, explanations] = [nodeOf(output.dataset, written.name), explainSources(written)];
    return written.origins.map(({ dataset, column, ...derivation }) => {
      const source = nodeOf(dataset, column);
      const explanation = explanations.get(source.id);
      // That a mask may take one file says nothing against the others.
      const gaps = written.gaps.filter((gap) => gap.reason !== 'file-mask' || assumptions.get(dataset.key) === gap);
      return edgeOf(job, source, target, { ...derivation, ...explanation, gaps });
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
  const ofDatasets = output.sources.map((source) => {
    const isCopy = isCopyOf(output, source);
    const archiving = isCopy ? archivingOf(lineage, output) : undefined;
    const gaps = [assumptions.get(source.key) ?? []].flat();
    return edgeOf(job, nodeOf(source), whole, {
      component: components[0],
      place,
      isCopy,
      gaps,
      ...(archiving && { archiving }),
    });
  });
  return [...ofColumns, ...ofRows, ...ofDatasets];
}
