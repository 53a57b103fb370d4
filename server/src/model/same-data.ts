/**
 * Deep equality, with the entries of maps and sets in order. Node's own walks a shared object once for each path to it
 * and recurses, which graphs of steps do not allow.
 */
export function sameData(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  const pending = [first, second];
  const compared = new Map<object, object>();
  while (pending.length > 0) {
    const [a, b] = [pending.pop(), pending.pop()];
    if (Object.is(a, b)) continue;
    if (!isObject(a) || !isObject(b) || Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (compared.get(a) === b) continue;
    compared.set(a, b);
    const [partsOfA, partsOfB] = [partsOf(a), partsOf(b)];
    if (partsOfA.length !== partsOfB.length) return false;
    partsOfA.forEach((part, at) => part === partsOfB[at] || pending.push(partsOfB[at], part));
  }
  return true;
}

function partsOf(value: object): unknown[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map || value instanceof Set) return [...value.keys(), ...value.values()];
  return value instanceof RegExp ? [String(value)] : [...Object.keys(value), ...Object.values(value)];
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
