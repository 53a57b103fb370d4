import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { analyseSql } from '../../server/src/sql/analyse';
import { dialects } from '../../server/src/sql/dialects';
import { holeMarker } from '../../server/src/sql/holes';
import type { Dialect } from '../../server/src/sql/model';

const SAMPLES = [
  "with c ( x ) as ( select a from t union all select x + 1 from c ) select distinct c.* , case when u.b > 1 then 'é😀' end y from c left join u using ( x ) where x in ( select z from v ) group by 1 having count ( * ) > ? order by y desc",
  'insert into s.o ( a , b ) select top 1 k = a , sum ( b ) over ( partition by c order by d ) from [t] with ( nolock ) on conflict ( a ) do update set b = excluded.b returning *',
  'update x set ( a , b ) = ( select 1 , 2 ) , c += cast ( d as int ) from t x , u where x.k = u.k ; delete from t using u where a :: int = 1',
  'merge into t using ( select * from u ) s on t.k = s.k when matched then update set a = s.a when not matched then insert ( a ) values ( b )',
  "create temp table w ( a int , b text ) ; insert into w values ( 1 , 'x' ) ; select * into #z from w pivot ( max ( a ) for b in ( p , q ) ) p ; drop table w ; copy t from '/in'",
  "declare @v int set @v = 1 if @v = 1 begin exec p end else unload ( 'select 1' ) to 'x' ; alter table a rename to b",
].map((sql) => sql.split(' '));
const PIECES = [
  ...new Set(SAMPLES.flat()),
  holeMarker(0),
  "'",
  '"',
  '[',
  '.',
  '/*',
  '\n',
  '$$',
  '{',
  '}',
  '\uE000',
  '',
];

const mutatedSql = fc
  .tuple(
    fc.constantFrom(...SAMPLES),
    fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...PIECES)), { maxLength: 4 }),
  )
  .map(([sample, edits]) =>
    edits.reduce((words, [at, count, piece]) => words.toSpliced(at % words.length, count, piece), sample).join(' '),
  );

test('mutated SQL meets no fault, and its spans lie inside the text', () => {
  const dialect = fc.constantFrom(...(Object.keys(dialects) as Dialect[]));
  const property = fc.property(mutatedSql, dialect, (sql, dialect) => {
    const { result, writes, unloads = [], gaps } = analyseSql(sql, { dialect });
    const parts = [...(result ? [result] : []), ...writes, ...unloads].flatMap((rows) => [
      ...rows.items,
      ...rows.influences,
    ]);
    const starGaps = parts.flatMap((part) =>
      part.kind === 'star' ? part.column({ text: 'a', quoted: false }).gaps : [],
    );
    expect([...gaps, ...starGaps].filter((gap) => gap.message.includes('was not traced'))).toEqual([]);
    const spans = parts.flatMap((part) => part.span ?? []);
    expect(spans.filter(({ start, end }) => !(start >= 0 && start < end && end <= sql.length))).toEqual([]);
  });
  fc.assert(property, { seed: 20_240_131, numRuns: 3000 });
});

test('spans count UTF-16 units, and cover the item or clause', () => {
  const sql = "select '😀' as face, upper(a) b from t where c > 1";
  const { items, influences } = analyseSql(sql, { dialect: 'postgres' }).result!;
  const texts = [...items, ...influences].map(({ span }) => sql.slice(span!.start, span!.end));
  expect(texts).toEqual(["'😀' as face", 'upper(a) b', 'c > 1']);
});

test('remembers which names were quoted', () => {
  const { reads } = analyseSql('select 1 from Sales."Order ""Lines"""', { dialect: 'postgres' });
  expect(reads[0]!.parts).toEqual([
    { text: 'Sales', quoted: false },
    { text: 'Order "Lines"', quoted: true },
  ]);
});

test('asks for columns only when the text leaves a question open', () => {
  const columnsOf = vi.fn();
  analyseSql('select a, u.b from t join u on u.k = t.a order by a', { dialect: 'postgres', columnsOf });
  expect(columnsOf).not.toHaveBeenCalled();
});

test.each([
  "select decrypt(a, 'hunter2') oops oops from t",
  "select a from t where b = 'x from hunter2",
  "exec login 'hunter2'",
  "create user u identified by hunter2; frobnicate 'hunter2'",
  "copy t from 's3://in' credentials 'hunter2'",
  "create table t (a enum('hunter2') default 'hunter2')",
])('gives no literal away: %s', (sql) => {
  expect(JSON.stringify(analyseSql(sql, { dialect: 'generic' }))).not.toContain('hunter2');
});
