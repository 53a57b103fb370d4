import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toBytes, fromBytes } from '../../server/src/workspace/cache/bytes';

test('any plain data comes back as it was', () => {
  const key = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'constructor', '0'));
  const values = [fc.string({ unit: 'binary' }), fc.maxSafeInteger(), fc.nat(), fc.double(), fc.boolean()];
  const data = fc.anything({
    key,
    values: [...values, fc.constantFrom(null, undefined)],
    withMap: true,
    withSet: true,
  });
  // The sign of a zero is lost.
  const asJson = (value: unknown) =>
    JSON.stringify(value, (_, part) => (part instanceof Map || part instanceof Set ? { of: [...part] } : part));
  const property = fc.property(data, (value) => void expect(asJson(fromBytes(toBytes(value)))).toBe(asJson(value)));
  fc.assert(property, { seed: 2027, numRuns: 500 });
});

test('what was shared stays shared, also in long lists', () => {
  const step = { label: 'id', uses: [], members: new Map(), expression: undefined };
  const many = Array.from({ length: 20_000 }, (_, at) => ({ step, start: at * 20_000, label: `c${at}` }));
  const back = fromBytes(toBytes({ many, last: many.at(-1), bytes: Uint8Array.of(1, 2) }));
  expect(back).toStrictEqual({ many, last: many.at(-1), bytes: Uint8Array.of(1, 2) });
  expect(back.many[0].step).toBe(back.last.step);
  expect(back.many.at(-1)).toBe(back.last);
});
