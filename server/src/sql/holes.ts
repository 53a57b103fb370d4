/** A part of a query that is not known is passed in as a marker, and comes back as one inside names. */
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
