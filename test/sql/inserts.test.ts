import { test } from 'vitest';
import { check } from './check';

test('binds the column list by position', () => {
  check(
    'postgres',
    'insert into o (x, y) select b, a from t where c',
    `reads t
     insert o
     x <- t.b
     y <- t.a
     filter: t.c`,
  );
});

test('sees through a CTE before it', () => {
  check(
    'mssql',
    'with c as (select a from t) insert into o (x) select a from c',
    `reads t
     insert o
     x <- t.a`,
  );
});

test('assumes the names of the select items', () => {
  check(
    'postgres',
    'insert into o (select a as x from t)',
    `reads t
     insert o
     x <- t.a
     x <- assumed insert-without-columns`,
  );
});

test('takes the known order of the target', () => {
  check(
    'postgres',
    'insert into o select a, b from t',
    `reads t
     insert o
     x <- t.a
     y <- t.b`,
    { o: 'x y' },
  );
});

test('takes the order from an earlier CREATE', () => {
  check(
    'postgres',
    'create table o (x numeric(5, 2) not null, primary key (x)); insert into o values (?)',
    `create o
     x: numeric(5,2)
     insert o
     x <- parameter 1`,
  );
});

test('says when values have no names', () => {
  check(
    'postgres',
    'insert into o values (1)',
    `insert o
     _ <- unknown insert-without-columns
     gap: insert-without-columns`,
  );
});

test('binds a star by its known order', () => {
  check(
    'postgres',
    'insert into o (x, y) select * from t',
    `reads t
     insert o
     x <- t.a
     y <- t.b`,
    { t: 'a b' },
  );
});

test('says when it binds a star by name', () => {
  check(
    'postgres',
    'insert into o (x) select * from t',
    `reads t
     insert o
     x <- t.x
     x <- assumed ambiguous-column`,
  );
});

test('binds nothing when the counts differ', () => {
  check(
    'postgres',
    'insert into o (x) select a, b from t',
    `reads t
     insert o
     x <- unknown unsupported-sql`,
  );
});

test('takes no influence from the keys of an upsert', () => {
  check(
    'postgres',
    'insert into o (k, x) select a, b from t on conflict (k) do update set x = excluded.x + o.x',
    `reads t, o
     insert o
     k <- t.a
     x <- t.b (changed)
     x <- o.x (changed)`,
  );
});

test('reads ON DUPLICATE KEY', () => {
  check(
    'mysql',
    'insert into o (x) select a from t on duplicate key update y = values(x), z = t.b',
    `reads t
     insert o
     x <- t.a
     y <- t.a
     z <- t.b`,
  );
});

test('reads INSERT SET', () => {
  check(
    'mysql',
    'replace into o set x = ?',
    `insert o
     x <- parameter 1`,
  );
});

test('reads INSERT ALL', () => {
  check(
    'oracle',
    'insert all when c = 1 then into o (x) values (a) into p (y) values (b) select a, b, c from t',
    `reads t
     insert o
     x <- t.a
     filter: t.c
     insert p
     y <- t.b
     filter: t.c`,
  );
});

test('fills partition columns', () => {
  check(
    'hive',
    "insert overwrite table o partition (src = 'web', day) select a, d from t",
    `reads t
     overwrite o
     x <- t.a
     day <- t.d
     src <- constant`,
    { o: 'x src day' },
  );
});

test('creates a table from a query', () => {
  check(
    'postgres',
    'create table o (x) as select a from t',
    `reads t
     create o
     x <- t.a`,
  );
});

test('selects into a table', () => {
  check(
    'mssql',
    'select a into dbo.o from t union all select b from u',
    `reads t, u
     create dbo.o
     a <- t.a
     a <- u.b`,
  );
});

test('creates a view', () => {
  check(
    'postgres',
    'create or replace view v as select a from t',
    `reads t
     create-view v
     a <- t.a`,
  );
});

test('does not match a star by name once the table is known to be named otherwise', () => {
  check(
    'postgres',
    'insert into c (x, y) select * from t',
    `reads t
     insert c
     x <- t.x
     x <- assumed ambiguous-column
     y <- unknown ambiguous-column`,
    { t: 'x b …' },
  );
});
