import { distinct, groupBy } from '../../model/collections';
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

/** The joins and filters of a job or a component, in one line. */
export function clausesRow(owner: string, all: { kind: string; entry: Entry }[]): Row[] {
  const clauses = distinct(all, ({ entry }) => JSON.stringify([entry.title, entry.code]));
  if (clauses.length === 0) return [];
  const kinds = [...groupBy(clauses, ({ kind }) => kind)];
  const label = kinds.map(([kind, { length }]) => (length > 1 ? `${kind} ×${length}` : kind)).join(', ');
  const entries = limited(clauses.map(({ entry }) => entry));
  const details = { title: 'What decides the rows', subtitle: `in ${owner}`, entries };
  return [{ id: 'clauses', label, onlyDecides: true, details }];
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
