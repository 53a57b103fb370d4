import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { URI } from 'vscode-uri';
import { contextGroupXml, escapeXml, job, type JobBuilder } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { openFiles, TestClient } from './support/client';
import { copyJob, FAMILY, LOAD, salesJob, TIDY, TIDY_USER } from './support/jobs';
import { linksOf, rendered, tokensOf } from './support/rendered';
import { writeZip } from './support/zip';

const CHILD = 'SHOP/process/sub/Child_0.1.item';
const sales = salesJob({ id: 'order.id', total: 'order.id > 9 ? Var.doubled * fx.rate : 0', at: 'new Date()' });

async function check(builder: JobBuilder, at: string): Promise<string> {
  const client = await openFiles({ [LOAD]: builder.xml() });
  return rendered(await client.hover(LOAD, at));
}

describe('on a column', () => {
  test('gives the expression, both ends, the path and the clauses', async () => {
    const hover = await check(sales, 'name="to‸tal" expression');
    expect(hover).toMatchInlineSnapshot(`
      "out.total · String · tMap_1 · traced
      order.id > 9 ? Var.doubled * fx.rate : 0
      From rate in /in/rates.csv · transformation
       qty in shop.public.orders (postgres://db:5432) · transformation
       id in shop.public.orders (postgres://db:5432) · condition
      To total in shop.public.sales (postgres://db:5432)
      Path tFileInputDelimited_1: fx.rate
       tPostgresqlInput_1: order.qty, order.id
       tMap_1: Var.doubled order.qty * 2, out.total
      Rows join (left outer) at tMap_1 fx.code = order.currency on rates.csv (code), orders (currency)
       filter at tMap_1 order.id > 0 on orders (id)"
    `);
    expect(await check(sales, 'Var.doubled * f‸x.rate')).toBe(hover);
  });

  test('links each step to its line', async () => {
    const client = await openFiles({ [LOAD]: sales.xml() });
    const links = linksOf(await client.hover(LOAD, 'name="to‸tal" expression'));
    const lineOf = (label: string) => {
      const [uri, line] = links.find((link) => link.label === label)!.href.split('#L');
      return client.line(uri!, parseInt(line!) - 1);
    };
    expect(lineOf('Var.doubled')).toContain('name="doubled"');
    expect(lineOf('rate')).toMatch(/<column .*name="rate"/);
    expect(lineOf('total')).toMatch(/<column .*name="total"/);
  });

  test('says where a schema column ends up, and where it only decides', async () => {
    expect(await check(sales, '<column key="false" name="i‸d"')).toContain(
      'To id, total (condition) in shop.public.sales (postgres://db:5432) · also shapes its rows',
    );
    expect(await check(sales, '<column key="false" name="co‸de"')).toContain(
      'To the choice of rows in shop.public.sales',
    );
  });

  test('says so when the job writes the value nowhere', async () => {
    const builder = job()
      .node('tFileInputDelimited_1', { FILENAME: '"/in.csv"' }, 'name')
      .node('tLogRow_1')
      .flow('tFileInputDelimited_1', 'row1', 'tLogRow_1');
    expect(await check(builder, 'name="na‸me"')).toContain("To none of this job's outputs");
  });

  test('calls a value with no source constant', async () => {
    expect(await check(sales, 'name="a‸t" expression')).toMatch(/constant\n[^]*From no source column/);
  });

  test('names the component behind an assumption', async () => {
    const builder = job()
      .node('tFileInputDelimited_1', { FILENAME: '"/in.csv"' }, 'name')
      .node('tMystery_1', {}, 'name')
      .node('tFileOutputDelimited_1', { FILENAME: '"/out.csv"' }, 'name=last')
      .flow('tFileInputDelimited_1', 'row1', 'tMystery_1')
      .flow('tMystery_1', 'row2', 'tFileOutputDelimited_1');
    expect(await check(builder, 'originalDbColumnName="la‸st"')).toMatch(/⚠ assumed\nAssumed at tMystery_1: \w+/);
  });

  test('stays short with 200 sources and 2^50 routes', async () => {
    const sources = Array.from({ length: 200 }, (_, index) => `c${index}`);
    const builder = job().node('tFileInputDelimited_1', { FILENAME: '"/wide.csv"' }, sources.join(' '));
    for (let n = 1; n <= 50; n++) {
      const sum = (n === 1 ? sources : ['a', 'b']).map((column) => `f${n}.${column}`).join(' + ');
      const entries = { a: sum, b: `${sum} + ${n}` };
      builder.map(`tMap_${n}`, { inputs: [{ name: `f${n}` }], outputs: [{ name: `f${n + 1}`, entries }] });
      builder.flow(n === 1 ? 'tFileInputDelimited_1' : `tMap_${n - 1}`, `f${n}`, `tMap_${n}`);
    }
    builder.node('tLogRow_1', {}, 'a b').flow('tMap_50', 'f51', 'tLogRow_1');
    const hover = await check(builder, 'f50.b + ‸50');
    expect(hover).toContain('and 194 more in /wide.csv');
    expect(hover).toContain('of 51 components');
    expect(hover.split('\n').length).toBeLessThan(25);
  });

  test('links into a joblet, and answers there as its job uses it', async () => {
    const jobletFile = 'SHOP/joblets/Tidy_0.1.item';
    const client = await openFiles({ [LOAD]: TIDY_USER, [jobletFile]: TIDY });
    const links = linksOf(await client.hover(LOAD, 'originalDbColumnName="la‸st"'));
    expect(links.some(({ href }) => href.startsWith(client.uri(jobletFile)))).toBe(true);
    expect(rendered(await client.hover(jobletFile, 'raw.name.tr‸im'))).toMatch(/^Shown as the job Load[^]*\/in\.csv/);
  });

  test('follows unsaved text, and the disk again once the file is closed', async () => {
    const client = await openFiles({ [LOAD]: salesJob({ x: 'order.id' }).xml() });
    await client.type(LOAD, salesJob({ x: 'fx.rate' }).xml());
    expect(rendered(await client.hover(LOAD, 'name="‸x" expression'))).toContain('From rate in /in/rates.csv');
    await client.close(LOAD);
    expect(rendered(await client.hover(LOAD, 'name="‸x" expression'))).toContain('From id in shop.public.orders');
  });

  test('says that an older version is not emitted', async () => {
    const client = await openFiles({ [LOAD]: sales.xml(), 'SHOP/process/Load_0.2.item': sales.xml() });
    expect(rendered(await client.hover(LOAD, 'name="to‸tal" expression'))).toMatch(/^This file is an older version/);
  });
});

