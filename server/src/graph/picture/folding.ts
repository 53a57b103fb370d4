import type { Row } from '../../model/picture';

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
