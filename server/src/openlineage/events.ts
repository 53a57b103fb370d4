import { v7 as uuidV7 } from 'uuid';
import type { JobLineage } from '../lineage/model';
import { Catalog } from './catalog';
import { inputsOf, outputsOf } from './datasets';
import { extractionErrorFacet } from './gaps';
import { storableName } from './limits';
import {
  compareIdentities,
  facet,
  identityKey,
  PRODUCER,
  RUN_EVENT_SCHEMA,
  type ParentRun,
  type RunEvent,
  type RunReference,
} from './model';
import { nestJobs, type NestedJob } from './nesting';

export type { RunEvent } from './model';

export interface EventOptions {
  /**
   * Every job of the workspace; pass it whenever `jobs` is a selection. Spellings, types and nesting are settled over
   * all of them, so that a job's events are the same whether it is emitted alone or with the rest.
   */
  allJobs?: JobLineage[];
  /** Gives each child the parent facet, and adds the events of the jobs above it. */
  nest?: boolean;
  /** The present by default. */
  time?: Date;
}

/** A START and a COMPLETE event for each job, in the order in which they must be sent. */
export function buildEvents(jobs: JobLineage[], options: EventOptions = {}): RunEvent[] {
  const time = options.time ?? new Date();
  const allJobs = [...new Map([...(options.allJobs ?? []), ...jobs].map((each) => [keyOf(each), each])).values()];
  const catalog = new Catalog(allJobs);
  const runs = options.nest ? withAncestors(jobs, nestJobs(allJobs)) : sideBySide(jobs);
  const parents = new Map<NestedJob | undefined, ParentRun>();
  return runs.flatMap((run) => {
    const runId = uuidV7({ msecs: time.getTime() });
    const parent = parents.get(run.parent);
    const self: RunReference = { run: { runId }, job: { namespace: run.lineage.job.namespace, name: run.path } };
    parents.set(run, { ...self, root: parent?.root ?? self });
    // Marquez retires the edges of datasets that the last event leaves out, so both events say everything.
    const body = eventBody(run.lineage, runId, parent, catalog);
    return [
      // Marquez hides what is dated in the future, so the run ends now and starts just before.
      { eventType: 'START', eventTime: new Date(time.getTime() - 1).toISOString(), ...body },
      { eventType: 'COMPLETE', eventTime: time.toISOString(), ...body },
    ];
  });
}

function eventBody(
  lineage: JobLineage,
  runId: string,
  parent: ParentRun | undefined,
  catalog: Catalog,
): Omit<RunEvent, 'eventType' | 'eventTime'> {
  const extractionError = extractionErrorFacet(lineage);
  const jobType = facet('JobTypeJobFacet', { processingType: 'BATCH', integration: 'TALEND', jobType: 'JOB' });
  return {
    producer: PRODUCER,
    schemaURL: RUN_EVENT_SCHEMA,
    run: {
      runId,
      facets: {
        ...(parent && { parent: facet('ParentRunFacet', parent) }),
        ...(extractionError && { extractionError }),
      },
    },
    job: { namespace: lineage.job.namespace, name: storableName(lineage.job.name), facets: { jobType } },
    inputs: inputsOf(lineage, catalog),
    outputs: outputsOf(lineage, catalog),
  };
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
