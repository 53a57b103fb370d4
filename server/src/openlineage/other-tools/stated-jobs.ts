import * as z from 'zod';
import { groupBy } from '../../model/collections';
import { identityKey, identityOf, type Dataset, type DatasetColumn, type Identity } from '../../model/dataset';
import type { TalendLineage } from '../../model/facets';
import { statusOf, type Gap } from '../../model/gap';
import {
  edgeOf,
  nodeOf,
  uniteDatasets,
  type ColumnWrite,
  type Edge,
  type GraphJob,
  type GraphNode,
  type LineageGraph,
} from '../../model/graph';
import { objectOf, objectsOf, textOf, type Json } from '../../model/json';
import { strongest } from '../../model/origins';
import type { ValueKind } from '../../model/step';
import { UNKNOWN_TYPE } from '../spellings';

const VALUE_KINDS = new Map<unknown, ValueKind>([
  ['IDENTITY', 'identity'],
  ['TRANSFORMATION', 'transformation'],
  ['AGGREGATION', 'aggregation'],
  ['MASKED', 'transformation'],
]);
/** A column's description is cut at 255 characters, so only the start of an error can be looked for in it. */
const ERROR_START = 200;

/** A job as another source states it. */
export interface StatedJob extends Identity {
  parent?: Identity;
  inputs: Identity[];
  outputs: StatedOutput[];
  jobFacets: Json;
  runFacets: Json;
}

export interface StatedOutput extends Identity {
  /** The columns whose lineage is stated, with the producer's words on each. */
  columns: Map<string, string | undefined>;
  /** An edge without a target column decides rows. */
  edges: (Partial<Omit<Edge, 'source' | 'target'>> & { source: Identity; from: string; to?: string })[];
}

/** `schemas` are datasets with their `schema` fields, as OpenLineage and Marquez both list them. */
export function graphOfStatedJobs(stated: StatedJob[], schemas: (Identity & { fields: unknown })[]): LineageGraph {
  const uses = schemas
    .map((schema) => ({ dataset: datasetOf(schema), columns: objectsOf(schema.fields).flatMap(columnOf) }))
    .sort((a, b) => b.columns.length - a.columns.length);
  const note: NoteColumns = (identity, names) => {
    const dataset = datasetOf(identity);
    uses.push({ dataset, columns: names.map((name) => ({ name })) });
    return names.map((name) => nodeOf(dataset, name));
  };
  const jobs = new Map(stated.map((job) => [identityKey(job), graphJobOf(job, note)]));
  for (const job of stated) if (job.parent) jobs.get(identityKey(job.parent))?.calls.push({ job: identityKey(job) });
  const datasets = uniteDatasets(uses);
  const columns = new Map(datasets.map(({ key, columns }) => [key, columns.map(({ id }) => id)]));
  for (const { gaps, reads } of jobs.values()) {
    // A job that states no column lineage may read any column of its inputs.
    if (!gaps.some(({ reason }) => reason === 'no-column-lineage')) continue;
    for (const read of reads) read.columns = columns.get(read.dataset) ?? [];
  }
  return { datasets, jobs: [...jobs.values()] };
}

/** What OpenLineage's subtypes, or Marquez's one word for a column, say of an edge. */
export function meaningOf(types: unknown[], description: string | undefined): Partial<Edge> {
  const kinds = types.flatMap((type) => VALUE_KINDS.get(type) ?? []);
  const kind = kinds.length > 0 ? kinds.reduce(strongest) : undefined;
  const said = kind === 'identity' ? { handedOnAs: description } : { expression: description };
  return { kind, conditional: types.includes('CONDITIONAL'), masking: types.includes('MASKED'), ...said };
}

/** Our own facet, where a job has it. Anything else under its key counts as none. */
export function ownFacetIn(jobFacets: Json): TalendLineage | undefined {
  return ownFacetShape.safeParse(jobFacets.talend_lineage).data as TalendLineage | undefined;
}

const identityShape = z.object({ namespace: z.string(), name: z.string() });
const useShape = identityShape.extend({ columns: z.array(z.string()) });
const ownFacetShape = z.object({
  inputs: z.array(useShape),
  outputs: z.array(
    useShape.extend({
      sources: z.array(
        identityShape.extend({
          isCopy: z.boolean().optional(),
          feeds: z.record(z.string(), z.array(z.string())).optional(),
        }),
      ),
      gaps: z.record(z.string(), z.array(z.number())).optional(),
    }),
  ),
  gaps: z.array(
    z.object({
      status: z.enum(['assumed', 'unknown']),
      reason: z.string(),
      message: z.string(),
      component: z.string(),
    }),
  ),
});

/** Makes columns known in a dataset, and gives their nodes. */
type NoteColumns = (dataset: Identity, names: string[]) => GraphNode[];

