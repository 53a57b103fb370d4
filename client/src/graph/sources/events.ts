import { fieldsOf, nameIn, objectsOf } from '../../../../server/src/catalog/model';
import { uniteDatasets } from '../../../../server/src/graph/build';
import { groupBy } from '../../../../server/src/model/collections';
import { columnKey, type Dataset } from '../../../../server/src/model/dataset';
import { PRODUCER_PREFIX } from '../../../../server/src/model/facets';
import {
  jobId,
  type ColumnEdge,
  type GraphJob,
  type JobWrite,
  type LineageGraph,
} from '../../../../server/src/model/graph';
import type { InfluenceKind, ValueKind } from '../../../../server/src/model/step';
import { statusOf } from '../../../../server/src/model/wording';
import { evidenceIn, gapsIn } from './descriptions';

type Json = Record<string, unknown>;
type Name = { namespace: string; name: string };

const VALUE_KINDS: Record<string, ValueKind> = {
  IDENTITY: 'identity',
  TRANSFORMATION: 'transformation',
  AGGREGATION: 'aggregation',
  MASKED: 'transformation',
};
const INFLUENCES: Record<string, InfluenceKind> = {
  JOIN: 'join',
  FILTER: 'filter',
  GROUP_BY: 'group',
  SORT: 'sort',
  WINDOW: 'window',
};

/** The graph that OpenLineage events describe, whoever made them. Each job is shown as its latest run with datasets. */
export function graphOfEvents(events: Json[]): LineageGraph {
  const reader = new EventReader();
  for (const run of latestRuns(events)) reader.addJob(run);
  for (const { dataset } of events) reader.addDataset(fieldsOf(dataset));
  return reader.graph();
}

/** A run's events are read together: one producer names its inputs at the start, and its outputs at the end. */
function latestRuns(events: Json[]): Json[][] {
  const timeOf = ({ eventTime }: Json): number => Date.parse(String(eventTime)) || 0;
  const ofJobs = events.filter(({ job }) => nameIn(fieldsOf(job))).sort((a, b) => timeOf(b) - timeOf(a));
  return [...groupBy(ofJobs, ({ job }) => jobId(job as Name))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, all]) => {
      const latest =
        all.find(({ inputs, outputs }) => objectsOf(inputs).length + objectsOf(outputs).length > 0) ?? all[0];
      const run = fieldsOf(latest?.run).runId;
      return all.filter((event) => event === latest || (run !== undefined && fieldsOf(event.run).runId === run));
    });
}

class EventReader {
  private readonly uses: Parameters<typeof uniteDatasets>[0] = [];
  private readonly parts: Omit<LineageGraph, 'datasets'> = { jobs: [], columnEdges: [], rowEdges: [], tableEdges: [] };
  /** The jobs that state no column lineage, and so may read any column of their inputs. */
  private readonly opaque: GraphJob[] = [];
  private readonly parents = new Map<string, string>();

  graph(): LineageGraph {
    const jobs = new Map(this.parts.jobs.map((job) => [job.id, job]));
    for (const [child, parent] of this.parents) jobs.get(parent)?.calls.push({ job: child });
    const widestFirst = this.uses.toSorted((a, b) => b.columns.length - a.columns.length);
    const datasets = uniteDatasets(widestFirst);
    const columns = new Map(datasets.map(({ key, columns }) => [key, columns.map(({ id }) => id)]));
    for (const read of this.opaque.flatMap((job) => job.reads)) read.columns = columns.get(read.dataset) ?? [];
    return { datasets, ...this.parts };
  }

  addDataset(stated: Json): Dataset | undefined {
    const name = nameIn(stated);
    const fields = objectsOf(fieldsOf(fieldsOf(stated.facets).schema).fields).flatMap(({ name, type, description }) =>
      typeof name === 'string'
        ? { name, type: type === 'unknown' ? '' : (textOf(type) ?? ''), comment: textOf(description) }
        : [],
    );
    if (name) this.uses.push({ dataset: datasetOf(name), columns: fields });
    return name && datasetOf(name);
  }

  addJob(events: Json[]): void {
    const name = nameIn(fieldsOf(events[0]?.job)) as Name;
    const facets = Object.assign({}, ...events.map(({ run }) => fieldsOf(fieldsOf(run).facets))) as Json;
    const errors = objectsOf(fieldsOf(facets.extractionError).errors);
    const gaps = errors.flatMap(({ errorMessage, task }) => {
      const message = textOf(errorMessage) ?? '';
      const ours = gapsIn(message);
      return ours.length > 0
        ? ours
        : { status: 'unknown' as const, reason: 'extraction-error', message, component: textOf(task) ?? '' };
    });
    const job: GraphJob = { id: jobId(name), ...name, reads: [], writes: [], calls: [], gaps };
    const parent = nameIn(fieldsOf(fieldsOf(facets.parent).job));
    if (parent) this.parents.set(job.id, jobId(parent));
    // An input's schema is the dataset's, and does not say which columns the job reads.
    for (const input of datasetsOn('inputs', events)) this.read(job, this.addDataset(input) as Dataset, []);
    for (const output of datasetsOn('outputs', events)) job.writes.push(this.write(job, output));
    this.parts.jobs.push(job);
    const isOurs = String(events[0]?.producer).startsWith(PRODUCER_PREFIX);
    const silent = isOurs || job.reads.length === 0 ? [] : job.writes.filter(({ columns }) => columns.length === 0);
    if (silent.length === 0) return;
    this.opaque.push(job);
    gaps.push({
      status: 'unknown',
      reason: 'no-column-lineage',
      component: '',
      message: `${job.name} does not state how its columns are made.`,
    });
  }

