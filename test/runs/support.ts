import path from 'node:path';
import type { Run } from '../../server/src/runs/model';
import { HOUR, TimeZone } from '../../server/src/runs/moment';
import { RunReader, type ReaderOptions, type ReaderState } from '../../server/src/runs/reader';

export const DAY = '2024-03-01';
export const NOON = Date.parse(`${DAY}T12:00:00Z`);
export const STATS_HEADER =
  'moment;pid;father_pid;root_pid;system_pid;project;job;job_repository_id;job_version;context;origin;message_type;message;duration\n';
export const LOGS_HEADER = 'moment;pid;root_pid;father_pid;project;job;context;priority;type;origin;message;code\n';

const momentOf = (time: string) => (time.length > 8 ? time : `${DAY} ${time}`);

/** The rows that one execution writes. A time is `10:00:00`, or has its date. */
export function execution(pid: string, job: string, { father = pid, context = 'Dev', project = 'RETAIL_DW' } = {}) {
  const ofJob = (time: string) =>
    `${momentOf(time)};${pid};${father};${father};4242;${project};${job};_id;0.1;${context}`;
  return {
    begin: (time: string, origin = '') => `${ofJob(time)};${origin};begin;;\n`,
    end: (time: string, outcome = 'success', duration = 1000) => `${ofJob(time)};;end;${outcome};${duration}\n`,
    log: (time: string, message: string, type = 'Java Exception') =>
      `${momentOf(time)};${pid};${father};${father};${project};${job};${context};6;${type};tMap_1;${message};1\n`,
    meter: (time: string, origin: string, label: string, count: number) =>
      `${ofJob(time)};${origin};${label};${count};;\n`,
  };
}

/** Reads `stats.txt`, and the other files that are named, in a folder. */
export function readerIn(
  folder: string,
  others: string[] = [],
  options: Partial<ReaderOptions> = {},
  state?: ReaderState,
) {
  const faults: string[] = [];
  const files = (table: string) => (others.includes(table) ? [path.join(folder, `${table}.txt`)] : []);
  const reader = new RunReader(
    {
      files: { stats: [path.join(folder, 'stats.txt')], logs: files('logs'), meter: files('meter') },
      timeZone: new TimeZone('UTC'),
      abortAfterMs: 24 * HOUR,
      isResumable: false,
      onFault: (file, line, reason) => faults.push(`${path.basename(file)}:${line} ${reason}`),
      ...options,
    },
    state,
  );
  return { reader, faults, read: (now = NOON) => [...reader.read(now)].flat() };
}

export function outline(runs: Run[]): string[] {
  return runs.map(({ status, job, ancestors }) => `${status} ${[...ancestors.map((each) => each.job), job].join('.')}`);
}
