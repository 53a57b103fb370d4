import { groupsOf } from '../../../server/src/model/collections';
import { originOf, subjectOf, type AnyEvent } from '../../../server/src/model/event';
import { count } from '../../../server/src/model/text';
import { isDelivered, type SendResult } from '../../../server/src/transport/send';

export interface EmitReport {
  level: 'information' | 'warning' | 'error';
  summary: string;
  /** A line for each job. */
  details: string[];
  /** The job to link to. Parents are sent first, so the last is one that the user chose. */
  lastSent?: AnyEvent;
}

/** Says what was sent and what failed. A job counts as sent only if all of its events were. */
export function emitReport(
  results: SendResult<AnyEvent>[],
  skipped: string[],
  server: string,
  warnings: string[] = [],
): EmitReport {
  const used = results.filter(({ status }) => status !== 'omitted');
  // With an event for each output, a job has several names but one item.
  const keyOf = (event: AnyEvent): string =>
    `${subjectOf(event).namespace} ${originOf(event)?.item ?? subjectOf(event).name}`;
  const ofJobs = used.filter(({ event }) => event.job);
  const noun = ofJobs.length > 0 ? 'job' : 'dataset';
  const counted = used.filter((result) => noun === 'dataset' || result.event.job || !isDelivered(result));
  const jobs = groupsOf(counted, ({ event }) => keyOf(event)).map((group) => {
    const failure = group.find((result) => !isDelivered(result));
    const { event } = failure ?? group[0];
    return { event, failure, ...subjectOf(event) };
  });
  const omissions = [...new Set(results.flatMap(({ status, reason }) => (status === 'omitted' ? reason : [])))];
  const notes = [...new Set([...warnings, ...used.flatMap(({ warning }) => warning ?? [])])];
  const sent = jobs.filter(({ failure }) => !failure);
  const failed = jobs.filter(({ failure }) => failure && failure.status !== 'cancelled');
  const cancelled = jobs.length - sent.length - failed.length;
  const [firstFailed] = failed;

  const all = jobs.length === 1 ? jobs[0]?.name : count(jobs.length, noun);
  const what = sent.length === jobs.length ? all : `${sent.length} of ${count(jobs.length, noun)}`;
  const others = failed.length > 1 ? ` (and ${failed.length - 1} more)` : '';
  const reason = firstFailed?.failure?.reason;
  // A server that is down is no fault of the first job.
  const isOneFault = sent.length === 0 && failed.every(({ failure }) => failure?.reason === reason);
  const nothing = firstFailed ? `Could not send the lineage of ${all} to ${server}.` : 'No lineage was sent.';
  const sentences = [
    sent.length > 0 ? `Sent the lineage of ${what} to ${server}.` : nothing,
    firstFailed && (isOneFault ? reason : `${firstFailed.name}${others} failed. ${reason}`),
    cancelled > 0 && `Cancelled with ${count(cancelled, noun)} to go.`,
    skipped.length > 0 && `Left out ${count(skipped.length, 'file')}. ${skipped[0]}`,
    jobs.length === 0 && omissions.at(-1),
    ...notes.slice(0, 2),
  ].filter(Boolean);
  return {
    level: sent.length === 0 && firstFailed ? 'error' : sentences.length > 1 ? 'warning' : 'information',
    summary: sentences.join(' '),
    details: [
      `Emitting to ${server}:`,
      ...jobs.map(({ namespace, name, failure }) => `${namespace} ${name}: ${failure?.reason ?? 'sent.'}`),
      ...[...skipped, ...omissions].map((reason) => `Left out: ${reason}`),
      ...notes,
    ],
    lastSent: sent.at(-1)?.event,
  };
}
