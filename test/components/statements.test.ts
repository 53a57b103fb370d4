import { describe, expect, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import { analyse, check, datasets, from, into, writing } from '../support/lineage';

const SERVER = { HOST: '"db"', DBNAME: '"shop"', USER: '"etl"' };

describe('a statement that changes the current schema', () => {
  async function namesAfter(family: string, statement: string, settings: SettingValues = {}) {
    const shared = { USE_EXISTING_CONNECTION: true, CONNECTION: 'open_1' };
    const builder = job()
      .node(`open_1:t${family}Connection`, { ...SERVER, ...settings })
      .node(`run_1:t${family}Row`, { ...shared, QUERY: `"${statement}"` })
      .node(`read_1:t${family}Input`, { ...shared, QUERY: '"select a from t"' }, 'a')
      .node(`write_1:t${family}Output`, { ...shared, TABLE: '"u"' }, 'a')
      .node(`apart_1:t${family}Row`, { ...SERVER, QUERY: '"delete from v"' })
      .trigger('open_1', 'SUBJOB_OK', 'run_1')
      .trigger('run_1', 'SUBJOB_OK', 'read_1')
      .flow('read_1', 'row1', 'write_1')
      .trigger('read_1', 'SUBJOB_OK', 'apart_1');
    return datasets(await analyse(builder))
      .map((line) => line.split(' ')[2])
      .sort();
  }

  it.each([
    ['Mysql', 'use dw', 'dw.t dw.u shop.v'],
    ['MSSql', 'use dw', 'dw.dbo.t dw.dbo.u shop.dbo.v'],
    ['Postgresql', 'set search_path to dw, public', 'shop.dw.t shop.dw.u shop.public.v'],
    ['Oracle', 'alter session set current_schema = dw', 'SHOP.DW.T SHOP.DW.U SHOP.ETL.V'],
  ])('holds for the rest of its %s connection', async (family, statement, expected) => {
    expect((await namesAfter(family, statement)).join(' ')).toBe(expected);
  });

  it('does not move a writer that has a schema setting', async () => {
    expect(await namesAfter('Postgresql', 'set search_path to dw', { SCHEMA_DB: '"live"' })).toEqual([
      'shop.dw.t',
      'shop.live.u',
      'shop.public.v',
    ]);
  });
});

it.each([
  ['its connection', { USE_EXISTING_CONNECTION: true, CONNECTION: 'open_1' }, 'out.x <- agg(t.a)'],
  ['no other', SERVER, 'out.x <- [unknown: unknown-variable]'],
])('an SQL variable keeps its origin on %s', (_, connection, expected) => {
  const setting = job()
    .node('open_1:tMysqlConnection', SERVER)
    .node('tMysqlRow_1', {
      USE_EXISTING_CONNECTION: true,
      CONNECTION: 'open_1',
      QUERY: '"set @top = (select max(a) from t)"',
    })
    .trigger('open_1', 'SUBJOB_OK', 'tMysqlRow_1')
    .trigger('tMysqlRow_1', 'SUBJOB_OK', 'tMysqlInput_1');
  return check(from('tMysqlInput', { ...connection, QUERY: '"select @Top"' }, 'x', setting), expected);
});

it("each statement of a script has its own sources, a temporary table's included", async () => {
  const QUERY =
    '"truncate table z; select 1 n into #w from t; insert into a (n) select n from #w; insert into b (n) select 1 from u"';
  const { outputs } = await analyse(job().node('tMSSqlRow_1', { ...SERVER, QUERY }));
  expect(
    outputs.map(({ dataset, sources }) => [dataset, ...sources].map(({ name }) => name.split('.').at(-1)).join(' ')),
  ).toEqual(['a t', 'b u', 'z']);
});

it('a table that was altered may have more columns than it was created with', () =>
  check(
    from(
      'tMysqlInput',
      { ...SERVER, QUERY: '"select b from t, u"' },
      'b',
      job()
        .node('tMysqlRow_1', { ...SERVER, QUERY: '"create table t (a int); alter table t add b int"' })
        .trigger('tMysqlRow_1', 'SUBJOB_OK', 'tMysqlInput_1'),
    ),
    'out.b <- [unknown: ambiguous-column]',
  ));

it('a column that Java changes before it is spliced in is transformed', () =>
  check(
    into(
      'tMysqlRow',
      { ...SERVER, QUERY: `"insert into t (x, y) values ('" + row1.a + "', '" + row1.a.toUpperCase() + "')"` },
      'a',
    ),
    't.x <- in.a \n t.y <- f(in.a)',
  ));

it('a select list that is built at run time leaves no column constant', () =>
  check(
    from('tMysqlInput', { ...SERVER, QUERY: '"select a, " + Lists.columns() + ", z from t"' }, 'a b c z'),
    'out.a <- t.a \n out.b <- [unknown: sql-hole] \n out.c <- [unknown: sql-hole] \n out.z <- t.z',
  ));

it('a dynamic column makes up no name for an item without one', () =>
  check(
    from('tMysqlInput', { ...SERVER, QUERY: '"select a, b + 1 from t"' }, 'rest:Dynamic'),
    'out.a <- t.a \n out.* <- f(t.b) [assumed: dynamic-schema]',
  ));

it("a column under * is spelt as the database's writer spells it", () =>
  check(from('tOracleInput', { ...SERVER, QUERY: '"select * from t"' }, 'id'), 'out.id <- T.ID'));

it('a table behind a database link lies in another database', async () => {
  const lineage = await check(
    from('tOracleInput', { ...SERVER, QUERY: '"select t.a from crm.t@remote"' }, 'a'),
    'out.a <- T.A',
  );
  expect(datasets(lineage)[0]).toBe('< oracle://unresolved.shop.remote *.CRM.T');
});

it('rows kept in memory keep the filters of the query that drove their iteration', () =>
  check(
    writing(
      job()
        .node('tMysqlInput_1', { ...SERVER, QUERY: '"select k from jobs where due = 1"' }, 'k')
        .node('tFlowToIterate_1', {}, 'k')
        .node('tMysqlInput_2', { ...SERVER, QUERY: '"select a from t"' }, 'a')
        .node('tHashOutput_1', {}, 'a')
        .node('tHashInput_1', { LIST: 'tHashOutput_1' }, 'a')
        .flow('tMysqlInput_1', 'row1', 'tFlowToIterate_1')
        .trigger('tFlowToIterate_1', 'ITERATE', 'tMysqlInput_2')
        .flow('tMysqlInput_2', 'row2', 'tHashOutput_1')
        .trigger('tMysqlInput_1', 'SUBJOB_OK', 'tHashInput_1'),
      'tHashInput_1',
      'a',
    ),
    'out.a <- t.a \n out rows: filter jobs.due',
  ));

it("Cassandra's reader names its own keyspace, and a column family in place of a query", async () => {
  const settings = { USE_EXISTING_CONNECTION: true, CONNECTION: 'open_1', KEY_SPACE: '"hr"', COLUMN_FAMILY: '"staff"' };
  const builder = from('tCassandraInput', settings, 'a', job().node('open_1:tCassandraConnection', { HOST: '"db"' }));
  expect(datasets(await check(builder, 'out.a <- staff.a'))).toContain('< cassandra://db:9042 hr.staff');
});
