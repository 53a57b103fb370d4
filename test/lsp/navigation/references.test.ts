import { expect, test } from 'vitest';
import type { CallHierarchyIncomingCall, CallHierarchyItem, CallHierarchyOutgoingCall } from 'vscode-languageserver';
import { job } from '../../support/job-builder';
import { temporaryFolder } from '../../support/temporary-folder';
import { openFiles, TestClient } from '../support/client';
import { LOAD } from '../support/jobs';
import { cursor, locations, REPORT, reportJob, runJobSettings, SALES, shown } from './support';

const references = (client: TestClient, file: string, at: string, includeDeclaration = false) =>
  locations(client, 'textDocument/references', file, at, { context: { includeDeclaration } });
const components = (found: string[]) => found.map((each) => each.split(':')[0]);

test("a dataset's readers and writers are found across projects, even before indexing has begun", async () => {
  const client = new TestClient(temporaryFolder(SALES));
  await client.connect();
  expect(await references(client, LOAD, '&quot;sa‸les')).toEqual([
    'Load tPostgresqlOutput_1',
    'Report tPostgresqlInput_1',
  ]);
});

test("a column's references leave out the jobs that read other columns, but not those that read them all", async () => {
  const client = await openFiles({
    ...SALES,
    'BI/process/Ids_0.1.item': reportJob('"select id from sales"', 'id').xml(),
    'BI/process/Filtered_0.1.item': reportJob('"select id from sales where TOTAL > 0"', 'id').xml(),
    'BI/process/Everything_0.1.item': reportJob('"select * from sales"', 'all:Dynamic').xml(),
  });
  const expected = [
    'Load tPostgresqlOutput_1',
    'Everything tPostgresqlInput_1',
    'Filtered tPostgresqlInput_1',
    'Report tPostgresqlInput_1',
  ];
  expect(components(await references(client, REPORT, '<column key="false" name="to‸tal"'))).toEqual(expected);
  expect(components(await references(client, REPORT, 'id, to‸tal from'))).toEqual(expected);
  expect(components(await references(client, LOAD, '<mapperTableEntries name="to‸tal"'))).toEqual(expected);
});

test('a column and a variable are found in the expressions of their job', async () => {
  const client = await openFiles(SALES);
  expect(await references(client, LOAD, 'Var.dou‸bled', true)).toEqual([
    'Load tMap_1: <mapperTableEntries doubled>',
    'Load tMap_1: Var.doubled',
  ]);
  const ofId = await references(client, LOAD, 'expression="order.i‸d"');
  expect(ofId.filter((each) => each.includes('tMap_1'))).toEqual(['Load tMap_1: order.id', 'Load tMap_1: order.id']);
  expect(await references(client, LOAD, 'name="ho‸st"')).toEqual([
    'Load tPostgresqlInput_1: context.host',
    'Load tMap_1: context.host',
    'Load tPostgresqlOutput_1: context.host',
  ]);
});

const [MAIN, STEP, RUNNER] = ['P/process/Main_0.1.item', 'P/process/Step_0.1.item', 'P/joblets/Runner_0.1.item'];
const CALLS = {
  [MAIN]: job().node('tRunJob_1', runJobSettings('Step')).node('tRunJob_2', runJobSettings('Step')).xml(),
  [STEP]: job().node('tRunJob_1', runJobSettings('Main')).node('tRunJob_2', runJobSettings('Missing')).xml(),
  'P/process/Indirect_0.1.item': job().node('Runner_1').xml(),
  [RUNNER]: job().node('tRunJob_9', runJobSettings('Step')).jobletXml(),
};

test('the callers of a job and the users of a joblet are its references', async () => {
  const client = await openFiles(CALLS);
  const callers = ['Runner tRunJob_9', 'Main tRunJob_1', 'Main tRunJob_2'];
  expect(await references(client, STEP, 'Process‸Type')).toEqual(callers);
  expect(await references(client, MAIN, 'value="St‸ep"')).toEqual(callers);
  expect(await references(client, RUNNER, 'Joblet‸Process')).toEqual(['Indirect Runner_1']);
});

test('the call hierarchy goes both ways, through joblets and around cycles', async () => {
  const client = await openFiles(CALLS);
  const ask = <T>(method: string, params: object) => client.connection.sendRequest<T[]>(method, params);
  const prepare = (file: string, at: string) =>
    ask<CallHierarchyItem>('textDocument/prepareCallHierarchy', cursor(client, file, at));
  const [item] = await prepare(MAIN, 'value="St‸ep"');
  expect(await prepare(STEP, 'Process‸Type')).toEqual([item]);

  const incoming = await ask<CallHierarchyIncomingCall>('callHierarchy/incomingCalls', { item });
  expect(incoming.map(({ from, fromRanges }) => fromRanges.map((range) => shown(client, { ...from, range })))).toEqual([
    ['Indirect Runner_1'],
    ['Main tRunJob_1', 'Main tRunJob_2'],
  ]);
  const outgoing = await ask<CallHierarchyOutgoingCall>('callHierarchy/outgoingCalls', { item });
  expect(outgoing.map(({ to }) => to.name)).toEqual(['Main']);
});
