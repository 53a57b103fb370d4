import { groupBy, oncePerObject } from '../model/collections';
import { identityKey, type Dataset, type Identity } from '../model/dataset';
import type { EventDataset, RunEvent } from '../model/event';
import type { JobLineage } from '../model/job-lineage';
import { buildEvents } from '../openlineage/events';
import { storableName } from '../openlineage/limits';
import { nestJobs } from '../openlineage/nesting';
import { eventOptionsOf } from '../openlineage/settings';
import type { Workspace } from '../workspace/workspace';

/** What `emit --nest` says of a job. A real run repeats it, so that both land on one job and the same datasets. */
export interface Design {
  lineage: JobLineage;
  /** Dotted, from the root: the name that Marquez gives the job. */
  path: string;
  /** Without what belongs to the design's own run. */
  runFacets: RunEvent['run']['facets'];
  job: RunEvent['job'];
  inputs: EventDataset[];
  outputs: EventDataset[];
}

/** One for each lineage, which stands in for its job in the workspace. */
export function designsOf(lineages: JobLineage[], workspace: Workspace): Design[] {
  const options = { ...eventOptionsOf(workspace), allJobs: workspace.jobs(), nest: true, isTemplate: true };
  const events = new Map(buildEvents(lineages, options).map((each) => [identityKey(each.job), each]));
  return lineages.flatMap((lineage) => {
    const event = events.get(identityKey({ ...lineage.job, name: storableName(lineage.job.name) }));
    if (!event) return [];
    const { parent, ...runFacets } = event.run.facets;
    const path = parent ? `${parent.job.name}.${event.job.name}` : event.job.name;
    return { lineage, path, runFacets, job: event.job, inputs: event.inputs, outputs: event.outputs };
  });
}

/** Where a store ignores case, an event spells a dataset as the first job does. */
export function findDataset(datasets: EventDataset[], dataset: Dataset): EventDataset | undefined {
  const key = identityKey({ namespace: dataset.namespace, name: storableName(dataset.name) });
  const alike = byFoldedKey(datasets).get(key.toLowerCase());
  return alike?.find((each) => identityKey(each) === key) ?? alike?.[0];
}

const byFoldedKey = oncePerObject((datasets: EventDataset[]) =>
  groupBy(datasets, (each) => identityKey(each).toLowerCase()),
);

const nestedNames = oncePerObject(
  (jobs: JobLineage[]) => new Map(nestJobs(jobs).map((each) => [each.lineage.job.file, each.path])),
);

/** The names under which Marquez may hold a job's real runs. */
export function storedNames({ job }: JobLineage, allJobs: JobLineage[]): Identity[] {
  return [...new Set([nestedNames(allJobs).get(job.file) ?? job.name, job.name])].map((name) => ({
    namespace: job.namespace,
    name,
  }));
}
