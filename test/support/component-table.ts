import { readFileSync } from 'node:fs';

export const componentsPage = readFileSync(new URL('../../docs/components.md', import.meta.url), 'utf8');

/** The names in one column of the manual's table of components. */
export function documented(column: 'seen' | 'never seen'): string[] {
  const rows = componentsPage.split('\n\n')[2]!.split('\n').slice(2);
  return rows.flatMap((row) => row.split('|')[column === 'seen' ? 2 : 3]!.match(/\w+/g) ?? []);
}
