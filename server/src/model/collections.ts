export type Filled<T> = [T, ...T[]];

export function append<Key, T>(lists: Map<Key, T[]>, key: Key, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Groups come in the order of their first values. */
export function groupBy<T, Key>(values: Iterable<T>, keyOf: (value: T) => Key): Map<Key, Filled<T>> {
  const groups = new Map<Key, Filled<T>>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

export function groupsOf<T>(values: Iterable<T>, keyOf: (value: T) => string): Filled<T>[] {
  return [...groupBy(values, keyOf).values()];
}

/** The first value with each key. */
export function distinct<T>(values: Iterable<T>, keyOf: (value: T) => string): T[] {
  return groupsOf(values, keyOf).map(([first]) => first);
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** Computes its result once for each object, and lets go of it with the object. */
export function oncePerObject<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
