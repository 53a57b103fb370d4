import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { CompletionItem } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { reads, writes } from '../naming/support';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { openFiles } from './support/client';
import { applyFix, CONFIGURATION, diagnosticsOf, fixesFor } from './support/fixes';
import { writeZip } from './support/zip';

const LOAD = 'process/Load_0.1.item';

test('a near miss is a problem until its quick fix is applied', async () => {
  const before = '# Ours\r\nrules:\r\n  missing-job: off # known\r\n';
  const client = await openFiles({ [LOAD]: writes('warehuose', 's.a').xml(), [CONFIGURATION]: before });
  const catalog = {
    source: 'dbt',
    datasets: [{ namespace: 'postgres://warehouse:5432', name: 'shop.s.a' }],
    faults: [],
  };
  expect(await client.connection.sendRequest('talendLineage/catalog', { catalog })).toMatchObject({ problemCount: 1 });
  const [alias] = await fixesFor(client, 'near-miss');
  expect(await applyFix(client, alias!, before)).toBe(
    `${before}namespaceAliases:\r\n  postgres://warehuose:5432: postgres://warehouse:5432\r\n`,
  );
  await client.until(() => [...client.diagnostics.values()].flat().length === 0);
});

test('a fix creates the configuration, and what it could not ask for is reported there', async () => {
  const client = await openFiles({ [LOAD]: reads('context.host', 's.a', job().context({ host: '' })).xml() });
  const fixes = await fixesFor(client, 'empty-context-variable');
  expect(fixes.map(({ title }) => title)).toEqual([
    'Supply context.host for Load in context Default…',
    'Supply context.host for every job in context Default…',
    'Switch off the rule empty-context-variable',
  ]);
  expect(fixes[0]!.edit!.documentChanges![0]).toMatchObject({ kind: 'create', uri: client.uri(CONFIGURATION) });
  await applyFix(client, fixes[0]!, '');
  await client.until(() => diagnosticsOf(client, 'invalid-configuration').length);
  expect(diagnosticsOf(client, 'invalid-configuration')).toMatchObject([{ message: 'Fill in this value.' }]);
});

test('in a window without a folder, the configuration of an archive lies beside it', async () => {
  const folder = temporaryFolder();
  await writeZip(`${folder}/export.zip`, { [LOAD]: reads('context.host', 's.a', job().context({ host: '' })).xml() });
  const client = await openFiles({}, { hasFolder: false, archives: [`${folder}/export.zip`] });
  expect(diagnosticsOf(client, 'invalid-configuration')).toEqual([]);
  const [fix] = await fixesFor(client, 'empty-context-variable');
  expect(fix!.edit!.documentChanges![0]).toMatchObject({ uri: URI.file(`${folder}/${CONFIGURATION}`).toString() });
  await client.until(() => client.log.includes('Watching for changes on disk.'));
  writeFileSync(`${folder}/${CONFIGURATION}`, 'contextValues:\n  - values: { host: db }\n');
  await client.until(() => diagnosticsOf(client, 'empty-context-variable').length === 0);
});

test('a code links to the line of its explanation', async () => {
  const client = await openFiles({ [LOAD]: reads('localhost', 's.a').xml() });
  const { fsPath, fragment } = URI.parse(diagnosticsOf(client, 'machine-local-name')[0]!.codeDescription!.href);
  expect(readFileSync(fsPath, 'utf8').split('\n')[Number(fragment.slice(1)) - 1]).toBe('### machine-local-name');
});

test.each([
  ['context: A\nname‸', 'context: A\nnamespaceAliases: '],
  ['rules:\n  near‸\ncontext: A', 'rules:\n  near-miss: \ncontext: A'],
  ['rules:\n  near-miss: ‸', 'rules:\n  near-miss: off'],
  ['context: ‸ # c', 'context: Prod # c'],
  ['nameCase:\n  postgres:/‸', 'nameCase:\n  postgres://db:5432: '],
  ['contextValues:\n  - con‸', 'contextValues:\n  - context: '],
  ['contextValues:\n  - job: A\n    values:\n      ‸', 'contextValues:\n  - job: A\n    values:\n      host: '],
  ['components:\n  iLog: { role: ‸ }', 'components:\n  iLog: { role: none }'],
])('completes %j', async (marked, expected) => {
  const client = await openFiles({ [LOAD]: reads('context.host', 's.a', job().context({ host: 'db' }, 'Prod')).xml() });
  const document = TextDocument.create('', '', 0, marked.replace('‸', ''));
  await client.type(CONFIGURATION, document.getText());
  const params = {
    textDocument: { uri: client.uri(CONFIGURATION) },
    position: document.positionAt(marked.indexOf('‸')),
  };
  const items = await client.connection.sendRequest<CompletionItem[]>('textDocument/completion', params);
  expect(items.map(({ textEdit }) => TextDocument.applyEdits(document, [textEdit as never]))).toContain(expected);
});
