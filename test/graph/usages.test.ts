import { describe, expect, test } from 'vitest';
import { describeUses } from '../../server/src/views/usages/formats';
import { job } from '../support/job-builder';
import { ask, DATABASE, loading, passing, serviceOf, statement, workspaceOf, type Jobs } from './support';

async function usages(jobs: Jobs, dataset: string, column?: string, files = {}) {
  const answer = await serviceOf(jobs, files).service.usages({ dataset, column });
  return answer.usages.map((usage) => `${usage.job.name} ${usage.component}: ${describeUses(usage)}`);
}

const selecting = (builder = job()) =>
  builder.node('tPostgresqlInput_1', { ...DATABASE, QUERY: '"select id, born from patient"' }, 'id born');
const dropping = () =>
  selecting()
    .map('tMap_1', { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { id: 'row1.id' } }] })
    .node('tFileOutputDelimited_1', { FILENAME: '"/ids.csv"' }, 'id')
    .flow('tPostgresqlInput_1', 'row1', 'tMap_1')
    .flow('tMap_1', 'out', 'tFileOutputDelimited_1');

describe('usages', () => {
  test('names the component to edit and its use, writers first', async () => {
    const jobs = {
      Ages: loading('select id, born from patient', 'age', 'id born'),
      Drop: dropping(),
      Filter: loading('select id from patient where born > now()', 'late', 'id'),
      Join: loading('select p.id from patient p join day d on d.date = p.born', 'dated', 'id'),
      Other: loading('select id, born from doctor', 'staff', 'id born'),
      Update: loading('select born, n from fix', 'patient', '*born n', { DATA_ACTION: 'UPDATE' }),
      Write: loading('select id, born from person', 'patient', 'id born'),
    };
    expect(await usages(jobs, 'patient.born')).toEqual([
      'Update tPostgresqlOutput_1: key',
      'Write tPostgresqlOutput_1: written',
      'Ages tPostgresqlInput_1: selected',
      'Drop tPostgresqlInput_1: selected and dropped',
      'Filter tPostgresqlInput_1: filter',
      'Join tPostgresqlInput_1: join',
    ]);
  });

  test('a column that only a later setting uses is not dropped', async () => {
    const naming = dropping()
      .node('tFileTouch_1', { FILENAME: '"/" + row1.born' })
      .trigger('tMap_1', 'COMPONENT_OK', 'tFileTouch_1');
    expect(await usages({ Load: naming }, 'patient', 'born')).toEqual(['Load tPostgresqlInput_1: selected']);
  });

  test('a name that feeds nothing in its statement is still a place to edit', async () => {
    const jobs = {
      A: statement('insert into t (id) with p as (select id, born from patient) select id from p'),
      B: dropping(),
    };
    expect(await usages(jobs, 'patient', 'born')).toContain('A tPostgresqlRow_1: mentioned');
  });

  test('of a table, tells what is done to it', async () => {
    const jobs = {
      Clean: statement('delete from patient where id < 0'),
      Empty: statement('truncate table patient'),
      Read: dropping(),
    };
    expect(await usages(jobs, 'patient')).toEqual([
      'Clean tPostgresqlRow_1: rows deleted',
      'Empty tPostgresqlRow_1: emptied',
      'Read tPostgresqlInput_1: selected',
    ]);
  });

  test('leads into views and procedures', async () => {
    const sql = `create table patient (id int, born date);
      create view adults as select id, born as since from patient;
      create procedure age() language plpgsql as $$ begin insert into ages (born) select born from patient; end $$;`;
    const { service } = serviceOf(
      { Call: statement('call age()'), Load: loading('select since from adults', 't', 'since') },
      { 'P/db.sql': sql },
    );
    const answer = await service.usages({ dataset: 'patient', column: 'born' });
    expect(
      answer.usages.map((usage) => `${describeUses(usage)} at ${usage.location.file}:${usage.location.line}`),
    ).toEqual(['selected, through a procedure at db.sql:3', 'selected, through a view at db.sql:2']);
    expect(answer.affected.find(({ name }) => name.endsWith('adults'))).toMatchObject({
      columns: ['since'],
      readBy: [{ name: 'Load' }],
    });
  });

  test('takes every table of that name, and every table with a column that is given alone', async () => {
    const jobs = {
      A: loading('select born from a.patient', 'x', 'born'),
      B: loading('select born from b.patient', 'y', 'born'),
    };
    expect(await usages(jobs, 'patient', 'born')).toHaveLength(2);
    expect(await usages(jobs, 'born')).toHaveLength(4);
  });
});

test('find takes a piece of a name, words, or table.column, and gives the best first', async () => {
  const { service } = serviceOf({
    LoadOrders: loading('select id, order_total from orders', 'sales', 'id order_total'),
  });
  const found = async (text: string) =>
    (await service.find(text)).matches.map(({ name, column }) => [name, column ?? []].flat().join(':'));
  expect(await found('ORDER')).toEqual([
    'dw.public.orders',
    'dw.public.sales:order_total',
    'dw.public.orders:order_total',
    'LoadOrders',
  ]);
  for (const text of ['sales.id', 'sales:id', 'id sales', 'postgres://db:5432/dw.public.sales:id'])
    expect(await found(text)).toEqual(['dw.public.sales:id']);
  expect(await found('nothing')).toEqual([]);
});

describe('trace', () => {
  const chain = { A: passing('a', 'b', 'total'), B: passing('b', 'c', 'total'), C: passing('c', 'd', 'total') };

  test('takes a column alone, or after its dataset', async () => {
    const workspace = await workspaceOf(chain);
    expect(ask(workspace, { dataset: 'total', rows: false }).starts).toHaveLength(4);
    expect(ask(workspace, { dataset: 'd.csv:total', rows: false }).edges).toHaveLength(3);
  });

  test('stops at a depth, and says so only if more lies beyond', async () => {
    const workspace = await workspaceOf(chain);
    const to = (depth: number) => ask(workspace, { dataset: 'd.csv', column: 'total', rows: false, depth });
    expect(to(2)).toMatchObject({ edges: [{}, {}], complete: false, gaps: [{ reason: 'limit' }] });
    expect(to(3)).toMatchObject({ edges: [{}, {}, {}], complete: true });
  });
});
