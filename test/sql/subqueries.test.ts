import { test } from 'vitest';
import { check } from './check';

test('brings inner influences out', () => {
  check(
    'postgres',
    'select s from (select sum(a) s from t where c group by k) d',
    `reads t
     s <- t.a (aggregated)
     filter: t.c
     group: t.k`,
  );
});

test('expands a star over a derived table', () => {
  check(
    'postgres',
    'select d.* from (select a, b + 1 c from t) d',
    `reads t
     a <- t.a
     c <- t.b (changed)`,
  );
});

test('keeps a star over a physical table', () => {
  check(
    'postgres',
    'select *, 1 n from (select * from t) d',
    `reads t
     * <- t.x
     n <- constant`,
  );
});

test('settles a column of a star over two tables', () => {
  check(
    'postgres',
    'select a.*, b.* from a join b on b.x = a.k',
    `reads a, b
     * <- b.x
     join: a.k, b.x`,
  );
});

test('follows a correlated scalar subquery', () => {
  check(
    'postgres',
    'select (select v from u where u.k = t.k) v from t',
    `reads t, u
     v <- u.v
     join: t.k, u.k`,
  );
});

test('goes outward for a column that the inner table lacks', () => {
  check(
    'postgres',
    'select a from t where a in (select v from u where w = 1)',
    `reads t, u
     a <- t.a
     filter: t.a, t.w, u.v`,
    { u: 'v' },
  );
});

test('takes nothing from the select list of EXISTS', () => {
  check(
    'postgres',
    'select exists (select z from u where u.c) e from t',
    `reads t, u
     e <- u.c (condition)
     filter: u.c`,
  );
});

test('follows APPLY', () => {
  check(
    'mssql',
    'select l.v from t outer apply (select top 1 t.a + u.b v from u order by u.d) l',
    `reads t, u
     v <- t.a (changed)
     v <- u.b (changed)
     sort: u.d`,
  );
});

test('applies the column list of a CTE', () => {
  check(
    'postgres',
    'with c (x, y) as (select a, b from t) select y from c',
    `reads t
     y <- t.b`,
  );
});

test('lets a CTE shadow the table that it reads', () => {
  check(
    'postgres',
    'with t as (select b as a from t) select a from t',
    `reads t
     a <- t.b`,
  );
});

test('follows a recursive CTE until nothing changes', () => {
  check(
    'postgres',
    'with recursive c (a, b) as (select x, y from t union all select b, u.z from c, u) select a from c',
    `reads t, u
     a <- t.x
     a <- t.y
     a <- u.z`,
  );
});

test('keeps identity through a UNION', () => {
  check(
    'postgres',
    'select a from t union select b from u order by a',
    `reads t, u
     a <- t.a
     a <- u.b
     group: t.a, u.b
     sort: t.a, u.b`,
  );
});

test('only filters by the second branch of EXCEPT', () => {
  check(
    'oracle',
    'select a from t minus select b from u',
    `reads t, u
     a <- t.a
     filter: t.a, u.b`,
  );
});

test('unites stars by position when it is known', () => {
  check(
    'postgres',
    'select * from t union all select * from u',
    `reads t, u
     * <- t.x
     * <- u.q`,
    { t: 'w x', u: 'p q' },
  );
});

test('says when it unites stars by name', () => {
  check(
    'postgres',
    'select * from t union all select * from u',
    `reads t, u
     * <- t.x
     * <- u.x
     * <- assumed ambiguous-column`,
  );
});

test('reads VALUES', () => {
  check('postgres', "select b from (values (1, ?), (2, 'x')) v (a, b)", 'b <- parameter 1');
});

test('follows a function that makes rows of its arguments', () => {
  check(
    'postgres',
    'select tag, a from t, unnest(t.tags) tag',
    `reads t
     tag <- t.tags (changed)
     a <- t.a`,
  );
});

test('does not see into another table function', () => {
  check(
    'mssql',
    'select f.a from dbo.sales_of(1) f',
    `a <- unknown procedure
     gap: procedure`,
  );
});

test('follows PIVOT', () => {
  check(
    'mssql',
    'select k, [x] from (select k, a, b from t) s pivot (sum(a) for b in ([x], [y])) p',
    `reads t
     k <- t.k
     x <- t.a (aggregated)
     x <- t.b (condition)
     group: t.k`,
  );
});

test('follows UNPIVOT', () => {
  check(
    'mssql',
    'select v, n from t unpivot (v for n in (a, b)) u',
    `reads t
     v <- t.a
     v <- t.b
     n <- constant`,
  );
});

test('aggregates in FOR XML', () => {
  check(
    'mssql',
    "select (select ',' + n from u for xml path('')) l",
    `reads u
     l <- u.n (aggregated)`,
  );
});
