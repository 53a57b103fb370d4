import { v7 as uuidV7 } from 'uuid';
import { compareIdentities, identityKey } from '../model/dataset';
import {
  DATASET_EVENT_SCHEMA,
  JOB_EVENT_SCHEMA,
  RUN_EVENT_SCHEMA,
  type DatasetEvent,
  type JobEvent,
  type RunEvent,
  type RunFacets,
} from '../model/event';
import { facet, PRODUCER, type ParentRun, type RunReference, type TalendExport } from '../model/facets';
import { withViews, type JobLineage } from '../model/job-lineage';
import { eventDataset, inputsOf, outputsOf } from './datasets';
import { extractionErrorFacet } from './gaps';
import { engineFacet, exportIdOf, exportOf, jobFacetsOf } from './job-facets';
import { storableName } from './limits';
import { lineageFacet } from './lineage-facet';
import { nestJobs, type NestedJob } from './nesting';
import { settingsOf, withoutOmitted, type EventSettings, type EventSources } from './settings';
import { slicesByOutput, wholeJob, type Slice } from './slices';
import { DatasetSpellings } from './spellings';

export interface EventOptions extends EventSettings, EventSources {
  /**
   * Every job of the workspace; pass it whenever `jobs` is a selection. Spellings, types and nesting are settled over
   * all of them, so that a job's events are the same whether it is emitted alone or with the rest.
   */
  allJobs?: JobLineage[];
  /** The present by default. */
  time?: Date;
  /** The events are for real runs to copy, so they do not say that they are an export. */
  isTemplate?: boolean;
}

/** The events that stand or fall together. */
export type DesignUnit = [start: RunEvent, complete: RunEvent] | [JobEvent] | [DatasetEvent];

type JobBody = Pick<JobEvent, 'job' | 'inputs' | 'outputs'>;

/** A START and a COMPLETE event for each job, in the order in which they must be sent. */
export function buildEvents(jobs: JobLineage[], options: Omit<EventOptions, 'kinds' | 'per'> = {}): RunEvent[] {
  return [...new EventStream(jobs, { ...options, kinds: ['run'], per: 'job' }).units()].flat() as RunEvent[];
}

/** Builds events one job at a time, so that those of a large estate are never all in memory. */
export class EventStream {
  /** The jobs that have events: with `nest`, the selection and the jobs above it. */
  readonly jobs: JobLineage[];
  private readonly runs: NestedJob[];
  private readonly spellings: DatasetSpellings;
  private readonly time: Date;
  private readonly exportId?: string;
  private readonly kinds: NonNullable<EventOptions['kinds']>;

  constructor(
    selected: JobLineage[],
    private readonly options: EventOptions = {},
  ) {
    const jobs = withViews(selected);
    const allJobs = [
      ...new Map([...withViews(options.allJobs ?? []), ...jobs].map((each) => [keyOf(each), each])).values(),
    ];
    this.kinds = options.kinds ?? ['run'];
    this.time = options.time ?? new Date();
    this.spellings = new DatasetSpellings(allJobs);
    this.exportId = options.isTemplate ? undefined : exportIdOf(allJobs);
    this.runs = options.nest && this.kinds.includes('run') ? withAncestors(jobs, nestJobs(allJobs)) : sideBySide(jobs);
    this.jobs = this.runs.map(({ lineage }) => lineage).sort((a, b) => compareIdentities(a.job, b.job));
  }

  /** In the order in which they must be sent. */
  *units(): Generator<DesignUnit> {
    if (this.kinds.includes('dataset')) yield* this.datasetUnits();
    if (this.kinds.every((kind) => kind === 'dataset')) return;
    const callers = new Set(this.runs.map(({ parent }) => parent));
    const parents = new Map<NestedJob | undefined, ParentRun>();
    for (const run of this.runs) {
      const parent = parents.get(run.parent);
      for (const slice of this.slicesOf(run.lineage, callers.has(run))) {
        const body = this.bodyOf(run.lineage, slice);
        if (this.kinds.includes('job')) yield [this.jobEvent(run.lineage, body)];
        if (!this.kinds.includes('run')) continue;
        const runId = uuidV7({ msecs: this.time.getTime() });
        const self: RunReference = { run: { runId }, job: { namespace: body.job.namespace, name: run.path } };
        if (!parents.has(run)) parents.set(run, { ...self, root: parent?.root ?? self });
        yield this.runEvents({ runId, facets: this.runFacets(run.lineage, parent) }, body);
      }
    }
  }