  private read(job: GraphJob, dataset: Dataset, columns: string[]): string[] {
    const ids = columns.map((column) => columnKey({ dataset, column }));
    this.uses.push({ dataset, columns: columns.map((name) => ({ name, type: '' })) });
    const read = job.reads.find((each) => each.dataset === dataset.key) ?? {
      dataset: dataset.key,
      columns: [],
      components: [],
    };
    if (!job.reads.includes(read)) job.reads.push(read);
    read.columns = [...new Set([...read.columns, ...ids])];
    return ids;
  }

  private write(job: GraphJob, output: Json): JobWrite {
    const dataset = this.addDataset(output) as Dataset;
    const lineage = fieldsOf(fieldsOf(output.facets).columnLineage);
    const write: JobWrite = { dataset: dataset.key, columns: [], clauses: [], components: [] };
    const sources = new Set<string>();
    const follow = (input: Json, target?: string, field: Json = {}): void => {
      const name = nameIn(input);
      if (!name || typeof input.field !== 'string') return;
      const [source] = this.read(job, datasetOf(name), [input.field]) as [string];
      sources.add(datasetOf(name).key);
      const stated = objectsOf(input.transformations);
      const deciding = stated.filter(({ subtype }) => Object.hasOwn(INFLUENCES, String(subtype)));
      const others = stated.filter((each) => !deciding.includes(each));
      if (target && (others.length > 0 || stated.length === 0))
        this.parts.columnEdges.push({ source, target, job: job.id, ...meaningOf(others, field) });
      if (deciding.length === 0) return;
      const kinds = deciding.map(({ subtype }) => INFLUENCES[String(subtype)] as InfluenceKind);
      const evidence = evidenceIn(textOf(deciding[0]?.description));
      this.parts.rowEdges.push({ source, target: dataset.key, job: job.id, kinds, ...evidence });
      write.clauses.push(...kinds.map((kind) => ({ kind, columns: [source], ...evidence })));
    };
    for (const [name, stated] of Object.entries(fieldsOf(lineage.fields))) {
      const [field, column] = [fieldsOf(stated), columnKey({ dataset, column: name })];
      this.uses.push({ dataset, columns: [{ name, type: '' }] });
      const inputs = objectsOf(field.inputFields);
      for (const input of inputs) follow(input, column, field);
      const gaps = gapsIn(textOf(field.transformationDescription) ?? '');
      write.columns.push({ column, status: gaps.length + inputs.length === 0 ? 'constant' : statusOf(gaps), gaps });
    }
    for (const input of objectsOf(lineage.dataset)) follow(input);
    // Without column lineage, an event says only that all of a job's inputs may feed all of its outputs.
    const feeding = write.columns.length > 0 ? [...sources] : job.reads.map((read) => read.dataset);
    this.parts.tableEdges.push(...feeding.map((source) => ({ source, target: dataset.key, job: job.id })));
    return write;
  }
}

/** Each once, with the facets of all events. The newest event comes first, and its facets win. */
function datasetsOn(side: 'inputs' | 'outputs', events: Json[]): Json[] {
  const all = events.flatMap((event) => objectsOf(event[side])).filter(nameIn);
  const keyOf = ({ namespace, name }: Json): string => JSON.stringify([namespace, name]);
  return [...groupBy(all, keyOf).values()].map((mentions) => {
    const facets = mentions.map((each) => fieldsOf(each.facets));
    return { ...mentions[0], facets: Object.assign({}, ...facets.reverse()) as Json };
  });
}

/** Older producers, and Marquez, state a type and a description for the whole column only. */
function meaningOf(stated: Json[], field: Json): Omit<ColumnEdge, 'source' | 'target' | 'job'> {
  const types = stated.length > 0 ? stated.map(({ subtype }) => String(subtype)) : [String(field.transformationType)];
  const kind = types.map((type) => (Object.hasOwn(VALUE_KINDS, type) ? VALUE_KINDS[type] : undefined)).find(Boolean);
  return {
    kind,
    conditional: types.includes('CONDITIONAL') || stated.some(({ type }) => type === 'INDIRECT'),
    masking: types.includes('MASKED') || stated.some(({ masking }) => masking === true),
    ...evidenceIn(textOf(stated[0]?.description ?? field.transformationDescription)),
  };
}

function datasetOf({ namespace, name }: Name): Dataset {
  const [system = namespace] = namespace.split(':');
  const isFile = name.includes('/') || /^(?:file|s3a?|gs|hdfs|abfss?|wasbs?|s?ftp)$/.test(system);
  const kind = /^(?:kafka|pubsub)$/.test(system)
    ? 'topic'
    : /^https?$/.test(system)
      ? 'endpoint'
      : isFile
        ? 'file'
        : 'table';
  return { namespace, name, key: `${namespace}\n${name}`, kind, system, ignoresColumnCase: false, notes: [] };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
