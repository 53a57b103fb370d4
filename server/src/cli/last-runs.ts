import type { LastRun } from '../model/facets';
import type { JobLineage } from '../model/job-lineage';
import { messageOf } from '../model/text';
import { storedNames } from '../runs/design';
import { LoggedRuns } from '../runs/last-runs';
import { storedLastRun } from '../runs/stored-runs';
import { readCertificates } from '../transport/client-transport';
import { Sender } from '../transport/send';
import type { ConnectionFlags } from './destination';
import { Faults, readerOptions, type LogFlags } from './log-flags';
import { tell } from './output';

/** `emit` has the connection's flags too. Its headers are for the server that it sends to. */
export interface LastRunFlags extends LogFlags, Pick<ConnectionFlags, 'apiKeyHeader' | 'proxy' | 'caFile'> {
  lastRunsFrom?: string;
}

const TIMEOUT_MS = 10_000;

/** By the job's file, for an export to attach. Whatever goes wrong here costs a warning and no more. */
export async function lastRunsOf(
  jobs: JobLineage[],
  allJobs: JobLineage[],
  flags: LastRunFlags,
): Promise<Map<string, LastRun>> {
  const runs = new Map<string, LastRun>();
  const add = ({ job }: JobLineage, run: LastRun | undefined): void => {
    if (run && run.startTime > (runs.get(job.file)?.startTime ?? '')) runs.set(job.file, run);
  };
  const fromLogs = async (): Promise<void> => {
    const faults = new Faults();
    const logged = new LoggedRuns(readerOptions(flags, faults));
    await logged.update();
    faults.sumUp();
    for (const job of jobs) add(job, logged.of(job, allJobs));
  };
  const fromMarquez = async (url: string): Promise<void> => {
    const sender = new Sender({
      url,
      target: 'marquez',
      apiKey: process.env.OPENLINEAGE_API_KEY,
      apiKeyHeader: flags.apiKeyHeader,
      proxy: flags.proxy,
      ca: flags.caFile === undefined ? undefined : readCertificates(flags.caFile),
      timeoutMs: TIMEOUT_MS,
    });
    try {
      for (const job of jobs) add(job, await storedLastRun(sender, storedNames(job, allJobs)));
    } finally {
      sender.client.close();
    }
  };
  const warn = (error: unknown): void => tell(`warning: Last runs are not attached: ${messageOf(error)}`);
  if (flags.stats) await fromLogs().catch(warn);
  if (flags.lastRunsFrom !== undefined) await fromMarquez(flags.lastRunsFrom).catch(warn);
  return runs;
}
