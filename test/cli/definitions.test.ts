import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { running, selecting } from '../definitions/support';
import { temporaryFolder } from '../support/temporary-folder';
import { readExport, run } from './run';

const JOBS = {
  'SHOP/process/Report_0.1.item': selecting('Postgresql', 'select spent from top', 'spent').xml(),
  'SHOP/process/Load_0.1.item': running('Postgresql', 'call load_orders()').xml(),
  'SHOP/process/Mail_0.1.item': running('Mysql', 'insert into letters select name, town from people, towns').xml(),
};
const SCRIPT = `CREATE VIEW top AS SELECT sum(amount) AS spent FROM orders WHERE pgp_sym_decrypt(card, 'hunter2') > '';
CREATE PROCEDURE load_orders() LANGUAGE plpgsql AS $$
DECLARE db_password text := 'hunter2';
BEGIN INSERT INTO orders (amount) SELECT pgp_sym_decrypt(net, db_password) FROM raw; END $$;`;

test('lists what is used, with what holds up the most first', async () => {
  const { status, stdout } = await run(temporaryFolder({ ...JOBS, 'db/shop.sql': SCRIPT }), ['definitions', '.']);
  expect(status).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "mysql://db:3306: 0 of 3 objects defined
      missing     table   shop.letters  holds up 2 columns
      missing     table   shop.people   holds up 2 columns
      missing     table   shop.towns    holds up 2 columns
    postgres://db:5432/shop: 2 of 4 objects defined
      missing     table   shop.public.orders
      missing     table   shop.public.raw
      defined     routine shop.public.load_orders  db/shop.sql:2:1
      defined     view    shop.public.top          db/shop.sql:1:1
    "
  `);
});

test('the query is for one server, which must be chosen among several', async () => {
  const folder = temporaryFolder(JOBS);
  expect(await run(folder, ['definitions', '.', '--query'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--server:\n.*mysql:\/\/db:3306 \(3 objects\)\n.*postgres:\/\/db:5432\/shop/),
  });
  const { stdout } = await run(folder, ['definitions', '.', '--query', '--server', 'postgres']);
  expect(stdout).toContain("ARRAY['load_orders', 'top']");
});

test('with --definitions, a view is a job in events and in a trace, and no secret of a script leaves', async () => {
  const [folder, outside] = [temporaryFolder(JOBS), temporaryFolder({ 'shop.sql': SCRIPT })];
  await run(folder, ['export', '.', '--definitions', outside, '--out', 'out']);
  const view = readExport(`${folder}/out`).completed.find(({ job }) => job.name === 'shop.public.top');
  expect(view).toMatchObject({
    job: { namespace: 'postgres://db:5432', facets: { jobType: { jobType: 'VIEW' } } },
    inputs: [{ name: 'shop.public.orders' }],
  });
  const { stdout } = await run(folder, ['trace', '.', '/out', 'spent', '--definitions', `${outside}/shop.sql`]);
  expect(stdout).toMatch(/top:spent[^]*orders:amount[^]*raw:net/);
  const events = readdirSync(`${folder}/out`).map((name) => readFileSync(`${folder}/out/${name}`, 'utf8'));
  expect(stdout + events.join()).not.toContain('hunter2');
});

test('a file that is named and defines nothing is reported', async () => {
  const outside = temporaryFolder({ 'sales.csv': 'id,net\n1,2\n' });
  const { stderr } = await run(temporaryFolder(JOBS), ['definitions', '.', '--definitions', `${outside}/sales.csv`]);
  expect(stderr).toContain('sales.csv holds no definition');
});

test('a column that a view loses breaks the job that reads it', async () => {
  const [old, current] = [SCRIPT, SCRIPT.replace('AS spent', 'AS total')].map((script) =>
    temporaryFolder({ ...JOBS, 'db/shop.sql': script }),
  );
  const { status, stdout } = await run(old!, ['diff', old!, current!, '--format', 'json', '--fail-on-breaking']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    jobs: expect.arrayContaining([expect.objectContaining({ name: 'shop.public.top', change: 'changed' })]),
    breaks: [{ column: 'spent', readers: [{ name: 'Report' }] }],
  });
});
