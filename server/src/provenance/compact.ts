const EMPTY: never[] = [];

/**
 * A copy without spare room, for a list that the index keeps and nothing changes. V8 leaves room for 17 elements in
 * a list that was pushed to, and most of ours have one.
 */
export function compact<T>(list: T[]): T[] {
  return list.length === 0 ? EMPTY : list.slice();
}
