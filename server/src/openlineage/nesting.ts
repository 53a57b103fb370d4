import { compareIdentities, identityKey } from '../model/dataset';
import type { JobLineage } from '../model/job-lineage';
import { MAX_LENGTH } from './limits';

export interface NestedJob {
  lineage: JobLineage;
  /** Dotted, from the root: the name that Marquez gives the job. */
  path: string;
  parent?: NestedJob;
}

/**
 * Turns the calls into a forest, parents first. A job's event unites all of its calls, so the job appears once, under
 * the caller nearest to a root. That also keeps cycles and much-called helpers from multiplying events.
 */
export function nestJobs(jobs: JobLineage[]): NestedJob[] {
  const sorted = jobs.toSorted((a, b) => compareIdentities(a.job, b.job));
  const children = childrenByJob(sorted);
  const firstCallers = new Map<JobLineage, JobLineage>();
  for (const [caller, called] of children) {
    for (const child of called) if (!firstCallers.has(child)) firstCallers.set(child, caller);
  }

  const placed = new Map<JobLineage, NestedJob>();
  const growFrom = (roots: JobLineage[]): void => {
    const queue = roots.map((root) => under(undefined, root));
    for (const root of queue) placed.set(root.lineage, root);
    for (const parent of queue) {
      for (const child of children.get(parent.lineage) ?? []) {
        if (placed.has(child)) continue;
        const nested = under(parent, child);
        placed.set(child, nested);
        queue.push(nested);
      }
    }
  };
  growFrom(sorted.filter((job) => !firstCallers.has(job)));
  for (const job of sorted) if (!placed.has(job)) growFrom([cycleAbove(job, firstCallers)]);
  return [...placed.values()];
}

function childrenByJob(jobs: JobLineage[]): Map<JobLineage, JobLineage[]> {
  const byIdentity = new Map(jobs.map((job) => [identityKey(job.job), job]));
  return new Map(
    jobs.map((job) => {
      const called = job.calls.flatMap((call) => byIdentity.get(identityKey(call.child)) ?? []);
      return [job, called.filter((child) => child !== job)];
    }),
  );
}

/** A job whose path Marquez could not look up starts a new tree. */
function under(parent: NestedJob | undefined, lineage: JobLineage): NestedJob {
  const path = parent && `${parent.path}.${lineage.job.name}`;
  return path && path.length <= MAX_LENGTH ? { lineage, path, parent } : { lineage, path: lineage.job.name };
}

/** What no root reaches lies in a cycle or below one. A member of the cycle stands in for the root. */
function cycleAbove(job: JobLineage, callers: Map<JobLineage, JobLineage>): JobLineage {
  const seen = new Set<JobLineage>();
  let current = job;
  while (!seen.has(current)) {
    seen.add(current);
    current = callers.get(current) ?? current;
  }
  return current;
}
