import { expect, test } from 'vitest';
import { DEFAULT_VIEW } from '../../server/src/model/view';
import { GraphStartRequest, PictureRequest } from '../../server/src/protocol/graph';
import { ColumnLineageRequest, SheetRequest } from '../../server/src/protocol/job-view';
import { laidOut } from '../../server/src/views/job-view/sql-layout';
import { job } from '../support/job-builder';
import { openFiles } from './support/client';
import { LOAD, salesJob } from './support/jobs';
import { rendered } from './support/rendered';

const entries = { id: 'order.id', total: 'Var.doubled * fx.rate /* order.id */' };

async function open(xml: string, files: Record<string, string> = {}) {
  const client = await openFiles({ [LOAD]: xml, ...files }, { clientCommands: true });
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
  const builder = salesJob(entries, { host: 'db', table: 'orders' }, '"select * from " + context.getProperty("table")');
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

test('lays a query out by its clauses, and changes nothing but space', () => {
  const sql = `select a, left(b,  3), 'x,  from y' as b, -- why, and
    case when a between 1 and 2 then 1 else 0 end from orders o left outer join (select id, max(day) as day
    from lines where qty > 0 group by id) l on l.id = o.id where a between 1 and 9 and b in (select b from c)`;
  expect(laidOut(sql, 'postgres').split('\n')).toEqual([
    'select a,',
    '  left(b, 3),',
    "  'x,  from y' as b, -- why, and",
    '  case',
    '    when a between 1 and 2 then 1',
    '    else 0',
    '  end',
    'from orders o',
    'left outer join (',
    '  select id,',
    '    max(day) as day',
    '  from lines',
    '  where qty > 0',
    '  group by id',
    ') l on l.id = o.id',
    'where a between 1 and 9',
    '  and b in (select b from c)',
  ]);
  const procedure = 'begin\n  if a then\n    update orders set paid = 1 where id = 2;\n  end if;\nend;';
  for (const kept of ['select a, b\n  from t', procedure, '('.repeat(5000)]) expect(laidOut(kept, 'oracle')).toBe(kept);
});

test("gives a tXMLMap's trees with their loops, keys and filter, and what each node is made from", async () => {
  const data = `<nodeData>
    <inputTrees name="row1"><nodes name="body"><children name="order">
      <children name="line" loop="true"><children name="sku" nodeType="ATTRIBUT"/><children name="qty"/></children>
    </children></nodes></inputTrees>
    <inputTrees name="row2" innerJoin="true"><nodes name="body">
      <children name="item" loop="true"><children name="code" expression="[row1.body:/order/line/@sku]"/></children>
    </nodes></inputTrees>
    <outputTrees name="out" activateExpressionFilter="true" expressionFilter="[row1.body:/order/line/qty] != null">
      <nodes name="doc"><children name="stock" loop="true">
        <children name="x" nodeType="NAME_SPACE" defaultValue="urn:x"/>
        <children name="left" expression="[row1.body:/order/line/qty] + [row2.body:/item/code]"/>
        <children name="password" expression="&quot;HUSH&quot;"/>
      </children></nodes>
    </outputTrees></nodeData>`;
  const builder = job()
    .node('tFileInputDelimited_1', { FILENAME: '"/a"' }, 'body')
    .node('tFileInputDelimited_2', { FILENAME: '"/b"' }, 'body')
    .node('tXMLMap_1', {}, { out: 'doc' }, data)
    .flow('tFileInputDelimited_1', 'row1', 'tXMLMap_1')
    .flow('tFileInputDelimited_2', 'row2', 'tXMLMap_1', { lookup: true });
  const { client, params, sheet } = await open(builder.xml());
  const lines = (await sheet('tXMLMap_1')).tables.flatMap(({ name, filter, columns }) => [
    [name, filter?.code].join(' ').trim(),
    ...columns.map(({ name, depth = 0, marks, expression, uses }) =>
      ['.'.repeat(depth + 1) + name, ...marks, expression ?? [], uses.map((id) => `<- ${id}`)].flat().join(' '),
    ),
  ]);
  expect(lines).toEqual([
    ...['row1', '.body', '..order', '...line loop', '....@sku', '....qty'],
    ...[
      'row2',
      '.body',
      '..item loop',
      '...code key = [row1.body:/order/line/@sku] <- input row1.body:/order/line/@sku',
    ],
    ...['out [row1.body:/order/line/qty] != null', '.doc', '..stock loop', '...xmlns:x "urn:x"'],
    '...left [row1.body:/order/line/qty] + [row2.body:/item/code] <- input row1.body:/order/line/qty <- input row2.body:/item/code',
    '...password "•••"',
  ]);
  const node = { ...params, component: 'tXMLMap_1', column: 'output out.doc:/stock/left' };
  const lineage = rendered((await client.connection.sendRequest(ColumnLineageRequest, node))!);
  expect(lineage).toMatch(/^out\.doc/);
  expect(lineage).not.toContain('HUSH');
});

test('shows no secret', async () => {
  const values = { host: 'db', db_password: 'HUSH1', url: 'jdbc:mysql://db/x?password=HUSH2' };
  const query = '"select id from orders where a = \'" + context.db_password + context.url + "\'"';
  const { sheet } = await open(salesJob({ id: 'order.id', password: '"HUSH3"' }, values, query).xml());
  const shown = JSON.stringify(await Promise.all(['tPostgresqlInput_1', 'tMap_1', 'tPostgresqlOutput_1'].map(sheet)));
  expect(shown).toContain('context.db_password');
  expect(shown).not.toContain('HUSH');
});

test("blanks the literals of a lookup's key where all are to be blanked", async () => {
  const xml = salesJob(entries).xml().replace('"order.currency"', '"order.currency + &quot;HUSH&quot;"');
  const { sheet } = await open(xml, { 'talend-lineage.yaml': 'secrets: { blankLiterals: true }' });
  const shown = JSON.stringify(await sheet('tMap_1'));
  expect(shown).toContain('= order.currency + ');
  expect(shown).not.toContain('HUSH');
});
