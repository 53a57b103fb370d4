import { groupsOf } from '../../../server/src/lsp/groups';
import { count } from '../../../server/src/lsp/wording';
import type { RunEvent } from '../../../server/src/openlineage/model';
import type { SendResult } from '../../../server/src/transport/send';

export interface EmitReport {
  level: 'information' | 'warning' | 'error';
  summary: string;
  /** A line for each job. */
  details: string[];
  /** The job to link to. Parents are sent first, so the last is one that the user chose. */
  lastSent?: RunEvent;
}

/** Says what was sent and what failed. A job counts as sent only if all of its events were. */
export function emitReport(results: SendResult[], skipped: string[], server: string): EmitReport {
  const jobs = groupsOf(results, ({ event }) => event.run.runId).map((run) => ({
    event: run[0].event,
    failure: run.find(({ status }) => status !== 'sent'),
  }));
  const sent = jobs.filter(({ failure }) => !failure);
  const failed = jobs.filter(({ failure }) => failure && failure.status !== 'cancelled');
  const cancelled = jobs.length - sent.length - failed.length;
  const [firstFailed] = failed;

  const all = jobs.length === 1 ? jobs[0]?.event.job.name : count(jobs.length, 'job');
  const what = sent.length === jobs.length ? all : `${sent.length} of ${count(jobs.length, 'job')}`;
  const others = failed.length > 1 ? ` (and ${failed.length - 1} more)` : '';
  const sentences = [
    sent.length > 0 ? `Sent the lineage of ${what} to ${server}.` : 'No lineage was sent in full.',
    firstFailed && `${firstFailed.event.job.name}${others} failed. ${firstFailed.failure?.reason}`,
    cancelled > 0 && `Cancelled with ${count(cancelled, 'job')} to go.`,
    skipped.length > 0 && `Left out ${count(skipped.length, 'file')}. ${skipped[0]}`,
  ].filter(Boolean);
  return {
    level: sent.length === 0 && firstFailed ? 'error' : sentences.length > 1 ? 'warning' : 'information',
    summary: sentences.join(' '),
    details: [
      `Emitting to ${server}:`,
      ...jobs.map(({ event: { job }, failure }) => `${job.namespace} ${job.name}: ${failure?.reason ?? 'sent.'}`),
      ...skipped.map((reason) => `Left out: ${reason}`),
    ],
    lastSent: sent.at(-1)?.event,
  };
}
