import { test } from 'vitest';
import { check } from './check';

test('reads the target of an UPDATE with a WHERE', () => {
  check(
    'postgres',
    'update t set a = 1 where k = ?',
    `reads t
     update t
     a <- constant
     filter: parameter 1, t.k`,
  );
});

test('does not read it without one', () => {
  check(
    'postgres',
    'update t set a = 1',
    `update t
     a <- constant`,
  );
});

test('reads it for its own values', () => {
  check(
    'mssql',
    'update t set a += 1',
    `reads t
     update t
     a <- t.a (changed)`,
  );
});

test('updates from another table', () => {
  check(
    'postgres',
    'update t x set a = u.b from u where u.k = x.k',
    `reads u, t
     update t
     a <- u.b
     join: t.k, u.k`,
  );
});

test('updates an alias', () => {
  check(
    'mssql',
    'update x set x.a = u.b from t x join u on u.k = x.k',
    `reads t, u
     update t
     a <- u.b
     join: t.k, u.k`,
  );
});

test('updates the joined table that is named', () => {
  check(
    'mysql',
    'update t join u on u.k = t.k set u.b = t.a',
    `reads t, u
     update u
     b <- t.a
     join: t.k, u.k`,
  );
});

test('sets a tuple', () => {
  check(
    'postgres',
    'update t set (a, b) = (select c, d from u), (e, f) = (1, g)',
    `reads u, t
     update t
     a <- u.c
     b <- u.d
     e <- constant
     f <- t.g`,
  );
});

test('updates through a subquery', () => {
  check(
    'oracle',
    'update (select t.a x, u.b y from t join u on u.k = t.k) set x = y',
    `reads t, u
     update t
     a <- u.b
     join: t.k, u.k`,
  );
});

test('deletes with USING', () => {
  check(
    'postgres',
    'delete from t using u where u.k = t.k',
    `reads u, t
     delete t
     join: t.k, u.k`,
  );
});

test('deletes from an alias', () => {
  check(
    'mysql',
    'delete x from t x left join u on u.k = x.k where u.k is null',
    `reads t, u
     delete t
     join: t.k, u.k
     filter: u.k`,
  );
});

test('deletes through a CTE', () => {
  check(
    'mssql',
    'with c as (select row_number() over (order by a) n from t) delete from c where n > 1',
    `reads t
     delete t
     filter: t.a
     window: t.a`,
  );
});

test('moves deleted rows', () => {
  check(
    'postgres',
    'with d as (delete from t where c returning a) insert into o (x) select a from d',
    `reads t
     delete t
     filter: t.c
     insert o
     x <- t.a
     filter: t.c`,
  );
});

test('merges', () => {
  check(
    'mssql',
    'merge t using u on u.k = t.k when matched and u.c = 1 then update set a = u.a when not matched then insert (a, k) values (b, k);',
    `reads u, t
     merge t
     a <- u.a
     a <- u.b
     k <- u.k
     join: t.k, u.k
     filter: u.c`,
  );
});

test('writes the table of an OUTPUT INTO', () => {
  check(
    'mssql',
    'delete t output deleted.a into audit (a)',
    `reads t
     insert audit
     a <- t.a
     delete t`,
  );
});

test('truncates, alters and drops', () => {
  check(
    'postgres',
    'truncate a, b; alter table c add x int; drop view if exists d cascade',
    `truncate a
     truncate b
     alter c
     drop d`,
  );
});

test('renames', () => {
  check(
    'postgres',
    'alter table s.t rename to u',
    `reads s.t
     create s.u
     * <- s.t.x
     drop s.t`,
  );
});

test('loads with COPY', () => {
  check('redshift', "copy t from 's3://in/t' credentials 'key'", 'insert t from s3://in/t');
});

test('loads with LOAD DATA', () => {
  check('mysql', "load data local infile '/in/t.csv' into table t fields terminated by ','", 'insert t from /in/t.csv');
});

test('loads with BULK INSERT', () => {
  check('mssql', "bulk insert t from 'C:/in/t.csv' with (firstrow = 2)", 'insert t from C:/in/t.csv');
});

test('loads from a stage', () => {
  check('snowflake', 'copy into t from @landing/t/ file_format = (type = csv)', 'insert t from @landing/t/');
});

test('unloads', () => {
  check(
    'redshift',
    "unload ('select a from t where b = ''x'' ') to 's3://out/t'",
    `reads t
     unload to s3://out/t
     a <- t.a
     filter: t.b`,
  );
});
