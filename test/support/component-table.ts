import { readFileSync } from 'node:fs';

const page = readFileSync(new URL('../../docs/components.md', import.meta.url), 'utf8');
const [components = [], databases = []] = page
  .split('\n\n')
  .filter((block) => block.startsWith('|'))
  .map((table) => table.split('\n').slice(2));

function namesIn(rows: string[], columns: number[]): string[] {
  return rows.flatMap((row) => columns.flatMap((column) => row.split('|')[column]!.match(/\w+/g) ?? []));
}

/** The components that the manual says were, or were not, checked against real jobs. */
export function documented(which: 'seen' | 'never seen'): string[] {
  return namesIn(components, which === 'seen' ? [2, 4] : [3, 5]);
}

export const documentedFamilies = namesIn(databases, [2]);
export const documentedEndings = namesIn(databases, [3]);
