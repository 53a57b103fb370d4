import { expect, test } from 'vitest';
import { DEFAULT_VIEW } from '../../server/src/model/view';
import { GraphStartRequest, PictureRequest } from '../../server/src/protocol/graph';
import { ColumnLineageRequest, SheetRequest } from '../../server/src/protocol/job-view';
import { laidOut } from '../../server/src/views/job-view/facts';
import { openFiles } from './support/client';
import { LOAD, salesJob } from './support/jobs';
import { rendered } from './support/rendered';

const entries = { id: 'order.id', total: 'Var.doubled * fx.rate /* order.id */' };

async function open(xml: string) {
  const client = await openFiles({ [LOAD]: xml }, { clientCommands: true });
  const uri = client.uri(LOAD);
  const start = await client.connection.sendRequest(GraphStartRequest, { uri });
  const params = { uri, view: { ...DEFAULT_VIEW, ...start, inside: true } };
  const sheet = async (component: string) =>
    (await client.connection.sendRequest(SheetRequest, { ...params, component }))!;
  return { client, params, sheet };
}

test("gives a mapper's tables with their joins, filters and what each expression names", async () => {
  const { tables } = await (await open(salesJob(entries).xml())).sheet('tMap_1');
  const lines = tables.flatMap(({ role, name, peer = '', notes, filter, columns }) => [
    [role, name, peer, ...notes, filter?.code].filter(Boolean).join(' | '),
    ...columns.flatMap(({ name, expression, uses }) => (expression ? `  ${name}: ${expression} <- ${uses}` : [])),
  ]);
  expect(lines.sort()).toEqual([
    '  code: = order.currency <- input order.currency',
    '  doubled: order.qty * 2 <- input order.qty',
    '  id: order.id <- input order.id',
    '  total: Var.doubled * fx.rate /* order.id */ <- variables Var.doubled,input fx.rate',
    'input | fx | from rates.csv | Lookup: left outer join, unique match (the last row for a key)',
    'input | order | from orders | Main',
    'output | out | to sales | order.id > 0',
    'variables | Var',
  ]);
});

test('explains a column as the hover does', async () => {
  const { client, params } = await open(salesJob(entries).xml());
  const column = { ...params, component: 'tMap_1', column: 'output out.total' };
  const lineage = rendered((await client.connection.sendRequest(ColumnLineageRequest, column))!);
  expect(lineage).toBe(rendered(await client.hover(LOAD, 'name="to‸tal" expression')).replace(' · Show in graph', ''));
});

test("gives a reader's dataset, the context values behind it, and its query", async () => {
  const builder = salesJob(entries, { host: 'db', table: 'orders' }, '"select * from " + context.table');
  const { facts, code } = await (await open(builder.xml())).sheet('tPostgresqlInput_1');
  expect(facts.map(({ name, value }) => `${name} ${value}`)).toEqual([
    'Reads shop.public.orders',
    'context.host db',
    'context.table orders',
  ]);
  expect(code.map((each) => each.code)).toEqual(['select * from orders']);
});

test('shows a problem on the components that suffer from it, with its fixes', async () => {
  const { client, params, sheet } = await open(salesJob(entries, { host: '' }).xml());
  const [fault] = (await sheet('tPostgresqlInput_1')).faults;
  expect(fault!.title).toBe('empty-context-variable');
  expect(fault!.fixes[0]!.title).toMatch(/^Supply context\.host/);
  expect((await sheet('tMap_1')).faults).toEqual([]);
  const { cards } = await client.connection.sendRequest(PictureRequest, params);
  expect(cards.map(({ subtitle }) => subtitle)).toContain('⚠ 1 problem · tPostgresqlInput_1');
});

test('breaks only the long lines of a query, and never a literal', () => {
  const long = "select a, coalesce(b, 'x, from y') as b from orders o left join lines l on l.id = o.id where a > 1";
  expect(laidOut(long)).toBe(
    "select a,\n  coalesce(b, 'x, from y') as b\nfrom orders o\nleft join lines l on l.id = o.id\nwhere a > 1",
  );
  expect(laidOut('select a, b\n  from t')).toBe('select a, b\n  from t');
});

test('shows no secret', async () => {
  const values = { host: 'db', db_password: 'HUSH1', url: 'jdbc:mysql://db/x?password=HUSH2' };
  const query = '"select id from orders where a = \'" + context.db_password + context.url + "\'"';
  const { sheet } = await open(salesJob({ id: 'order.id', password: '"HUSH3"' }, values, query).xml());
  const shown = JSON.stringify(await Promise.all(['tPostgresqlInput_1', 'tMap_1', 'tPostgresqlOutput_1'].map(sheet)));
  expect(shown).toContain('context.db_password');
  expect(shown).not.toContain('HUSH');
});
