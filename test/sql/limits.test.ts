import { expect, test } from 'vitest';
import { analyseSql } from '../../server/src/sql/analyse';
import { check } from './check';

const repeat = (count: number, make: (index: number) => string, separator = '') =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

function chain(links: number, first: string, link: (previous: string) => string) {
  const rest = repeat(links, (index) => `c${index + 1} as (${link(`c${index}`)})`, ', ');
  return `with c0 as (${first}), ${rest} select * from c${links}`;
}

test('follows a long chain of CTEs that each use the one before twice', () => {
  const sql = chain(300, 'select a from t', (c) => `select x.a + y.a as a from ${c} x join ${c} y on x.a = y.a`);
  check('postgres', sql, 'reads t\na <- t.a (changed)\njoin: t.a');
});

test('follows a long chain of united stars', () => {
  const sql = chain(100, 'select * from t', (c) => `select * from ${c} union all select * from ${c}`);
  check('postgres', sql, 'reads t\n* <- t.x');
});

test.each([
  ['concatenations', `select ${repeat(3000, () => 'a', ' || ')} v from t`],
  ['calls', `select ${'f('.repeat(80)}a${')'.repeat(80)} v from t`],
  ['CASEs', `select ${'case when 1 = 1 then '.repeat(80)}a${' end'.repeat(80)} v from t`],
  ['subqueries', `${'select v from ('.repeat(80)}select -a v from t${') d'.repeat(80)}`],
  ['unions', repeat(1000, () => 'select -a v from t', ' union all ')],
])('follows very many %s', (_, sql) => {
  check('postgres', sql, 'reads t\nv <- t.a (changed)');
});

test('finds a join among the many conditions of a long WHERE', () => {
  const sql = `select 1 n from t, u where t.k = u.k ${repeat(100, () => 'and t.a > 1 ')}`;
  check('postgres', sql, 'reads t, u\nn <- constant\njoin: t.k, u.k\nfilter: t.a');
});

test.each([
  ['longer than 1,000,000 characters', ' '.repeat(1_000_001)],
  ['more than 100 deep', '('.repeat(101)],
  ['more than 5,000 columns', chain(40, 'select a from t', (c) => `select * from ${c} x, ${c} y`)],
  ['more than 2,000,000 steps', `select 1 from t ${repeat(2000, (index) => `join u${index} on u${index}.k = t.k `)}`],
])('names the limit: %s', (limit, sql) => {
  const { gaps } = analyseSql(sql, { dialect: 'postgres' });
  expect(gaps).toEqual([{ status: 'unknown', reason: 'unparsed-sql', message: expect.stringContaining(limit) }]);
});
