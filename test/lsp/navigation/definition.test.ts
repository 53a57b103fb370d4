import { expect, test } from 'vitest';
import { contextGroupXml, job } from '../../support/job-builder';
import { openFiles, type TestClient } from '../support/client';
import { DATABASE, FAMILY, LOAD } from '../support/jobs';
import { locations, SALES } from './support';

const definition = (client: TestClient, file: string, at: string) =>
  locations(client, 'textDocument/definition', file, at);

test('a column in an expression leads to where it is declared', async () => {
  const client = await openFiles(SALES);
  const check = async (at: string, ...expected: string[]) =>
    expect(await definition(client, LOAD, at)).toEqual(expected);
  await check('expression="order.i‸d"', 'Load tPostgresqlInput_1: <column id>');
  await check('fx.rate‸', 'Load tFileInputDelimited_1: <column rate>');
  await check('Var.dou‸bled', 'Load tMap_1: <mapperTableEntries doubled>');
  await check('V‸ar.doubled', 'Load tMap_1: <varTables Var>');
  await check('f‸x.rate', 'Load tFileInputDelimited_1');
  await check('<mapperTableEntries name="ra‸te"', 'Load tFileInputDelimited_1: <column rate>');
  await check('source="tMa‸p_1"', 'Load tMap_1');
  // In a string it is no column, so the cursor is only on the entry that holds it.
  await check('&quot;order.i‸d is', 'Load tMap_1: <mapperTableEntries origin>');
});

test('unsaved text counts, and a column that does not exist leads nowhere', async () => {
  const client = await openFiles(SALES);
  await client.type(LOAD, SALES[LOAD].replace('fx.rate', 'fx.code + fx.gone'));
  expect(await definition(client, LOAD, 'fx.co‸de')).toEqual(['Load tFileInputDelimited_1: <column code>']);
  expect(await definition(client, LOAD, 'fx.go‸ne')).toEqual([]);
  await client.type(LOAD, SALES[LOAD].slice(0, 900));
  expect(await definition(client, LOAD, 'context.ho‸st')).toEqual([]);
});

test('Java code and the globals of components lead to their sources', async () => {
  const code =
    'output_row.name = input_row.name + globalMap.get("row1.name") + globalMap.get("tFileList_10_CURRENT_FILE");';
  const xml = job()
    .node('tFileList_1')
    .node('tFileList_10')
    .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'name')
    .node('tJavaRow_1', { CODE: code }, 'name')
    .flow('tFileInputDelimited_1', 'row1', 'tJavaRow_1')
    .xml();
  const client = await openFiles({ [LOAD]: xml });
  expect(await definition(client, LOAD, 'input_row.na‸me')).toEqual(['Load tFileInputDelimited_1: <column name>']);
  expect(await definition(client, LOAD, 'row1.na‸me')).toEqual(['Load tFileInputDelimited_1: <column name>']);
  expect(await definition(client, LOAD, 'output_row.na‸me')).toEqual(['Load tJavaRow_1: <column name>']);
  expect(await definition(client, LOAD, '10_CURR‸ENT')).toEqual(['Load tFileList_10']);
});

test("a context variable leads to the context in use, and to a caller's value", async () => {
  const client = await openFiles({ ...SALES, ...FAMILY }, { context: 'Prod' });
  const params = { textDocument: { uri: client.uri(LOAD) }, position: { line: 0, character: 0 } };
  expect(await client.connection.sendRequest('textDocument/definition', params)).toEqual([]);
  expect(await definition(client, LOAD, 'context.ho‸st')).toEqual(['Load: <contextParameter host>']);
  expect(await definition(client, 'SHOP/process/sub/Child_0.1.item', 'context.d‸ir')).toEqual([
    'Child: <contextParameter dir>',
    'Parent tRunJob_1: &quot;/passed&quot;',
  ]);
});

test("a job's copy of a variable leads to its context group", async () => {
  const client = await openFiles({
    [LOAD]: job().context({ host: 'db' }, 'Default', '_group').node('tJava_1').xml(),
    'SHOP/context/Shared_0.1.item': contextGroupXml({ Default: { host: 'db' } }),
    'SHOP/context/Shared_0.1.properties':
      '<xmi:XMI><TalendProperties:Property id="_group" label="Shared" version="0.1"/><TalendProperties:ContextItem/></xmi:XMI>',
  });
  expect(await definition(client, LOAD, 'name="ho‸st"')).toEqual(['Shared: <contextParameter host>']);
});

test("a tRunJob leads to its child, and a passed name to the child's variable", async () => {
  const client = await openFiles(FAMILY);
  const parent = 'SHOP/process/Parent_0.1.item';
  expect(await definition(client, parent, 'value="Ch‸ild"')).toEqual(['Child']);
  expect(await definition(client, parent, 'value="d‸ir"')).toEqual(['Child: <contextParameter dir>']);
});

test('a joblet use leads to the joblet, and a borrowed connection to its component, inside a joblet too', async () => {
  const borrowing = {
    USE_EXISTING_CONNECTION: true,
    CONNECTION: 'tPostgresqlConnection_1',
    QUERY: '"select a from t"',
  };
  const joblet = 'SHOP/joblets/Audit_0.1.item';
  const client = await openFiles({
    [LOAD]: job()
      .node('tPostgresqlConnection_1', DATABASE)
      .node('tPostgresqlInput_1', borrowing, 'a')
      .node('Audit_1')
      .xml(),
    [joblet]: job()
      .node('tPostgresqlInput_2', borrowing, 'a')
      .node('tJavaRow_1', { CODE: 'output_row.a = row1.a;' }, 'a')
      .flow('tPostgresqlInput_2', 'row1', 'tJavaRow_1')
      .jobletXml(),
  });
  expect(await definition(client, LOAD, 'componentName="Au‸dit"')).toEqual(['Audit']);
  const setting = 'name="CONNECTION" value="tPost‸gres';
  expect(await definition(client, LOAD, setting)).toEqual(['Load tPostgresqlConnection_1']);
  expect(await definition(client, joblet, setting)).toEqual(['Load tPostgresqlConnection_1']);
  expect(await definition(client, joblet, 'row1.‸a')).toEqual(['Audit tPostgresqlInput_2: <column a>']);
});
