import { expect, test } from 'vitest';
import { DATABASE, loading, mapping, serviceOf, statement } from '../graph/support';
import { job } from '../support/job-builder';
import { reportOf, reportText } from './support';

const factsOf = (load) =>
  load.components.flatMap(({ name, facts }) => facts.map((fact) => `${name} ${fact.name}: ${fact.value}`));

test('gives the whole resolved query, the join, and the insert and the update apart', async () => {
  const target = { ...DATABASE, TABLE: '"dim"' };
  const entries = { id: 'sale.id', net: 'Money.round(sale.gross / Var.rate)' };
  const Load = job()
    .context({ region: 'EU', unused: 'x', 'db_password:Password': 'hunter2hunter2' })
    .node(
      'tPostgresqlInput_1',
      {
        ...DATABASE,
        PASS: 'context.db_password',
        QUERY: `"select id, gross from s where region = '" + context.region + "'"`,
      },
      'id gross',
    )
    .node('tPostgresqlInput_2', { ...DATABASE, QUERY: '"select id from dim"' }, 'id')
    .map('tMap_1', {
      inputs: [
        { name: 'sale' },
        { name: 'known', entries: { id: 'sale.id' }, attributes: { innerJoin: 'true', matchingMode: 'FIRST_MATCH' } },
      ],
      variables: { rate: '1.2' },
      outputs: [
        { name: 'changed', entries, filter: 'sale.gross > 0' },
        { name: 'added', entries, attributes: { rejectInnerJoin: 'true' } },
      ],
    })
    .node('tPostgresqlOutput_1', { ...target, DATA_ACTION: 'UPDATE' }, '*id net')
    .node('tPostgresqlOutput_2', { ...target, DATA_ACTION: 'INSERT' }, 'id net')
    .flow('tPostgresqlInput_1', 'sale', 'tMap_1')
    .flow('tPostgresqlInput_2', 'known', 'tMap_1', { lookup: true })
    .flow('tMap_1', 'changed', 'tPostgresqlOutput_1')
    .flow('tMap_1', 'added', 'tPostgresqlOutput_2');
  const [load] = (await reportOf('spec', { Load })).loads;
  expect(factsOf(load)).toEqual(
    expect.arrayContaining([
      "tPostgresqlInput_1 SQL (postgres): select id, gross from s where region = 'EU'",
      'tMap_1 lookup known: inner join, first match, on known.id = sale.id',
      'tMap_1 filter changed: sale.gross > 0',
      'tMap_1 output added: the rows that an inner join rejects',
      'tPostgresqlOutput_1 takes: changed from tMap_1',
    ]),
  );
  expect(load.writers.map(({ action, columns }) => `${action}: ${columns.map(({ name }) => name).sort()}`)).toEqual([
    'update by id: net',
    'insert: id,net',
  ]);
  expect(load.writers[0].columns[0].steps).toEqual([
    'Var.rate = 1.2',
    'sale.gross = s:gross',
    'changed.net = Money.round(sale.gross / Var.rate)',
    'net = changed.net',
  ]);
  expect(load.routines).toEqual(['Money.round']);
  expect(load.contextValues).toEqual([
    { name: 'region', values: ['EU'] },
    { name: 'db_password', values: ['•••'] },
  ]);
});

test('an upsert says which columns each of its statements sets', async () => {
  const [load] = (
    await reportOf('spec', { Load: loading('select id, n from s', 't', '*id n', { DATA_ACTION: 'UPDATE_OR_INSERT' }) })
  ).loads;
  expect(load.writers[0].branches).toEqual([
    { statement: 'update', columns: ['n'], keys: ['id'] },
    { statement: 'insert', columns: ['id', 'n'], keys: [] },
  ]);
});

test("a column's steps are not cut, here or in the mapping", async () => {
  const variables = Object.fromEntries(
    Array.from({ length: 30 }, (_, at) => [`v${at}`, `${at ? `Var.v${at - 1}` : 'in.x'} + ${at}`]),
  );
  const jobs = { Load: mapping('a', 'b', { reads: 'x', variables, entries: { y: 'Var.v29' } }) };
  expect((await reportOf('spec', jobs)).loads[0].writers[0].columns[0].steps).toHaveLength(32);
  expect(await reportText('mapping', 'csv', jobs)).toContain('Var.v0 = in.x + 0');
});

test('a window has its expression, and what is not known is a gap', async () => {
  const jobs = {
    A: statement('insert into a (n) select rank() over (partition by id order by day desc) from s'),
    B: statement('insert into b select * from s'),
  };
  const [ranked, copied] = (await reportOf('spec', jobs)).loads;
  expect(ranked.clauses).toMatchObject([{ kind: 'window', steps: ['partition by id order by day desc'] }]);
  expect(copied.gaps).not.toEqual([]);
});

test('the mapping ends with the load action', async () => {
  const Load = loading('select id, n from s', 't', '*id n', { TABLE_ACTION: 'CLEAR', DATA_ACTION: 'UPDATE_OR_INSERT' });
  const [header, row] = (await reportText('mapping', 'csv', { Load })).split('\r\n');
  expect(header).toMatch(/,Location,Context,Overrides,Commit,Made by,Load action$/);
  expect(row).toMatch(/"update or insert by id, clear \(table\)"$/);
});

test('a long expression stands whole once in the mapping, and not for each of its sources', async () => {
  const columns = Array.from({ length: 200 }, (_, at) => `c${at}`).join(', ');
  const csv = await reportText('mapping', 'csv', {
    Load: statement(`insert into t (hash) select md5(concat(${columns})) from s`),
  });
  expect([csv.split('c198, c199').length - 1, csv.split('whole in an earlier row').length - 1]).toEqual([1, 199]);
});

test("an output's own event shows the statements of a long script that name it", async () => {
  const script = Array.from({ length: 40 }, (_, at) => `insert into t${at} (a) select 'x;' || a from s${at};`).join(
    '\n',
  );
  const { units } = await serviceOf({ Load: statement(script) }).service.events({ per: 'output' });
  const own = [...units()].flat().find((event) => event.job?.name.endsWith('.t7'));
  expect(own.job.facets.sql.query).toBe("insert into t7 (a) select 'x;' || a from s7;");
});

test('a component that writes several targets names only those of each load', async () => {
  const Load = statement('insert into a (n) select n from s; insert into b (n) select n from t');
  const [first] = (await reportOf('spec', { Load })).loads;
  expect(factsOf(first).slice(0, 2)).toEqual([
    'tPostgresqlRow_1 reads: postgres://db:5432/dw.public.s',
    'tPostgresqlRow_1 writes: postgres://db:5432/dw.public.a',
  ]);
});
