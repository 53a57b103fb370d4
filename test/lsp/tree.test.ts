import { expect, test } from 'vitest';
import type { TreeNode } from '../../server/src/protocol/workspace';
import { openFiles, type TestClient } from './support/client';
import { FAMILY, LOAD, salesJob } from './support/jobs';

async function walk(client: TestClient, parent?: string, depth = 0): Promise<(TreeNode & { depth: number })[]> {
  const nodes = [];
  for (const node of await client.children(parent)) {
    nodes.push({ ...node, depth }, ...(node.children === 'none' ? [] : await walk(client, node.id, depth + 1)));
  }
  return nodes;
}

test('leads from projects to the sources of each column', async () => {
  const client = await openFiles({ ...FAMILY, [LOAD]: salesJob({ total: 'order.qty * fx.rate', one: '1' }).xml() });
  const nodes = await walk(client);
  const outline = nodes.map(({ depth, label, description }) => `${'  '.repeat(depth)}${label} | ${description}`);
  expect(outline.join('\n')).toMatchInlineSnapshot(`
    "SHOP | 3 jobs
      sub | 1 job
        Child | 1 in · 1 out
          Inputs | 1
            a.csv | /passed/a.csv
              name | String
          Outputs | 1
            copy.csv | /out/copy.csv
              name | ← a.csv › name
                a.csv › name | identity
      Load | 2 in · 1 out
        Inputs | 2
          rates.csv | /in/rates.csv
            code | String
            rate | String
          orders | shop.public.orders (postgres://db:5432)
            id | String
            qty | String
            currency | String
        Outputs | 1
          sales | shop.public.sales (postgres://db:5432)
            total | ← rates.csv › rate, orders.qty
              rates.csv › rate | transformation
              orders.qty | transformation
            one | constant
      Parent | runs 1
        Inputs | none
        Outputs | none
        Runs | 1
          Child | tRunJob_1"
  `);
  expect(new Set(nodes.map(({ id }) => id)).size).toBe(nodes.length);

  const { uri, range } = nodes.find(({ label }) => label === 'rates.csv › rate')!.location!;
  expect(client.line(uri, range.start.line)).toMatch(/<column .*name="rate"/);
  expect(nodes.find(({ label }) => label === 'sub')!.uri).toBe(client.uri('SHOP/process/sub'));
});

test('is empty without a project', async () => {
  expect(await (await openFiles({ 'notes.txt': 'nothing' })).children()).toEqual([]);
});

test('the first status does not wait for the jobs to be counted', async () => {
  const { statuses } = await openFiles(FAMILY);
  expect(statuses[0]).toMatchObject({ indexing: { done: 0, total: 0 } });
  expect(statuses.at(-1)!.jobCount).toBeGreaterThan(0);
});