describe('past its own job', () => {
  const hop = (
    from: string,
    to: string,
    read = 'a b',
    entries: Record<string, string> = { a: 'row1.a', b: 'row1.b' },
  ) =>
    job()
      .node('tFileInputDelimited_1', { FILENAME: `"/${from}.csv"` }, read)
      .map('tMap_1', { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries }] })
      .node('tFileOutputDelimited_1', { FILENAME: `"/${to}.csv"` }, 'a=a b')
      .flow('tFileInputDelimited_1', 'row1', 'tMap_1')
      .flow('tMap_1', 'out', 'tFileOutputDelimited_1')
      .xml();
  const hoverOf = async (jobs: Record<string, string>, at = 'name="‸a" expression') => {
    const files = Object.entries(jobs).map(([name, xml]) => [`SHOP/process/${name}_0.1.item`, xml]);
    return rendered(await (await openFiles(Object.fromEntries(files))).hover(LOAD, at));
  };

  test('names the first sources and the last targets, and not what only chooses', async () => {
    const hover = await hoverOf({
      First: hop('raw', 'one', 'a b', { a: 'row1.b > 0 ? row1.a : 0', b: 'row1.b' }),
      Second: hop('one', 'two'),
      Load: hop('two', 'three'),
      Last: hop('three', 'four', 'a b', { a: 'row1.b', b: 'row1.a' }),
    });
    expect(hover).toContain('\nStarts a in /raw.csv · through First, Second\nTo a in /three.csv\n');
    expect(hover).toContain('\nEnds b in /four.csv · through Last\nPath');
  });

  test('says so when an earlier job makes the value up', async () => {
    const hover = await hoverOf({ First: hop('raw', 'one', 'a b', { a: '1', b: 'row1.b' }), Load: hop('one', 'two') });
    expect(hover).toContain('Starts a in /one.csv · set to 1 · through First');
  });

  test('crosses a file by position', async () => {
    const hover = await hoverOf({ First: hop('raw', 'one'), Load: hop('one', 'two', 'b a') });
    expect(hover).toContain('Starts b in /raw.csv');
  });

  test('ends on a cycle, and says when it stops short', async () => {
    expect(await hoverOf({ Load: hop('one', 'two'), Back: hop('two', 'one') })).not.toMatch(/Starts|Ends/);
    const readers = Array.from({ length: 35 }, (_, n) => [`R${n}`, hop('two', `out${n}`)]);
    const hover = await hoverOf({ Load: hop('one', 'two'), ...Object.fromEntries(readers) });
    expect(hover.match(/through R/g)).toHaveLength(3);
    expect(hover).toContain('more jobs are on the way');
  });

  test("on a writer's column, shows the expression and does not point at itself", async () => {
    const hover = await hoverOf({ Load: hop('one', 'deep/two') }, 'originalDbColumnName="‸a"');
    expect(hover).toMatch(/^two\.csv\.a · [^\n]*\nrow1\.a\nFrom a in \/one.csv · identity\nTarget \/deep\/two.csv\n/);
    expect(hover).toMatch(/Path .*out\.a$/);
  });
});

