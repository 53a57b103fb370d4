import { distinct } from '../../model/collections';
import type { GraphGap } from '../../model/graph';
import type { Doubt, Entry } from '../../model/picture';
import { statusOf } from '../../model/wording';

type AnyGap = Pick<GraphGap, 'status' | 'message' | 'place'> & { component?: string };

const MAX_ENTRIES = 40;

export function doubtOf(gaps: Pick<GraphGap, 'status'>[]): Doubt | undefined {
  const status = statusOf(gaps);
  return status === 'traced' ? undefined : status;
}

export function gapEntries(gaps: AnyGap[]): Entry[] {
  const entries = gaps.map(({ status, message, component, place }) => ({
    title: `${status === 'assumed' ? 'Assumed' : 'Unknown'}${component ? ` at ${component}` : ''}`,
    note: message,
    doubt: status,
    place,
  }));
  return limited(entries);
}

/** Each entry once, and no more than anyone would read. */
export function limited(entries: Entry[]): Entry[] {
  const all = distinct(entries, ({ title, note, code }) => JSON.stringify([title, note, code]));
  const rest = all.length - MAX_ENTRIES;
  return rest > 1 ? [...all.slice(0, MAX_ENTRIES), { title: `and ${rest} more` }] : all;
}
