/** The same order on every machine, which `localeCompare` does not give. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Joins the parts of a title or a description. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
