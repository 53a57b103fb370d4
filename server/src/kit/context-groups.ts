import type { JobLineage } from '../model/job-lineage';

/** The jobs that have a context. */
export interface ContextGroup {
  context: string;
  jobs: JobLineage[];
  /** Indexing the workspace in this context would give these jobs nothing new. */
  isIndexed: boolean;
}

/** Sorted by name. */
export function groupsByContext(jobs: JobLineage[]): ContextGroup[] {
  const contextsOf = ({ contexts }: JobLineage): string[] =>
    contexts.available.length > 0 ? contexts.available : ['Default'];
  const contexts = new Map(jobs.flatMap(contextsOf).map((name) => [name.toLowerCase(), name]));
  return [...contexts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, context]) => {
      const isIt = (name: string): boolean => name.toLowerCase() === key;
      const having = jobs.filter((job) => contextsOf(job).some(isIt));
      return { context, jobs: having, isIndexed: having.every((job) => job.contexts.used.every(isIt)) };
    });
}
