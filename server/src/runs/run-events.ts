import type { Dataset } from '../model/dataset';
import { RUN_EVENT_SCHEMA, type EventDataset, type RunEvent } from '../model/event';
import { facet, PRODUCER, type ParentRun, type RunReference, type TalendExecution } from '../model/facets';
import { MAX_LENGTH, storableName, storableText } from '../openlineage/limits';
import { findDataset, type Design } from './design';
import type { LoggedDesigns } from './logged-designs';
import type { Ancestor, Meter, Run, RunStatus } from './model';
import { rowCounts, totalOf } from './row-counts';

const EVENT_TYPES: Record<RunStatus, RunEvent['eventType']> = {
  running: 'START',
  completed: 'COMPLETE',
  failed: 'FAIL',
  aborted: 'ABORT',
};

/** The event for a run as it stands. `otherNamespace` is for jobs that have no design. */
export async function runEvent(run: Run, designs: LoggedDesigns, otherNamespace?: string): Promise<RunEvent> {
  const chain = [...run.ancestors, run];
  const [root = run] = chain;
  let parent: ParentRun | undefined;
  let self: ParentRun | undefined;
  let design: Design | undefined;
  for (const each of chain) {
    design = await designs.of(each, root, each === root && (each !== run || run.fatherPid === undefined));
    const name = design?.job.name ?? storableName(each.job);
    // A path that Marquez could not look up starts a new tree.
    parent = self && self.job.name.length + name.length < MAX_LENGTH ? self : undefined;
    const job = {
      namespace: design?.job.namespace ?? otherNamespace ?? namespaceOf(each),
      // Marquez names a nested job by its path, so the path keeps a run without a known parent on the same job.
      name: parent ? `${parent.job.name}.${name}` : (design?.path ?? name),
    };
    const reference: RunReference = { run: { runId: each.id }, job };
    self = { ...reference, root: parent?.root ?? reference };
  }
  const { namespace, name: path } = (self as ParentRun).job;
  const name = parent ? path.slice(parent.job.name.length + 1) : path;
  return eventOf(run, design, { namespace, name }, parent);
}

function eventOf(run: Run, design: Design | undefined, job: RunReference['job'], parent?: ParentRun): RunEvent {
  const counts = design && rowCounts(design.lineage, run.meters);
  const message = errorOf(run);
  const own: TalendExecution = {
    source: 'log',
    pid: storableText(run.pid),
    context: storableText(run.context),
    jobVersion: storableText(run.version),
    durationMs: run.durationMs,
    ...(run.meters.length > 0 && { meters: run.meters.map(storableMeter) }),
    rowCount: totalOf(counts?.written),
  };
  const facets = {
    ...(design?.runFacets ?? BARE_RUN_FACETS),
    talend_execution: facet('TalendExecutionRunFacet', own),
    ...(parent && { parent: facet('ParentRunFacet', parent) }),
    ...(message && { errorMessage: facet('ErrorMessageRunFacet', { message, programmingLanguage: 'JAVA' }) }),
  };
  return {
    eventType: EVENT_TYPES[run.status],
    eventTime: new Date(run.lastTime).toISOString(),
    producer: PRODUCER,
    schemaURL: RUN_EVENT_SCHEMA,
    run: { runId: run.id, facets },
    job: { ...job, facets: design?.job.facets ?? BARE_JOB_FACETS },
    inputs: withCounts(design?.inputs, counts?.read, (rowCount) => ({
      inputFacets: { inputStatistics: facet('InputStatisticsInputDatasetFacet', { rowCount }) },
    })),
    outputs: withCounts(design?.outputs, counts?.written, (rowCount) => ({
      outputFacets: { outputStatistics: facet('OutputStatisticsOutputDatasetFacet', { rowCount }) },
    })),
  };
}

const BARE_RUN_FACETS: RunEvent['run']['facets'] = {
  processing_engine: facet('ProcessingEngineRunFacet', { name: 'Talend', version: 'unknown' }),
};
const BARE_JOB_FACETS: RunEvent['job']['facets'] = {
  jobType: facet('JobTypeJobFacet', { processingType: 'BATCH', integration: 'TALEND', jobType: 'JOB' }),
};

function withCounts(
  datasets: EventDataset[] = [],
  counts: Map<Dataset, number> = new Map(),
  facetsOf: (rowCount: number) => Partial<EventDataset>,
): EventDataset[] {
  const counted = new Map([...counts].map(([dataset, count]) => [findDataset(datasets, dataset), count]));
  return datasets.map((dataset) => {
    const count = counted.get(dataset);
    return count === undefined ? dataset : { ...dataset, ...facetsOf(count) };
  });
}

function errorOf({ status, errors }: Run): string | undefined {
  if (status === 'running' || status === 'completed') return undefined;
  const lines = status === 'aborted' ? ['The log holds no end for this run.', ...errors] : errors;
  return storableText(lines.join('\n')) || 'The job failed, and no message was found in its logs.';
}

function storableMeter({ origin, label, count }: Meter): Meter {
  return { origin: storableText(origin), label: storableText(label), count };
}

function namespaceOf({ project }: Ancestor): string {
  return `talend://${
    project
      .toLowerCase()
      .replace(/[^a-z\d_.-]/g, '_')
      .slice(0, 255) || 'unknown'
  }`;
}
