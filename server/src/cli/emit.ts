import { lineageUrl, shownUrl } from '../transport/address';
import { checkedApiKey, sendEvents, type SendResult } from '../transport/send';
import { prepareBatch, writeBatch, type BatchFlags } from './batch';
import { hasErrors } from './findings';
import { counted, EXIT, messageOf, progress, tell, type ExitCode } from './output';

export interface EmitFlags extends BatchFlags {
  url: string;
  out?: string;
}

export async function runEmit(paths: string[], flags: EmitFlags): Promise<ExitCode> {
  // Both are checked first: the analysis can take a while.
  const url = lineageUrl(flags.url);
  const apiKey = checkedApiKey(process.env.OPENLINEAGE_API_KEY);
  const batch = await prepareBatch(paths, flags);

  let isWritten = true;
  try {
    if (flags.out !== undefined) isWritten = await writeBatch(batch, flags.out);
  } catch (error) {
    tell(`error: ${messageOf(error)}`);
    isWritten = false;
  }

  const results = await sendEvents(batch.events, { url, apiKey, onProgress: progress('Sending events') });
  const failures = results.filter((result) => result.status !== 'sent');
  describeFailures(failures).forEach(tell);
  tell(`Sent ${results.length - failures.length} of ${counted(results.length, 'event')} to ${shownUrl(url)}.`);
  return failures.length === 0 && isWritten && !hasErrors(batch.summary.errors) ? EXIT.done : EXIT.failures;
}

/** Each reason once, then the jobs that it stopped. */
function describeFailures(failures: SendResult[]): string[] {
  const byReason = new Map<string | undefined, Map<string, string[]>>();
  for (const { event, reason } of failures) {
    const jobs = byReason.get(reason) ?? new Map<string, string[]>();
    const job = `${event.job.name} in ${event.job.namespace}`;
    byReason.set(reason, jobs.set(job, [...(jobs.get(job) ?? []), event.eventType]));
  }
  return [...byReason].flatMap(([reason, jobs]) => [
    `error: ${reason}`,
    ...[...jobs].map(([job, eventTypes]) => `  ${job}: ${eventTypes.join(', ')}`),
  ]);
}
