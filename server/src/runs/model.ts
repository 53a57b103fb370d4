/** One execution of a job, as the logs show it. Plain data: the state of `--follow` holds it. Times are epoch ms. */
export interface Run {
  id: string;
  pid: string;
  /** Missing for a job that no other job called. */
  fatherPid?: string;
  project: string;
  job: string;
  jobId: string;
  version: string;
  context: string;
  /** The runs above it that the logs show, from the root down. */
  ancestors: Ancestor[];
  startTime: number;
  /** Of its end, or else of the last row from it or from a job below it. */
  lastTime: number;
  status: RunStatus;
  durationMs?: number;
  errors: string[];
  meters: Meter[];
}

export type Ancestor = Pick<Run, 'id' | 'pid' | 'project' | 'job' | 'jobId' | 'context'>;

export type RunStatus = 'running' | 'completed' | 'failed' | 'aborted';

/** The sum of a run's rows from one tFlowMeter or monitored link. */
export interface Meter {
  origin: string;
  label: string;
  count: number;
}
