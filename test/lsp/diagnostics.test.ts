import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { job } from '../support/job-builder';
import { openFiles, type TestClient } from './support/client';
import { DATABASE, FAMILY, LOAD, parentJob, salesJob } from './support/jobs';

const sound = salesJob({ id: 'order.id' }).xml();
const hostless = salesJob({ id: 'order.id' }, { host: '' }).xml();

const codes = (client: TestClient) => client.diagnostics.get(client.uri(LOAD))?.map(({ code }) => code);

test('reports one cause once, in a file that is not open, with what suffers from it', async () => {
  const client = await openFiles({ [LOAD]: hostless });
  const [problem, ...others] = client.diagnostics.get(client.uri(LOAD))!;
  expect(others).toEqual([]);
  expect(problem).toMatchObject({ code: 'empty-context-variable', severity: 1, source: 'talend-lineage' });
  const document = TextDocument.create('', '', 0, hostless);
  expect(document.getText(problem!.range)).toContain('<contextParameter name="host"');
  const related = problem!.relatedInformation!.map(({ location }) => document.getText(location.range));
  expect(related).toEqual(['context.host', 'context.host']);
});

test('follows unsaved edits', async () => {
  const client = await openFiles({ [LOAD]: hostless });
  await client.afterIndexing(() => client.type(LOAD, sound));
  expect(codes(client)).toEqual([]);
  await client.afterIndexing(() => client.type(LOAD, sound.replace('  <node', '<<<<<<< HEAD\n  <node')));
  expect(codes(client)).toEqual(['merge-conflict']);
  await client.afterIndexing(() => client.close(LOAD));
  expect(codes(client)).toEqual(['empty-context-variable']);
});

test('moves a problem whose line changes while its offset does not', async () => {
  const client = await openFiles({ [LOAD]: hostless });
  const line = () => client.diagnostics.get(client.uri(LOAD))![0]!.range.start.line;
  const before = line();
  await client.afterIndexing(() => client.type(LOAD, hostless.replace(' xmlns:xsi', '\nxmlns:xsi')));
  expect(line()).toBe(before + 1);
});

test('follows the chosen context', async () => {
  const client = await openFiles({ [LOAD]: hostless });
  const settings = { talendLineage: { context: 'Prod', contextFolders: 7 } };
  await client.afterIndexing(() =>
    client.connection.sendNotification('workspace/didChangeConfiguration', { settings }),
  );
  expect(codes(client)).toEqual([]);
  expect(client.statuses.at(-1)).toEqual({ jobCount: 1, context: 'Prod', contextNames: ['Dev', 'Prod'] });
});

test('clears the problems of a deleted file', async () => {
  const client = await openFiles({ [LOAD]: hostless, ...FAMILY });
  await client.until(() => client.log.includes('Watching for changes on disk.'));
  rmSync(path.join(client.root, LOAD));
  await client.until(() => codes(client)?.length === 0);
});

test('analyses again only a saved job and what depends on it', async () => {
  const client = await openFiles({ [LOAD]: sound, ...FAMILY });
  await client.until(() => client.log.includes('Watching for changes on disk.'));
  const analysedAfterSaving = async (file: string, text: string) => {
    await client.afterIndexing(() => writeFileSync(path.join(client.root, file), text));
    return /^Analysed (\d+)/.exec(client.log.at(-1)!)![1];
  };
  expect(await analysedAfterSaving(LOAD, hostless)).toBe('1');
  expect(await analysedAfterSaving('SHOP/process/Parent_0.1.item', parentJob('/other').xml())).toBe('2');
});

test('lists a handful of the places that suffer, and counts the rest', async () => {
  const many = job().context({ host: '' });
  for (let at = 1; at <= 30; at++) many.node(`tPostgresqlRow_${at}`, { ...DATABASE, QUERY: '"delete from sales"' });
  const client = await openFiles({ [LOAD]: many.xml() });
  const related = client.diagnostics.get(client.uri(LOAD))![0]!.relatedInformation!;
  expect(related).toHaveLength(6);
  expect(related.at(-1)!.message).toBe('And 25 more.');
});
