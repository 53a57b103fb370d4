import type { JobIdentity, JobLineage } from '../model/job-lineage';
import type { Workspace } from '../workspace/workspace';
import { designsOf, type Design } from './design';
import type { Ancestor } from './model';

export type LoggedJob = Pick<Ancestor, 'project' | 'job' | 'jobId'>;

/** The job that a log's row means. A job of the same name in another project is not it. */
export function findLoggedJob<Job extends { job: JobIdentity }>(jobs: Job[], logged: LoggedJob): Job | undefined {
  const project = logged.project.toLowerCase();
  const matches = ({ job }: Job): number[] => [
    Number(job.id === logged.jobId),
    Number(job.name === logged.job),
    Number(!project || job.project.toLowerCase() === project),
  ];
  // Two of the three, since a job can be renamed, or imported into another project.
  const score = (job: Job): number => matches(job).reduce((sum, each) => sum + each);
  const candidates = jobs.filter((job) => score(job) >= 2);
  return candidates.find((job) => score(job) === 3) ?? candidates.find((job) => matches(job)[2]) ?? candidates[0];
}

/** The designs of the jobs in a log, each in the context of its run. They are worked out once, when first asked for. */
export class LoggedDesigns {
  private readonly workspaces = new Map<string, Promise<Workspace>>();
  private readonly known = new Map<string, Design | undefined>();

  constructor(
    private readonly base: Workspace,
    private readonly openIn: (context: string) => Promise<Workspace>,
    private readonly warn: (message: string) => void,
  ) {}

  /** `root` is the run at the top, whose context decides what values the callers pass down. */
  async of(run: Ancestor, root: Ancestor, isAlone: boolean): Promise<Design | undefined> {
    const key = [run.project, run.job, run.jobId, run.context, root.context, isAlone].join('\n');
    if (!this.known.has(key)) this.known.set(key, await this.find(run, root.context, isAlone));
    return this.known.get(key);
  }

  private async find(run: Ancestor, rootContext: string, isAlone: boolean): Promise<Design | undefined> {
    const workspace = await this.workspaceIn(rootContext);
    const indexed = findLoggedJob(workspace.jobs(), run);
    if (!indexed) {
      this.warn(`The job ${run.job} of ${run.project} is not in the given paths, so its runs have no datasets.`);
      return undefined;
    }
    const context = run.context || indexed.contexts.used[0] || '';
    const lineage = workspace.resolve(indexed.job.file, { context, isAlone, takesWrittenFiles: true }) ?? indexed;
    if (!hasContext(lineage, context) && lineage.variables.length > 0) {
      const used = lineage.contexts.used.join(', ');
      this.warn(
        `The job ${run.job} has no context ${context}, so those runs have the datasets of its context ${used}.`,
      );
    }
    return designsOf([lineage], workspace)[0];
  }

  private workspaceIn(context: string): Promise<Workspace> {
    const name = context.toLowerCase();
    const isOther = name !== this.base.context?.toLowerCase() && this.base.jobs().some((job) => isUnused(job, name));
    if (!this.workspaces.has(name))
      this.workspaces.set(name, isOther ? this.openIn(context) : Promise.resolve(this.base));
    return this.workspaces.get(name) as Promise<Workspace>;
  }
}

function hasContext({ contexts }: JobLineage, context: string): boolean {
  return contexts.available.some((name) => name.toLowerCase() === context.toLowerCase());
}

function isUnused(job: JobLineage, context: string): boolean {
  return hasContext(job, context) && job.contexts.used.some((name) => name.toLowerCase() !== context);
}
