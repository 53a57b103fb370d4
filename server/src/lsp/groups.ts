import { groupBy } from '../workspace/group-by';

/** Groups come in the order of their first items, and none is empty. */
export function groupsOf<T>(items: Iterable<T>, keyOf: (item: T) => string): [T, ...T[]][] {
  return [...groupBy(items, keyOf).values()] as [T, ...T[]][];
}

/** The first item for each key. */
export function distinct<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  return groupsOf(items, keyOf).map(([first]) => first);
}
