import { test } from 'vitest';
import { check } from './check';

test('loses only the item that it cannot read', () => {
  check(
    'postgres',
    'select a, b c d as e from t',
    `reads t
     a <- t.a
     e <- unknown unparsed-sql
     gap: unparsed-sql`,
  );
});

test.each(['a +', 'a between 1', 'a and or b', 'f(a b)', '(a) (b)', 'case when a 1 end', 'case when a then 1'])(
  'makes no guess at %s',
  (value) => {
    check('postgres', `select (${value}) as v from t`, 'reads t\nv <- unknown unparsed-sql\ngap: unparsed-sql');
  },
);

test('loses only the clause that it cannot read', () => {
  check(
    'postgres',
    'select a from t where (b = 1',
    `reads t
     a <- t.a
     filter: unknown unparsed-sql
     gap: unparsed-sql`,
  );
});

test('falls back to the tables of a query', () => {
  check(
    'oracle',
    'with c as (select 1 from u) select a from t, c model dimension by (a) measures (b)',
    `reads u, t
     * <- unknown unparsed-sql
     gap: unparsed-sql`,
  );
});

test('falls back to the tables of a write', () => {
  check(
    'postgres',
    'update o sett a = (select extract(day from d) from t)',
    `reads t
     update o
     * <- unknown unparsed-sql
     gap: unparsed-sql`,
  );
});

test('goes on after a statement that it cannot read', () => {
  check(
    'postgres',
    'hello world; select a from t',
    `reads t
     a <- t.a
     gap: unparsed-sql`,
  );
});

test('has nothing to say of an empty text', () => {
  check('postgres', '-- later', '');
});
