/**
 * A hole is a part of the SQL that is known only at run time, such as `table` in the Java `"SELECT a FROM " + table`.
 * It is passed in as a numbered marker, and may come back inside a name or a message. Comments write it as ⟨hole⟩.
 */

/** Holes from this number on are made by the analysis itself, for the unknown parts of dynamic SQL. */
export const FIRST_OWN_HOLE = 1_000_000;

export function holeMarker(index: number): string {
  return `\uE000${index}\uE001`;
}

/** The text's literal runs and hole indexes, in order. */
export function splitAtHoles(text: string): (string | number)[] {
  return text
    .split(/\uE000(\d+)\uE001/)
    .map((part, position) => (position % 2 === 1 ? Number(part) : part))
    .filter((part) => part !== '');
}

export function holesIn(text: string): number[] {
  return text.includes('\uE000') ? splitAtHoles(text).filter((part) => typeof part === 'number') : [];
}

export function isOnlyHoles(text: string): boolean {
  return /^(\uE000\d+\uE001)+$/.test(text);
}