  private slicesOf(lineage: JobLineage, isParent: boolean): Slice[] {
    if (this.options.per !== 'output') return [wholeJob(lineage)];
    const [rest, ...slices] = slicesByOutput(lineage, this.spellings);
    return isParent || slices.length === 0 || rest.inputs.length > 0 ? [rest, ...slices] : slices;
  }

  private bodyOf(lineage: JobLineage, slice: Slice): JobBody {
    const [{ job }, { name, inputs, outputs, components }] = [lineage, slice];
    const settings = settingsOf(job, this.options);
    const facets = jobFacetsOf(job, components, settings, this.options.locationOf);
    const lastRun = this.options.lastRunOf?.(job);
    if (lastRun) facets.talend_lastRun = facet('TalendLastRunJobFacet', lastRun);
    // It names columns and gaps, so it goes with the facets that do.
    const isOmitted = settings.omitFacets.some((key) => /^(?:talend_lineage|schema|extractionError)$/.test(key));
    if (settings.columnLineage && !isOmitted) facets.talend_lineage = lineageFacet(lineage, slice, this.spellings);
    return {
      job: { namespace: job.namespace, name: storableName(name), facets },
      inputs: inputsOf(inputs, this.spellings, settings),
      outputs: outputsOf({ inputs, outputs }, this.spellings, settings),
    };
  }

  private runFacets(lineage: JobLineage, parent: ParentRun | undefined): RunFacets {
    const facets: RunFacets = {
      parent: parent && facet('ParentRunFacet', parent),
      processing_engine: engineFacet(lineage.job),
      extractionError: extractionErrorFacet(lineage),
      talend_export: this.exportId ? facet('TalendExportRunFacet', this.exportOf(lineage, this.exportId)) : undefined,
    };
    return withoutOmitted(facets, settingsOf(lineage.job, this.options).omitFacets);
  }

  /** Marquez retires the edges of datasets that the last event leaves out, so both events say everything. */
  private runEvents(run: RunEvent['run'], body: JobBody): DesignUnit {
    const shared = { producer: PRODUCER, schemaURL: RUN_EVENT_SCHEMA, run, ...body };
    return [
      // Marquez hides what is dated in the future, so the run ends now and starts just before.
      { eventType: 'START', eventTime: new Date(this.time.getTime() - 1).toISOString(), ...shared },
      { eventType: 'COMPLETE', eventTime: this.time.toISOString(), ...shared },
    ];
  }

  private jobEvent(lineage: JobLineage, { job, inputs, outputs }: JobBody): JobEvent {
    const origin = this.exportId && {
      talend_export: facet('TalendExportJobFacet', this.exportOf(lineage, this.exportId)),
    };
    return { ...this.head(JOB_EVENT_SCHEMA), job: { ...job, facets: { ...job.facets, ...origin } }, inputs, outputs };
  }

  private *datasetUnits(): Generator<DesignUnit> {
    const { spellings } = this;
    const uses = this.jobs.flatMap(({ job, inputs, outputs }) =>
      [...inputs, ...outputs].map(({ dataset }) => ({ job, dataset })),
    );
    const firstUses = [...new Map(uses.toReversed().map((use) => [use.dataset.key, use])).values()];
    firstUses.sort((a, b) => compareIdentities(spellings.identity(a.dataset), spellings.identity(b.dataset)));
    for (const { job, dataset } of firstUses) {
      const whole = eventDataset(dataset, spellings.allColumns(dataset), spellings, settingsOf(job, this.options));
      yield [{ ...this.head(DATASET_EVENT_SCHEMA), dataset: whole }];
    }
  }

  private exportOf(lineage: JobLineage, exportId: string): TalendExport {
    return exportOf(lineage, exportId, this.options.projectIdOf?.(lineage.job));
  }

  private head(schemaURL: string): Omit<DatasetEvent, 'dataset'> {
    return { eventTime: this.time.toISOString(), producer: PRODUCER, schemaURL };
  }
}

function sideBySide(jobs: JobLineage[]): NestedJob[] {
  return jobs
    .toSorted((a, b) => compareIdentities(a.job, b.job))
    .map((lineage) => ({ lineage, path: lineage.job.name }));
}

/** Marquez would make up a parent that it has not been sent, and get its name and namespace wrong. */
function withAncestors(jobs: JobLineage[], forest: NestedJob[]): NestedJob[] {
  const wanted = new Set(jobs.map(keyOf));
  for (const { lineage, parent } of forest.toReversed()) {
    if (parent && wanted.has(keyOf(lineage))) wanted.add(keyOf(parent.lineage));
  }
  return forest.filter(({ lineage }) => wanted.has(keyOf(lineage)));
}

function keyOf(lineage: JobLineage): string {
  return identityKey(lineage.job);
}