describe('on a component', () => {
  test('gives its identity and its resolved query', async () => {
    const builder = salesJob({ id: 'order.id' }, { host: 'db', table: 'orders' }, '"select * from " + context.table');
    expect(await check(builder, 'componentName="tPostgresql‸Input"')).toMatchInlineSnapshot(`
      "tPostgresqlInput_1 · tPostgresqlInput
      Reads shop.public.orders in the namespace postgres://db:5432
      select * from orders"
    `);
  });

  test("sums up a mapper's table and the job", async () => {
    expect(await check(sales, '<output‸Tables')).toMatch(/^out · tMap_1 · 3 of 3 columns traced\nFrom /);
    expect(await check(sales, 'Process‸Type ')).toMatch(/^Load · 0\.1 · talend:\/\/shop[^]*Writes shop\.public\.sales/);
  });

  test('is silent between components and in a broken file', async () => {
    const client = await openFiles({ [LOAD]: sales.xml() });
    expect(await client.hover(LOAD, '<param‸eters>')).toBeUndefined();
    await client.type(LOAD, sales.xml().slice(0, -40));
    expect(await client.hover(LOAD, 'name="to‸tal" expression')).toBeUndefined();
  });
});

describe('on a context variable', () => {
  test('gives its value in each context, where it is used and where it is defined', async () => {
    const hover = await check(sales, 'context.ho‸st');
    expect(hover).toMatchInlineSnapshot(`
      "context.host · String
      Value db from the job's stored value
      Stored Dev: db (context in use)
       Prod: live"
    `);
    expect(await check(sales, '<contextParameter name="ho‸st"')).toBe(hover);
  });

  test('names the layer that gave the value, and links to it', async () => {
    const client = await openFiles(FAMILY);
    const hover = await client.hover(CHILD, 'context.d‸ir');
    expect(rendered(hover)).toContain('Value /passed from a caller (Parent)');
    expect(linksOf(hover)[0]!.href).toContain('Parent_0.1.item#L');
  });

  test("reads context files from the user's folders", async () => {
    const builder = copyJob('context.dir + "/a.csv"', { dir: '/own' }).settings({
      IMPLICIT_TCONTEXTLOAD: true,
      IMPLICT_USE_PROJECT_SETTINGS: false,
      FROM_FILE_FLAG_IMPLICIT_CONTEXT: true,
      IMPLICIT_TCONTEXTLOAD_FILE: '"/etc/etl/live.properties"',
      FIELDSEPARATOR: '"="',
    });
    const contextFolders = [temporaryFolder({ 'live.properties': 'dir=/live\n' })];
    const client = await openFiles({ [LOAD]: builder.xml() }, { contextFolders });
    expect(rendered(await client.hover(LOAD, 'context.d‸ir'))).toContain('Value /live from a context file');
  });

  test('shows what is supplied for another context, for a group, and for a variable that the job lacks', async () => {
    const group = 'SHOP/context/Hosts_0.1.item';
    const client = await openFiles({
      [LOAD]: copyJob('context.dir + context.extra', { dir: '/own' }).xml(),
      [group]: contextGroupXml({ Dev: { dir: '' } }),
      'talend-lineage.yaml': `contextValues:
        - { context: Prod, values: { dir: /live } }
        - { job: Other, values: { dir: /other } }
        - { values: { extra: /a.csv } }`,
    });
    const inJob = rendered(await client.hover(LOAD, 'context.d‸ir'));
    expect(inJob).toContain('Supplied /live by talend-lineage.yaml in the context Prod\nStored');
    expect(rendered(await client.hover(group, 'name="d‸ir"'))).toContain('/other by talend-lineage.yaml for Other');
    expect(rendered(await client.hover(LOAD, 'context.ex‸tra'))).toContain('Supplied /a.csv');
  });

  test("answers in a context group's file", async () => {
    const file = 'SHOP/context/Hosts_0.1.item';
    const client = await openFiles({ [file]: contextGroupXml({ Dev: { host: '' }, Prod: { host: 'live' } }) });
    expect(rendered(await client.hover(file, 'name="ho‸st"'))).toBe(
      'context.host · String · context group Hosts\nStored Dev: empty\n Prod: live',
    );
  });
});

