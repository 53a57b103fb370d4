import { append, distinct } from '../model/collections';
import { columnKey, type Dataset, type DatasetColumn } from '../model/dataset';
import { describeClause, evidenceOf, upstreamSteps } from '../model/explanation';
import {
  jobId,
  type Clause,
  type ColumnWrite,
  type GraphColumn,
  type GraphDataset,
  type GraphJob,
  type JobWrite,
  type LineageGraph,
} from '../model/graph';
import { placeOfFirst, type JobLineage, type OutputColumn, type OutputDataset } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import type { Influence, Step } from '../model/step';

/** Joins jobs into one graph, where they name the same dataset. */
export function buildGraph(jobs: JobLineage[]): LineageGraph {
  const parts = jobs.map(partOf);
  return {
    datasets: uniteDatasets([...jobs.flatMap((job) => job.outputs), ...jobs.flatMap((job) => job.inputs)]),
    jobs: parts.map((part) => part.job),
    columnEdges: parts.flatMap((part) => part.columnEdges),
    rowEdges: parts.flatMap((part) => part.rowEdges),
    tableEdges: parts.flatMap((part) => part.tableEdges),
  };
}

/** One dataset for each key and one column for each column key. The first spelling and the first type win. */
export function uniteDatasets(uses: { dataset: Dataset; columns: DatasetColumn[] }[]): GraphDataset[] {
  const datasets = new Map<string, GraphDataset>();
  const columns = new Map<string, GraphColumn>();
  for (const { dataset, columns: fields } of uses) {
    const united = datasets.get(dataset.key) ?? { ...dataset, columns: [] };
    datasets.set(dataset.key, united);
    united.notes = [...new Set([...united.notes, ...dataset.notes])];
    for (const { name, type, comment } of fields) {
      const id = columnKey({ dataset, column: name });
      const column = columns.get(id) ?? { id, name };
      if (!columns.has(id)) united.columns.push(column);
      columns.set(id, column);
      column.type ||= type;
      column.comment ||= comment;
    }
  }
  return [...datasets.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
}

type Edges = Pick<LineageGraph, 'columnEdges' | 'rowEdges' | 'tableEdges'>;
type Part = Edges & { job: GraphJob };

/** An edit renews the lineage of a few jobs. The parts of the others are kept. */
const parts = new WeakMap<JobLineage, Part>();

function partOf(lineage: JobLineage): Part {
  const part = parts.get(lineage) ?? new PartBuilder(lineage).build();
  parts.set(lineage, part);
  return part;
}

class PartBuilder {
  private readonly id: string;
  private readonly edges: Edges = { columnEdges: [], rowEdges: [], tableEdges: [] };

  constructor(private readonly lineage: JobLineage) {
    this.id = jobId(lineage.job);
  }

  build(): Part {
    const { job, place, inputs, outputs, calls, gaps } = this.lineage;
    const { namespace, name, project, folder } = job;
    const reads = inputs.map(({ dataset, columns, components }) => ({
      dataset: dataset.key,
      columns: columns.map((column) => columnKey({ dataset, column: column.name })),
      components,
      place: placeOfFirst(this.lineage, components),
    }));
    const children = distinct(
      calls.map((call) => ({ job: jobId(call.child), component: call.component, place: call.place })),
      (call) => `${call.component}\n${call.job}`,
    );
    const writes = outputs.map((output) => this.write(output));
    return {
      job: { id: this.id, namespace, name, project, folder, place, reads, writes, calls: children, gaps },
      ...this.edges,
    };
  }

  private write(output: OutputDataset): JobWrite {
    const { dataset, components, lifecycle } = output;
    const clauses = distinct(output.influences.map(clauseOf), ({ kind, manner, component, expression, columns }) =>
      JSON.stringify([kind, manner, component, expression, columns]),
    );
    for (const row of output.rows) {
      const source = columnKey(row);
      const reading = clauses.filter((clause) => clause.columns.includes(source));
      this.edges.rowEdges.push({
        source,
        target: dataset.key,
        job: this.id,
        kinds: row.kinds,
        component: reading[0]?.component,
        expression: [...new Set(reading.flatMap((clause) => clause.expression ?? []))].join('\n') || undefined,
        place: reading[0]?.place,
        gaps: [...new Set(reading.flatMap((clause) => clause.gaps))],
      });
    }
    for (const { key } of output.sources)
      this.edges.tableEdges.push({ source: key, target: dataset.key, job: this.id });
    const columns = output.columns.map((column) => this.column(dataset, column));
    return {
      dataset: dataset.key,
      columns,
      clauses,
      components,
      place: placeOfFirst(this.lineage, components),
      lifecycle,
    };
  }

  private column(dataset: Dataset, { name, type, status, origins, gaps, steps }: OutputColumn): ColumnWrite {
    const target = columnKey({ dataset, column: name });
    const way = upstreamSteps(steps);
    const ways = waysBySource(way);
    for (const origin of origins) {
      const { kind, conditional, masking } = origin;
      const source = columnKey(origin);
      const evidence = evidenceOf(ways.get(source) ?? way);
      this.edges.columnEdges.push({ source, target, job: this.id, kind, conditional, masking, ...evidence, gaps });
    }
    return { column: target, type, status, ...evidenceOf(way), gaps };
  }
}

function clauseOf({ kind, manner, step }: Influence): Clause {
  const { origins, gaps } = originsOf(step);
  // A mapper's filter may be no more than `Var.keep`.
  const isOwn = (each: Step): boolean => each.component === step.component && (kind === 'join' || kind === 'filter');
  const expression = describeClause(step, isOwn);
  return {
    kind,
    manner,
    columns: origins.map(columnKey),
    component: step.component,
    expression,
    place: step.place,
    gaps,
  };
}

/** For each source column, the steps that its value passes. */
function waysBySource(steps: Step[]): Map<string, Step[]> {
  const ways = new Map<string, Step[]>();
  for (const step of steps) {
    for (const origin of originsOf(step).origins) append(ways, columnKey(origin), step);
  }
  return ways;
}
