import { distinct } from '../../model/collections';
import { statusOf, type Gap } from '../../model/gap';
import type { Doubt, Entry, Row } from '../../model/picture';

const MAX_ENTRIES = 40;

export function doubtOf(gaps: Gap[]): Doubt | undefined {
  const status = statusOf(gaps);
  return status === 'traced' ? undefined : status;
}

export function gapEntries(gaps: Gap[]): Entry[] {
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

/** How many columns a folded dataset shows. */
export const DATASET_ROWS = 8;

/** Keeps every lit row, and fills the room that is left with the first of the others. */
export function foldRows(rows: Row[], room: number, isUnfolded: boolean): { rows: Row[]; folded: number } {
  // The line that unfolds would take the place of a single hidden row.
  if (isUnfolded || (room > 0 && rows.length <= room + 1)) return { rows, folded: 0 };
  let spare = room - rows.filter((row) => row.isLit).length;
  const shown = rows.filter((row) => row.isLit || spare-- > 0);
  return { rows: shown, folded: rows.length - shown.length };
}