function graphJobOf(stated: StatedJob, note: NoteColumns): GraphJob {
  const [id, own] = [identityKey(stated), ownFacetIn(stated.jobFacets)];
  const gaps: Gap[] = own?.gaps ?? extractionErrors(stated.runFacets);
  const job: GraphJob = { id, ...identityOf(stated), reads: [], writes: [], calls: [], edges: [], gaps };
  const named = [
    ...stated.inputs.map((input) => ({ ...input, columns: [] })),
    ...(own?.inputs ?? []),
    ...stated.outputs.flatMap(({ edges }) => edges.map(({ source, from }) => ({ ...source, columns: [from] }))),
  ];
  for (const [dataset, all] of groupBy(named, identityKey)) {
    const columns = note(all[0], [...new Set(all.flatMap((each) => each.columns))]).map((node) => node.id);
    job.reads.push({ dataset, columns, components: [] });
  }
  for (const output of stated.outputs) {
    const told = own?.outputs.find((each) => identityKey(each) === identityKey(output));
    addOutput(job, output, told, note);
  }
  if (!own && job.reads.length > 0 && job.writes.some(({ columns }) => columns.length === 0)) {
    const message = `${job.name} does not state how its columns are made.`;
    gaps.push({ status: 'unknown', reason: 'no-column-lineage', component: '', message });
  }
  return job;
}

function addOutput(
  job: GraphJob,
  output: StatedOutput,
  told: TalendLineage['outputs'][number] | undefined,
  note: NoteColumns,
): void {
  const dataset = datasetOf(output);
  const gapsByColumn = new Map(Object.entries(told?.gaps ?? {}));
  const gapsAt = (column: string): Gap[] =>
    told
      ? (gapsByColumn.get(column) ?? []).flatMap((at) => job.gaps[at] ?? [])
      : job.gaps.filter(
          ({ message }) => message && output.columns.get(column)?.includes(message.slice(0, ERROR_START)),
        );
  const edges = output.edges.map(({ source, from, to, ...details }) =>
    edgeOf(job.id, nodeOf(datasetOf(source), from), nodeOf(dataset, to), {
      ...details,
      gaps: [...(details.gaps ?? []), ...(to === undefined ? [] : gapsAt(to))],
    }),
  );
  const fed = new Set(edges.map(({ target }) => target.id));
  const columns = note(output, [...new Set([...output.columns.keys(), ...(told?.columns ?? [])])]).map(
    ({ id, column = '' }): ColumnWrite => {
      const gaps = gapsAt(column);
      return { column: id, status: gaps.length > 0 || fed.has(id) ? statusOf(gaps) : 'constant', gaps };
    },
  );
  const clauses = edges.flatMap(({ influences, source, expression }) =>
    influences.map((kind) => ({ kind, columns: [source.id], expression, gaps: [] })),
  );
  job.writes.push({ dataset: dataset.key, columns, clauses, components: [] });
  // Without column lineage, an event says only that any input may feed any output. It never says that one is a copy.
  const feeding =
    columns.length > 0 ? edges.map(({ source }) => source.dataset) : job.reads.map((read) => read.dataset);
  const sources = new Map<string, boolean | undefined>(
    told?.sources.map((each) => [identityKey(each), each.isCopy]) ?? feeding.map((key) => [key, false]),
  );
  for (const edge of edges) job.edges.push(edge);
  for (const [key, isCopy] of sources) {
    if (job.reads.some((read) => read.dataset === key))
      job.edges.push(edgeOf(job.id, { id: key, dataset: key }, nodeOf(dataset), { isCopy }));
  }
}

function extractionErrors({ extractionError }: Json): Gap[] {
  return objectsOf(objectOf(extractionError).errors).map(({ errorMessage, task }) => ({
    status: 'unknown',
    reason: 'extraction-error',
    message: textOf(errorMessage) ?? '',
    component: textOf(task) ?? '',
  }));
}

function columnOf({ name, type, description }: Json): DatasetColumn[] {
  if (typeof name !== 'string') return [];
  return [{ name, type: type === UNKNOWN_TYPE ? undefined : textOf(type), comment: textOf(description) }];
}

function datasetOf({ namespace, name }: Identity): Dataset {
  const [system = namespace] = namespace.split(':');
  const key = identityKey({ namespace, name });
  return { namespace, name, key, kind: kindOf(system, name), system, ignoresColumnCase: false, notes: [] };
}

function kindOf(system: string, name: string): Dataset['kind'] {
  if (/^(?:kafka|pubsub)$/.test(system)) return 'topic';
  if (/^https?$/.test(system)) return 'endpoint';
  return name.includes('/') || /^(?:file|s3a?|gs|hdfs|abfss?|wasbs?|s?ftp)$/.test(system) ? 'file' : 'table';
}
