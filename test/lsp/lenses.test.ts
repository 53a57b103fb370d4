import { expect, test } from 'vitest';
import { openFiles } from './support/client';
import { copyJob, LOAD, salesJob } from './support/jobs';

const sales = salesJob({ id: 'order.id', total: 'order.qty * fx.rate', lost: 'order.missing' }).xml();

test('puts lenses on the job, its datasets and its tMap outputs', async () => {
  const client = await openFiles({ [LOAD]: sales }, { clientCommands: true });
  const lenses = await client.lenses(LOAD);
  const tagAt = (line: number) => /<([\w:]+)/.exec(client.line(LOAD, line))![1];
  expect(lenses.map(({ range, command }) => `${tagAt(range.start.line)}: ${command!.title}`)).toEqual([
    'talendfile:ProcessType: 2 inputs',
    'talendfile:ProcessType: 1 output',
    'talendfile:ProcessType: 2 of 3 columns traced',
    'talendfile:ProcessType: Job view',
    'talendfile:ProcessType: Show graph',
    'talendfile:ProcessType: Emit lineage to Marquez',
    'node: Reads shop.public.orders (postgres://db:5432)',
    'node: Reads /in/rates.csv',
    'outputTables: out: 2 of 3 columns traced',
    'node: Writes shop.public.sales (postgres://db:5432)',
  ]);
});

test('lists the columns behind a count, with the gaps first', async () => {
  const client = await openFiles({ [LOAD]: sales }, { clientCommands: true });
  const lens = (await client.lenses(LOAD)).find(({ command }) => command!.title === '2 of 3 columns traced')!;
  const columns = await client.children(lens.command!.arguments![1]);
  expect(columns.map(({ label, description }) => `${label} ${description}`)).toEqual([
    'sales.lost unknown',
    'sales.id ← orders.id',
    'sales.total ← rates.csv › rate, orders.qty',
  ]);
  expect(columns[0]!.detail).toMatch(/^tMap_1: .*missing/);
});

test('gives a plain client no command that it lacks', async () => {
  const lenses = await (await openFiles({ [LOAD]: sales })).lenses(LOAD);
  expect(lenses.map(({ command }) => command!.command)).toEqual(Array(7).fill(''));
});

test('does not offer to emit an older version', async () => {
  const client = await openFiles({ [LOAD]: sales, 'SHOP/process/Load_0.2.item': sales }, { clientCommands: true });
  expect((await client.lenses(LOAD))[5]!.command!.title).toBe('Not emitted: an older version of its job');
});

test('keeps a name from becoming an icon', async () => {
  const client = await openFiles({ [LOAD]: copyJob('"/in/$(bug).csv"').xml() });
  expect((await client.lenses(LOAD)).map(({ command }) => command!.title)).toContain('Reads /in/\\$(bug).csv');
});