test('marks an answer given before the callers are indexed as provisional', async () => {
  const client = new TestClient(temporaryFolder(FAMILY));
  await client.connect();
  expect(rendered(await client.hover(CHILD, 'context.d‸ir'))).toMatch(/^Provisional[^]*Value \/own/);
  await client.afterIndexing(() => client.connection.sendNotification('initialized', {}));
  expect(rendered(await client.hover(CHILD, 'context.d‸ir'))).toMatch(/^context\.dir[^]*Value \/passed/);
});

test('serves an archive, and links into it by a command', async () => {
  const archive = path.join(temporaryFolder(), 'an export (100%).zip');
  await writeZip(archive, { [LOAD]: sales.xml() });
  const client = await openFiles({}, { archives: [archive], clientCommands: true });
  const uri = URI.file(`${archive}/${LOAD}`).with({ scheme: 'talend-archive' }).toString();
  const { text } = await client.connection.sendRequest<{ text: string }>('workspace/textDocumentContent', { uri });
  expect(text).toBe(sales.xml());
  await client.type(uri, text);
  const links = linksOf(await client.hover(uri, 'name="to‸tal" expression'));
  const targets = links.map(({ href }) => JSON.parse(decodeURIComponent(URI.parse(href).query))[0].uri);
  expect(new Set(targets)).toEqual(new Set([uri]));
});

test.each([
  '[x](command:evil) ![x](http://a.test/i.png)',
  'a | b \\| [x](command:evil) || c \\\\| d',
  'a || <b>c</b> | d',
  '<img src=x> <b>x</b> &lt;',
  '` [x](command:evil) `` x ```',
  '\n```\n# [x](command:evil)\n',
  '**x** _x_ ~~x~~ \\[x\\](command:evil)\\',
  'http://a.test www.a.test a@a.test <http://a.test>',
])('shows %j as text', async (text) => {
  const literal = JSON.stringify(text);
  const builder = job()
    .context({ note: text }, 'Default')
    .node('tFileInputDelimited_1', { FILENAME: `"/in/" + ${literal}`, LABEL: text }, 'name')
    .map('tMap_1', {
      inputs: [{ name: 'row1' }],
      variables: { v: `row1.name + ${literal}` },
      outputs: [{ name: 'out', entries: { NAMED: `Var.v /* ${text} */ + context.note` }, filter: `f(${literal})` }],
    })
    .node('tLogRow_1')
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1')
    .flow('tMap_1', 'out', 'tLogRow_1');
  const xml = builder.xml().replaceAll('NAMED', escapeXml(text));
  const client = await openFiles({ [LOAD]: xml }, { clientCommands: true });
  for (const at of ['Var.‸v', 'context.no‸te', 'tFileInput‸Delimited"']) {
    const hover = await client.hover(LOAD, at);
    // A file's name is tidied, so only the other two hold the text as it was typed.
    if (!at.startsWith('tFile')) expect(rendered(hover)).toContain(text.replace(/\s+/g, ' ').trim());
    for (const type of ['html', 'image', 'heading', 'del']) expect(tokensOf(hover, type)).toEqual([]);
    for (const { href } of linksOf(hover))
      expect(href, hover).toMatch(/^command:talendLineage\.(openLocation|showGraph)\?/);
  }
});
