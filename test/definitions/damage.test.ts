import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Generator } from '../databases/generate';
import { analyse } from '../support/lineage';
import { running } from './support';

const SLIPS = [' GROUP GROUP ', ' § § ', ' ) ', ' , , '];
/** A slip in a verb may hide a call or a prepared statement, and then nothing tells which tables it would have written. */
const BEFORE_VALUES = / (?=(t_\d+\.)?[abcv]\d\b)/g;

test.each([
  ['postgres', 'column', 'Postgresql', BEFORE_VALUES],
  ['mysql', 'column', 'Mysql', BEFORE_VALUES],
  ['postgres', 'job', 'Postgresql', / /g],
  ['mysql', 'job', 'Mysql', / /g],
] as const)(
  'in %s, a slip in a procedure takes no source from a column without a gap in the %s',
  (database, level, family, where) =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 2 ** 30 }),
        fc.nat(),
        fc.constantFrom(...SLIPS),
        async (seed, at, slip) => {
          const generator = new Generator(database, seed);
          const sample = generator.procedure();
          const script = generator.script();
          const spaces = [...script.matchAll(where)].filter(
            ({ index }) => index > script.lastIndexOf('CREATE PROCEDURE') + 17,
          );
          const { index } = spaces[at % spaces.length]!;
          const damaged = script.slice(0, index) + slip + script.slice(index);
          const lineageOf = (text: string) => analyse(running(family, `CALL ${sample.name}()`), { 'shop.sql': text });
          const [before, after] = [await lineageOf(script), await lineageOf(damaged)];
          for (const { dataset, columns } of before.outputs) {
            const output = after.outputs.find((each) => each.dataset.key === dataset.key);
            for (const { name, origins } of columns) {
              const column = output?.columns.find((each) => each.name === name);
              const kept = new Set(column?.origins.map((origin) => origin.column));
              const lost =
                ((level === 'column' && column) || after).gaps.length > 0
                  ? []
                  : origins.filter((origin) => !kept.has(origin.column));
              expect(
                lost.map((origin) => origin.column),
                damaged.slice(index - 150, index + 100),
              ).toEqual([]);
            }
          }
        },
      ),
      { seed: 12, numRuns: 15, endOnFailure: true },
    ),
);
