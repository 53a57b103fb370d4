import { test } from 'vitest';
import { check } from './check';

test('tells the conditions of a CASE from its values', () => {
  check(
    'postgres',
    'select case when a > 0 then a else b end v from t',
    `reads t
     v <- t.a (changed)
     v <- t.b (changed)
     v <- t.a (condition)`,
  );
});

test('takes the operand of a CASE for a condition', () => {
  check(
    'postgres',
    "select case a when 1 then 'x' end v from t",
    `reads t
     v <- t.a (condition)`,
  );
});

test('branches in IIF', () => {
  check(
    'mssql',
    'select iif(a = 1, b, 0) v from t',
    `reads t
     v <- t.b (changed)
     v <- t.a (condition)`,
  );
});

test('branches in DECODE', () => {
  check(
    'oracle',
    'select decode(a, k, b, c) v from t',
    `reads t
     v <- t.b (changed)
     v <- t.c (changed)
     v <- t.a (condition)
     v <- t.k (condition)`,
  );
});

test('does not branch in a decode of two arguments', () => {
  check(
    'postgres',
    "select decode(a, 'hex') v from t",
    `reads t
     v <- t.a (changed)`,
  );
});

test('does not branch in COALESCE', () => {
  check(
    'postgres',
    'select coalesce(a, b) v from t',
    `reads t
     v <- t.a (changed)
     v <- t.b (changed)`,
  );
});

test('masks counts and hashes', () => {
  check(
    'postgres',
    'select count(*) n, count(distinct a) m, upper(md5(b)) h from t',
    `reads t
     n <- constant
     m <- t.a (aggregated) masked
     h <- t.b (changed) masked`,
  );
});

test('keeps a condition inside an aggregate', () => {
  check(
    'postgres',
    'select sum(case when c then a end) filter (where d) v from t',
    `reads t
     v <- t.a (aggregated)
     v <- t.c (condition)
     v <- t.d (condition)`,
  );
});

test('takes a call with ORDER BY for an aggregate', () => {
  check(
    'postgres',
    'select make_path(a order by b desc) v from t',
    `reads t
     v <- t.a (aggregated)
     sort: t.b`,
  );
});

test('takes the value of a percentile from its order', () => {
  check(
    'postgres',
    'select percentile_cont(0.5) within group (order by a) v from t',
    `reads t
     v <- t.a (aggregated)`,
  );
});

test('makes conditions and influences of window keys', () => {
  check(
    'postgres',
    'select lag(a) over (partition by p order by q rows 1 preceding) v, rank() over w r from t window w as (order by z)',
    `reads t
     v <- t.a (changed)
     v <- t.p (condition)
     v <- t.q (condition)
     r <- t.z (condition)
     window: t.p, t.q, t.z`,
  );
});

test('takes no date part or type for a column', () => {
  check(
    'mssql',
    'select datediff(ss, a, getdate()) v, convert(date, b, 103) w from t',
    `reads t
     v <- t.a (changed)
     w <- t.b (changed)`,
  );
});

test('takes a column named like a date part', () => {
  check(
    'mysql',
    'select datediff(day, now()) v, a + interval n day w from t',
    `reads t
     v <- t.day (changed)
     w <- t.a (changed)
     w <- t.n (changed)`,
  );
});

test('takes no niladic function or sequence for a column', () => {
  check(
    'oracle',
    'select sysdate d, rownum n, ids.nextval i, current_date c from t',
    `reads t
     d <- constant
     n <- constant
     i <- constant
     c <- constant`,
  );
});

test('reads the functions that have a syntax of their own', () => {
  check(
    'postgres',
    "select extract(year from a) || trim(both 'x' from b) || position('x' in c) v from t",
    `reads t
     v <- t.a (changed)
     v <- t.b (changed)
     v <- t.c (changed)`,
  );
});

test('names a cast after its column', () => {
  check(
    'postgres',
    'select a::timestamp with time zone, cast(b as numeric(5, 2)) from t',
    `reads t
     a <- t.a (changed)
     b <- t.b (changed)`,
  );
});

test('counts parameters over the whole text', () => {
  check(
    'postgres',
    "select a from t where b = '?' and c = ? and d = ?",
    `reads t
     a <- t.a
     filter: parameter 1, parameter 2, t.b, t.c, t.d`,
  );
});

test('takes a whole row for all of its columns', () => {
  check(
    'postgres',
    'select row_to_json(t) j from t',
    `reads t
     j <- t.a (changed)
     j <- t.b (changed)`,
    { t: 'a b' },
  );
});

test("does not call a user's function a constant", () => {
  check(
    'mssql',
    'select dbo.next_batch(1) n',
    `n <- unknown procedure
     gap: procedure`,
  );
});

test('reads an alias after a list of values', () => {
  check('postgres', 'select a in (1, 2) as low from t', 'reads t\nlow <- t.a (changed)');
});

test('gives a column for each name of an alias list', () => {
  check('hive', 'select explode(m) as (k, v), a from t', 'reads t\nk <- t.m (changed)\nv <- t.m (changed)\na <- t.a');
});

test('keeps the AND of a BETWEEN apart from those between conditions', () => {
  check(
    'postgres',
    'select 1 n from t, u where t.a between u.low and u.high and t.k = u.k',
    'reads t, u\nn <- constant\njoin: t.k, u.k\nfilter: t.a, u.high, u.low',
  );
});

test.each(['interval a day * 2', 'interval a + 1 day', "a + interval '5' hours '30' minutes"])(
  'takes no unit of an interval for a column: %s',
  (value) => {
    check('mysql', `select ${value} as v from t`, 'reads t\nv <- t.a (changed)');
  },
);
