import { test } from 'vitest';
import { check } from './check';

test('reads a hole in a name', () => {
  check(
    'postgres',
    'select "«0»".t_«1».a_«2» from "«3»".t_«4»',
    `reads «3».t_«4»
     a_«2» <- «3».t_«4».a_«2»`,
  );
});

test('reads a hole as a value', () => {
  check(
    'postgres',
    "select «0» x, 'id-«1»' y from t where a = «2» and b in ('«3»')",
    `reads t
     x <- hole 0
     y <- hole 1 (changed)
     filter: hole 2, hole 3, t.a, t.b`,
  );
});

test('reads a hole as an inserted value', () => {
  check(
    'postgres',
    "insert into t (a, b) values («0», '«1»')",
    `insert t
     a <- hole 0
     b <- hole 1`,
  );
});

test('reads a hole as all the inserted values', () => {
  check(
    'postgres',
    'insert into t (a, b) values («0»)',
    `insert t
     a <- hole 0
     a <- unknown sql-hole
     b <- hole 0
     b <- unknown sql-hole`,
  );
});

test('reads a hole as a select list', () => {
  check(
    'postgres',
    'select «0» from t',
    `reads t
     «0» <- hole 0
     «0» <- unknown sql-hole`,
  );
});

test('reads a hole as the select list of a subquery', () => {
  check(
    'postgres',
    'select a from (select «0» from t) d',
    `reads t
     a <- hole 0
     a <- unknown sql-hole`,
  );
});

test('reads a hole as a condition', () => {
  check(
    'postgres',
    'select a from t where «0»',
    `reads t
     a <- t.a
     filter: hole 0, unknown sql-hole`,
  );
});

test('reads a hole as a clause, not an alias', () => {
  check(
    'postgres',
    'select t.a from t «0» order by 1',
    `reads t
     a <- t.a
     filter: hole 0, unknown sql-hole
     sort: t.a
     gap: sql-hole`,
  );
});

test('reads a hole after a condition', () => {
  check(
    'postgres',
    'select a from t where b = 1 «0»',
    `reads t
     a <- t.a
     filter: hole 0, t.b, unknown sql-hole
     gap: sql-hole`,
  );
});

test('reads a hole as a subquery', () => {
  check(
    'postgres',
    'select a from («0») d',
    `a <- unknown sql-hole
     gap: sql-hole`,
  );
});

test('reads a hole as the query of an insert', () => {
  check(
    'postgres',
    'insert into t (a) «0»',
    `insert t
     a <- unknown sql-hole
     gap: sql-hole`,
  );
});

test('reads a hole as the whole text', () => {
  check(
    'postgres',
    '«0»',
    `* <- unknown sql-hole
     gap: sql-hole`,
  );
});

test('reads a hole as the amount of an interval', () => {
  check('mysql', 'select interval «0» day + a as v from t', 'reads t\nv <- hole 0 (changed)\nv <- t.a (changed)');
});
