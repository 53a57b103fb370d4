import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readExport, run } from '../cli/run';
import { copy, post, sqlProject } from './project';
import { MARQUEZ, read } from './stored';

/** What openlineage-dbt 1.54 sent for a model `mart` that selects from `raw`, on PostgreSQL. */
function sendDbtModel(namespace: string) {
  const text = readFileSync(path.join(__dirname, 'dbt-model-event.json'), 'utf8');
  const event = JSON.parse(text.replaceAll('postgres://127.0.0.1:5610', namespace));
  return post('lineage', { ...event, eventTime: new Date().toISOString(), run: { runId: crypto.randomUUID() } });
}

async function upstreamOf(namespace: string, column: string) {
  const nodeId = `datasetField:${namespace}:dw.public.${column}`;
  const { graph } = await (await fetch(`${MARQUEZ}/api/v1/column-lineage?${new URLSearchParams({ nodeId })}`)).json();
  return [...new Set(graph.map(({ id }: { id: string }) => id.split('dw.public.')[1]))].sort();
}

test.each(['dbt', 'Talend'])('the walk leads through dbt and back when %s comes first', async (first) => {
  const project = sqlProject();
  project.setJob('Fill', copy('raw', 'source', 'amount'));
  project.setJob('Report', copy('report', 'mart', 'amount'));
  if (first === 'Talend') await project.emit('--changed-only');
  await sendDbtModel(project.namespace);
  // No job has changed, but the server's types have.
  await project.emit('--changed-only');
  const whole = ['mart:amount', 'raw:amount', 'report:amount', 'source:amount'];
  expect(await upstreamOf(project.namespace, 'report:amount')).toEqual(whole);

  await sendDbtModel(project.namespace);
  expect(await upstreamOf(project.namespace, 'report:amount')).toEqual(whole);
  expect((await project.emit('--changed-only')).stderr).toContain('Sent 0 of 0');
});

test("keeps another tool's columns and descriptions, and drops only its own", async () => {
  const project = sqlProject();
  await sendDbtModel(project.namespace);
  project.setJob('Patch', copy('mart', 'source', 'id, extra'));
  await project.emit();
  const columns = async () => (await project.table('mart')).fields.map(({ name, type }) => `${name} ${type}`).sort();
  expect(await columns()).toEqual(['amount numeric', 'extra unknown', 'id integer', 'note character varying(20)']);
  expect(await project.table('mart')).toMatchObject({
    description: 'Doubled amounts',
    fields: expect.arrayContaining([expect.objectContaining({ description: 'The key' })]),
  });
  project.setJob('Patch', copy('mart', 'source', 'id'));
  await project.emit();
  expect(await columns()).toEqual(['amount numeric', 'id integer', 'note character varying(20)']);
});

test("two projects that write one table keep each other's columns", async () => {
  const first = sqlProject();
  const second = sqlProject({ stamp: first.stamp, id: '_other' });
  first.setJob('First', copy('shared', 'a', 'id, x, y'));
  second.setJob('Second', copy('shared', 'a', 'id, z'));
  await first.emit();
  await second.emit();
  first.setJob('First', copy('shared', 'a', 'x'));
  await first.emit();
  expect((await first.table('shared')).fields.map(({ name }) => name).sort()).toEqual(['id', 'x', 'z']);
});

test('an emit with an alias and one without leave every list whole', async () => {
  const project = sqlProject();
  const alias = project.namespace.replace('example.com', 'example.net');
  project.setJob('Load', copy('b', 'a', 'x'));
  for (const namespaceAliases of [{ [project.namespace]: alias }, {}]) {
    project.configure({ namespaceAliases });
    await project.emit();
  }
  for (const each of [alias, project.namespace])
    expect(await read('namespaces', each, 'datasets')).toMatchObject({ totalCount: 2 });
});

test('does not write under a symlink that is stored already', async () => {
  const project = sqlProject();
  const alias = project.namespace.replace('example.com', 'example.net');
  project.setJob('Load', copy('b', 'a', 'x'));
  project.configure({ namespaceAliases: { [project.namespace]: alias } });
  await run(project.folder, ['export', '.', '--out', 'out']);
  await post('lineage', readExport(`${project.folder}/out`).completed[0]);
  await project.emit();

  project.configure({});
  const { status, stderr } = await project.tryEmit();
  expect([status, stderr]).toEqual([1, expect.stringContaining(`for a symlink to ${alias} dw.public.b`)]);
  for (const each of [alias, project.namespace]) await read('namespaces', each, 'datasets');
});
