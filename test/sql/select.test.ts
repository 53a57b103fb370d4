import { test } from 'vitest';
import { check } from './check';

test('keeps a renamed or bracketed column an identity', () => {
  check(
    'postgres',
    'select (a) as x, ((o.b)) y from orders o',
    `reads orders
     x <- orders.a
     y <- orders.b`,
  );
});

test('resolves a column qualified by schema and table', () => {
  check(
    'mssql',
    'select dbo.t.a, shop.dbo.t.b from shop.dbo.t',
    `reads shop.dbo.t
     a <- shop.dbo.t.a
     b <- shop.dbo.t.b`,
  );
});

test('tells two tables of one name apart by their schemas', () => {
  check(
    'postgres',
    'select s1.t.a, s2.t.a from s1.t, s2.t',
    `reads s1.t, s2.t
     a <- s1.t.a
     a <- s2.t.a`,
  );
});

test('keeps an omitted schema', () => {
  check(
    'mssql',
    'select a from shop..t',
    `reads shop..t
     a <- shop..t.a`,
  );
});

test('matches an alias whatever its case', () => {
  check(
    'oracle',
    'select X.a from t x',
    `reads t
     a <- t.a`,
  );
});

test('takes a quoted string for an alias', () => {
  check(
    'mysql',
    'select a \'Net total\', date "Day" from t',
    `reads t
     Net total <- t.a
     Day <- t.date`,
  );
});

test('reads an alias before an equals sign', () => {
  check(
    'mssql',
    "select total = a + 1, 'n' = b from t",
    `reads t
     total <- t.a (changed)
     n <- t.b`,
  );
});

test('lets keywords be columns', () => {
  check(
    'mysql',
    'select operator, end, value, year, offset from t',
    `reads t
     operator <- t.operator
     end <- t.end
     value <- t.value
     year <- t.year
     offset <- t.offset`,
  );
});

test('prefers the select list in ORDER BY', () => {
  check(
    'postgres',
    'select a as b, b as c from t order by b, 2 desc',
    `reads t
     b <- t.a
     c <- t.b
     sort: t.a, t.b`,
  );
});

test('groups by an alias and filters by one', () => {
  check(
    'mysql',
    'select year(d) y, sum(v) total from t group by y having total > 1',
    `reads t
     y <- t.d (changed)
     total <- t.v (aggregated)
     filter: t.v
     group: t.d`,
  );
});

test('does not group by an alias where the database cannot', () => {
  check(
    'mssql',
    'select max(a) b from t group by b',
    `reads t
     b <- t.a (aggregated)
     group: t.b`,
  );
});

test('follows a lateral alias', () => {
  check(
    'redshift',
    'select a + 1 as b, b * 2 as c from t',
    `reads t
     b <- t.a (changed)
     c <- t.a (changed)`,
    { t: 'a' },
  );
});

test('says so when a lateral alias could be a column', () => {
  check(
    'redshift',
    'select a as b, b as c from t',
    `reads t
     b <- t.a
     c <- t.a
     c <- assumed ambiguous-column`,
  );
});

test('groups by what DISTINCT covers', () => {
  check(
    'postgres',
    'select distinct a, b from t',
    `reads t
     a <- t.a
     b <- t.b
     group: t.a, t.b`,
  );
});

test('groups by the keys of DISTINCT ON', () => {
  check(
    'postgres',
    'select distinct on (k) a from t',
    `reads t
     a <- t.a
     group: t.k`,
  );
});

test('marks DISTINCT over a star', () => {
  check(
    'postgres',
    'select distinct * from t',
    `reads t
     * <- t.x
     group: *`,
  );
});

test('groups by all that is no aggregate', () => {
  check(
    'snowflake',
    'select a, sum(b) s from t group by all',
    `reads t
     a <- t.a
     s <- t.b (aggregated)
     group: t.a`,
  );
});

test('does not read dual', () => {
  check('oracle', 'select 1 n from dual', 'n <- constant');
});

test('ignores comments', () => {
  check(
    'mysql',
    'select a /* , b */ -- , c\n # , d\n from t',
    `reads t
     a <- t.a`,
  );
});
