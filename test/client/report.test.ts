import { expect, test } from 'vitest';
import { emitReport } from '../../client/src/events/report';
import type { SendResult } from '../../server/src/transport/send';

/** Each job is given as the statuses of its two events. */
function check(jobs: Record<string, string>, skipped: string[] = []): string {
  const results = Object.entries(jobs).flatMap(([name, statuses]) =>
    statuses.split(' ').map((status) => ({
      event: { run: { runId: name }, job: { namespace: 'n', name } },
      status,
      reason: `It was ${status}.`,
    })),
  );
  const { level, summary } = emitReport(results as SendResult[], skipped, 'S');
  return `${level}: ${summary}`;
}

test('says what was sent and what was not', () => {
  expect(check({ A: 'sent sent' })).toBe('information: Sent the lineage of A to S.');
  expect(check({ A: 'sent sent', B: 'sent refused', C: 'invalid invalid' })).toBe(
    'warning: Sent the lineage of 1 of 3 jobs to S. B (and 1 more) failed. It was refused.',
  );
  expect(check({ A: 'unanswered unanswered' })).toBe('error: Could not send the lineage of A to S. It was unanswered.');
  expect(check({ A: 'sent sent', B: 'sent cancelled' })).toBe(
    'warning: Sent the lineage of 1 of 2 jobs to S. Cancelled with 1 job to go.',
  );
  expect(check({ A: 'sent sent', B: 'sent sent' }, ['C is cut short.'])).toBe(
    'warning: Sent the lineage of 2 jobs to S. Left out 1 file. C is cut short.',
  );
});
