import { test } from 'vitest';
import { check } from './check';

test('reads table hints (mssql)', () => {
  check(
    'mssql',
    'insert into o with (tablock) (x) select a from t (nolock) option (maxdop 1)',
    `reads t
     insert o
     x <- t.a`,
  );
});

test('reads DELETE … CASCADE (postgres)', () => {
  check('postgres', 'delete from t cascade', 'delete t');
});

test('reads isolation and read-only clauses (db2)', () => {
  check(
    'db2',
    'select a from t fetch first 1 rows only for read only with ur',
    `reads t
     a <- t.a`,
  );
});

test('reads registers, durations and infix CONCAT (db2)', () => {
  check(
    'db2',
    'select current date - 1 day, a concat b v from lib/t',
    `reads lib.t
     _ <- constant
     v <- lib.t.a (changed)
     v <- lib.t.b (changed)`,
  );
});

test('reads the old outer join (sybase)', () => {
  check(
    'sybase',
    'select t.a from t, u where t.k *= u.k at isolation 0',
    `reads t, u
     a <- t.a
     join: t.k, u.k`,
  );
});

test('reads DISTRIBUTED BY (greenplum)', () => {
  check(
    'greenplum',
    'create table o as select a from t distributed by (a)',
    `reads t
     create o
     a <- t.a`,
  );
});

test('reads DISTRIBUTE ON (netezza)', () => {
  check(
    'netezza',
    'create table o as select a from t distribute on random',
    `reads t
     create o
     a <- t.a`,
  );
});

test('reads q strings and hierarchies (oracle)', () => {
  check(
    'oracle',
    "select q'[it's]' s, level n from t connect by prior id = up",
    `reads t
     s <- constant
     n <- constant
     join: t.id, t.up`,
  );
});

test('reads formats and short verbs (teradata)', () => {
  check(
    'teradata',
    "locking row for access sel a (format 'yy') (char(2)) v, b (title 'B') from t sample 10",
    `reads t
     v <- t.a (changed)
     b <- t.b`,
  );
});

test('reads several inserts from one source (hive)', () => {
  check(
    'hive',
    'from t insert into o (x) select a where c insert into p (y) select b',
    `reads t
     insert o
     x <- t.a
     filter: t.c
     insert p
     y <- t.b`,
  );
});

test('reads lateral views (hive)', () => {
  check(
    'hive',
    'select tag from t lateral view explode(tags) e as tag',
    `reads t
     tag <- t.tags (changed)`,
  );
});

test('reads nested types (hive)', () => {
  check(
    'hive',
    'create table t (m map<string, int>, a int)',
    `create t
     m: map
     a: int`,
  );
});

test('reads paths into documents (snowflake)', () => {
  check(
    'snowflake',
    'select doc:a.b::string v, f.value:c w from t, lateral flatten(input => t.list) f',
    `reads t
     v <- t.doc (changed)
     w <- t.list (changed)`,
  );
});

test('reads projects with hyphens (bigquery)', () => {
  check(
    'bigquery',
    'select * replace (b as x) from my-shop-12.sales.t',
    `reads my-shop-12.sales.t
     * <- my-shop-12.sales.t.b`,
  );
});

test('reads JDBC escapes (generic)', () => {
  check(
    'generic',
    "select {fn ucase(a)} v from t where d > {d '2024-01-01'}",
    `reads t
     v <- t.a (changed)
     filter: t.d`,
  );
});

test('takes TABLE(column) for rows of that column, not for a table (oracle)', () => {
  check('oracle', 'select c.column_value v from t, table(t.items) c', 'reads t \n v <- t.items (changed)');
});

test("follows a variable that holds the previous row's value (mysql)", () => {
  check('mysql', 'select @p prev, @p := a cur from t', 'reads t \n prev <- t.a \n cur <- t.a');
});

test.each([
  ['postgres', 'minus qualify high_priority straight_join output apply holdlock pivot spatial separator'],
  ['mysql', 'minus qualify output apply pivot notnull placing current_schema'],
  ['mssql', 'minus qualify throw returning fulltext sql_cache notnull current_role'],
  ['oracle', 'qualify output holdlock distinctrow isnull current_catalog'],
  ['snowflake', 'output returning apply separator'],
] as const)('in %s, words that other databases reserve are names', (dialect, names) => {
  for (const name of names.split(' ')) {
    check(
      dialect,
      `select ${name}, max(${name}.${name}) m from t ${name} where ${name} > 0`,
      `reads t \n ${name} <- t.${name} \n m <- t.${name} (aggregated) \n filter: t.${name}`,
    );
    check(dialect, `create table t (${name} int)`, `create t \n ${name}: int`);
  }
});
