import { test } from 'vitest';
import { check } from './check';

test('takes the keys of both sides', () => {
  check(
    'postgres',
    'select o.a from o left join c on c.id = o.c_id where c.on_hold',
    `reads o, c
     a <- o.a
     join: c.id, o.c_id
     filter: c.on_hold`,
  );
});

test('finds a join in WHERE', () => {
  check(
    'oracle',
    'select o.a from o, c where o.c_id = c.id(+) and c.n > 1',
    `reads o, c
     a <- o.a
     join: c.id, o.c_id
     filter: c.n`,
  );
});

test('takes a USING column from the side that is kept', () => {
  check(
    'postgres',
    'select id from a right join b using (id)',
    `reads a, b
     id <- b.id
     join: a.id, b.id`,
  );
});

test('takes it from both sides of a full join', () => {
  check(
    'postgres',
    'select id from a full join b using (id)',
    `reads a, b
     id <- a.id
     id <- b.id
     join: a.id, b.id`,
  );
});

test('joins naturally on the known columns', () => {
  check(
    'postgres',
    'select * from a natural join b',
    `reads a, b
     k <- a.k
     * <- b.x
     join: a.k, b.k`,
    { a: 'k v', b: 'k x' },
  );
});

test('says when the keys of a natural join are not known', () => {
  check(
    'postgres',
    'select a.v from a natural join b',
    `reads a, b
     v <- a.v
     join: unknown ambiguous-column`,
  );
});

test('reads joins in brackets', () => {
  check(
    'access',
    'select a!v from (a inner join b on a.k = b.k) left join c on c.k = a.k where a.n like "x*"',
    `reads a, b, c
     v <- a.v
     join: a.k, b.k, c.k
     filter: a.n`,
  );
});

test('guesses no table for a bare column', () => {
  check(
    'postgres',
    'select v from a, b',
    `reads a, b
     v <- unknown ambiguous-column`,
  );
});

test('settles it by a derived table', () => {
  check(
    'postgres',
    'select v from a, (select w as v from b) d',
    `reads a, b
     v <- b.w`,
  );
});

test('settles it by a derived table that lacks it', () => {
  check(
    'postgres',
    'select v from a, (select w from b) d',
    `reads a, b
     v <- a.v`,
  );
});

test('settles it by a qualified use elsewhere', () => {
  check(
    'postgres',
    'select v from a, b order by b.v',
    `reads a, b
     v <- b.v
     sort: b.v`,
  );
});

test('does not carry that over to another table of the same alias', () => {
  check(
    'postgres',
    'select v from a x, b where exists (select 1 from c x where x.v = 1)',
    `reads a, b, c
     v <- unknown ambiguous-column
     filter: c.v`,
  );
});

test('settles it by the one table known to have it', () => {
  check(
    'postgres',
    'select v from a, b',
    `reads a, b
     v <- b.v`,
    { b: 'v …' },
  );
});

test('settles it when all other tables are known to lack it', () => {
  check(
    'postgres',
    'select v from a, b',
    `reads a, b
     v <- b.v`,
    { a: 'k' },
  );
});

test('leaves it open when a table is only known in part', () => {
  check(
    'postgres',
    'select v from a, b',
    `reads a, b
     v <- unknown ambiguous-column`,
    { a: 'k …' },
  );
});

test('has one answer for a table joined to itself', () => {
  check(
    'postgres',
    'select v from t a join t b on a.k = b.up',
    `reads t
     v <- t.v
     join: t.k, t.up`,
  );
});

test('invents no table for a wrong qualifier', () => {
  check(
    'postgres',
    'select z.v from a',
    `reads a
     v <- unknown ambiguous-column`,
  );
});
