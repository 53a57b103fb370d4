import type { JobLineage } from '../model/job-lineage';
import type { Workspace } from '../workspace/workspace';

/** The jobs that have a context. */
export interface ContextGroup {
  context: string;
  jobs: JobLineage[];
  /** Indexing the workspace in this context would give these jobs nothing new. */
  isIndexed: boolean;
}

/** Sorted by name. */
export function groupsByContext(jobs: JobLineage[], workspace: Workspace): ContextGroup[] {
  const contextsOf = ({ contexts }: JobLineage): string[] =>
    contexts.available.length > 0 ? contexts.available : ['Default'];
  const contexts = new Map(jobs.flatMap(contextsOf).map((name) => [name.toLowerCase(), name]));
  const choosers = withoutCalled(workspace.jobs());
  const hasChoice = !!workspace.context || choosers.some(({ job }) => workspace.configuration(job.file).context);
  return [...contexts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, context]) => {
      const isIt = (name: string): boolean => name.toLowerCase() === key;
      const having = jobs.filter((job) => contextsOf(job).some(isIt));
      const usesIt = (job: JobLineage): boolean => job.contexts.used.every(isIt);
      // A job that lacks the context takes its default, which it has already unless another was chosen.
      const staysAsItIs = (job: JobLineage): boolean => (contextsOf(job).some(isIt) ? usesIt(job) : !hasChoice);
      return { context, jobs: having, isIndexed: having.every(usesIt) || choosers.every(staysAsItIs) };
    });
}

/** The jobs to which the choice of a context may apply. Those below them get theirs from a tRunJob. */
function withoutCalled(jobs: JobLineage[]): JobLineage[] {
  const childrenOf = new Map(jobs.map(({ job, calls }) => [job.file, calls.map(({ child }) => child.file)]));
  const called = new Set([...childrenOf.values()].flat());
  // From the top down, since one job of a cycle that nothing calls stands in for its top.
  const below = new Set([...childrenOf].flatMap(([file, children]) => (called.has(file) ? [] : children)));
  for (const file of below) for (const child of childrenOf.get(file) ?? []) below.add(child);
  return jobs.filter(({ job }) => !below.has(job.file));
}
