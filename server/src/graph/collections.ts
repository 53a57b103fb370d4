export function append<T>(lists: Map<string, T[]>, key: string, value: T): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export function grouped<T>(values: Iterable<T>, keyOf: (value: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** The first value with each key. */
export function distinct<T>(values: Iterable<T>, keyOf: (value: T) => string): T[] {
  return [...grouped(values, keyOf).values()].map(([first]) => first as T);
}
