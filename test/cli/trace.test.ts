import { expect, test } from 'vitest';
import { EXAMPLE, exampleWith, run } from './run';

test('prints where a column comes from, by parts of its names', async () => {
  const { status, stdout, stderr } = await run(EXAMPLE, ['trace', '.', 'monthly', 'country', '--no-rows']);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatchInlineSnapshot(`
    "analytics.dw.monthly_revenue:country (postgres://warehouse-dev.example.com:5432)
    └─ analytics.dw.fact_sales:country  identity in BuildMonthlyRevenue
       └─ analytics.dw.dim_customer:country  identity in LoadSales
          └─ crm.countries:name  identity in LoadCustomers

    Upstream: 3 columns and 3 datasets, through 3 jobs.
    "
  `);
});

test('gives JSON whose locations lead to the expression', async () => {
  const { stdout } = await run(EXAMPLE, [
    'trace',
    '.',
    'exchange_rates',
    'eur_rate',
    '--downstream',
    '--format',
    'json',
  ]);
  const { nodes, edges, complete } = JSON.parse(stdout);
  expect(complete).toBe(true);
  expect(nodes.map((node: { column: string }) => node.column)).toEqual(['eur_rate', 'amount_eur', 'revenue_eur']);
  expect(edges[0]).toMatchObject({
    source: 0,
    target: 1,
    job: { name: 'LoadSales' },
    kind: 'transformation',
    location: { file: 'RETAIL_DW/process/warehouse/LoadSales_0.1.item' },
  });
});

test('follows a tag, and says that a path ends in an unresolved name', async () => {
  const config = 'columnTags:\n  - { dataset: customers, column: "{email,*_name}", tags: [pii] }\n';
  const { status, stdout } = await run(exampleWith({ 'talend-lineage.yaml': config }), ['trace', '.', '--tag', 'pii']);
  expect(status).toBe(0);
  expect(stdout).toContain('dim_customer:email_hash <masked>');
  expect(stdout).toContain('mailing.subscribers:full_name <not masked> [1]');
  expect(stdout).toContain('This may be incomplete:');
});

test.each([
  [['order'], /"order" fits 3 datasets:\n(?: {2}.+\n){3}$/],
  [['fct_sales'], /No dataset is named "fct_sales". The nearest names are:\n {2}postgres:.*fact_sales\n/],
  [[], /Give a dataset/],
  [['--tag', 'pii'], /under columnTags/],
])('refuses %j with advice', async (args, message) => {
  const { status, stdout, stderr } = await run(EXAMPLE, ['trace', '.', ...args]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
});
