import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { job } from '../../support/job-builder';
import { writeZip } from '../../lsp/support/zip';
import { AMOUNT_ENTRY, LOAD_SALES } from '../support/example';
import { retry } from '../support/retry';

const root = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
const inWorkspace = (file: string) => vscode.Uri.file(path.join(root, file));
const loadSales = inWorkspace(LOAD_SALES);
const broken = inWorkspace('RETAIL_DW/process/reporting/ExportSubscribers_0.1.item');
const { executeCommand } = vscode.commands;

const eventually = <T>(check: () => T | Promise<T>): Promise<T> => retry(check, { timeoutMs: 60_000, pauseMs: 100 });

async function hoverAt(uri: vscode.Uri, text: string): Promise<string> {
  const document = await vscode.workspace.openTextDocument(uri);
  const position = document.positionAt(document.getText().indexOf(text) + text.length - 2);
  const hovers = await executeCommand<vscode.Hover[]>('vscode.executeHoverProvider', uri, position);
  const markdown = hovers.flatMap((hover) => hover.contents).map((part) => (part as vscode.MarkdownString).value);
  return markdown.join('').replaceAll('\\_', '_');
}

async function withSetting(key: string, value: unknown, action: () => Promise<void>): Promise<void> {
  const set = (to: unknown) => vscode.workspace.getConfiguration('talendLineage').update(key, to, true);
  await set(value);
  await action().finally(() => set(undefined));
}

/** A code that links to its explanation is an object. */
const codesOf = (uri: vscode.Uri) =>
  vscode.languages.getDiagnostics(uri).map(({ code }) => (typeof code === 'object' ? code.value : code));

const copyJob = (expression: string) =>
  job()
    .node('tFileInputDelimited_1', { FILENAME: '"/in/people.csv"' }, 'name')
    .map('tMap_1', { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { label: expression } }] })
    .node('tFileOutputDelimited_1', { FILENAME: '"/out/labels.csv"' }, 'label')
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1')
    .flow('tMap_1', 'out', 'tFileOutputDelimited_1')
    .xml();

describe('Talend Lineage', () => {
  it('starts by itself and reports the problem of a file that is not open', async () => {
    await eventually(() => assert.deepEqual(codesOf(broken), ['empty-context-variable']));
    assert.ok(vscode.languages.getDiagnostics(broken)[0]!.relatedInformation!.length > 0);
  });

  it('traces a column in a hover, whose links lead to the steps', async () => {
    assert.equal((await vscode.workspace.openTextDocument(loadSales)).languageId, 'talend-item');
    const hover = await hoverAt(loadSales, AMOUNT_ENTRY);
    assert.match(hover, /unit_price.*shop\.sales\.order_lines/);
    const [, command, query] = /\[Var\.amount\]\(command:([\w.]+)\?(\S+)/.exec(hover)!;
    await executeCommand(command!, ...JSON.parse(decodeURIComponent(query!)));
    const { document, selection } = vscode.window.activeTextEditor!;
    assert.match(document.lineAt(selection.start).text, /name="amount" expression/);
  });

  it('shows lenses whose commands all exist', async () => {
    const lenses = await executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', loadSales);
    const known = await vscode.commands.getCommands();
    assert.ok(lenses.some((lens) => lens.command!.title === 'sales: 8 of 8 columns traced'));
    for (const lens of lenses) assert.ok(known.includes(lens.command!.command), lens.command!.title);
  });

  it('navigates: definition, references, calls, outline and symbols', async () => {
    const document = await vscode.workspace.openTextDocument(loadSales);
    const at = (text: string) => document.positionAt(document.getText().indexOf(text) + text.length - 2);
    const files = (uris: vscode.Uri[]) => [...new Set(uris.map(({ fsPath }) => path.basename(fsPath, '_0.1.item')))];
    const ask = <T>(command: string, ...args: unknown[]) => executeCommand<T[]>(`vscode.${command}`, ...args);

    const [definition] = await ask<vscode.Location>('executeDefinitionProvider', loadSales, at('"Var.amount'));
    assert.match(document.lineAt(definition!.range.start).text, /name="amount" expression/);
    const references = await ask<vscode.Location>('executeReferenceProvider', loadSales, at(AMOUNT_ENTRY));
    assert.deepEqual(files(references.map(({ uri }) => uri)).sort(), ['BuildMonthlyRevenue', 'LoadSales']);
    const [item] = await ask<vscode.CallHierarchyItem>('prepareCallHierarchy', loadSales, at(AMOUNT_ENTRY));
    const callers = await ask<vscode.CallHierarchyIncomingCall>('provideIncomingCalls', item);
    assert.deepEqual(files(callers.map(({ from }) => from.uri)), ['NightlyLoad']);
    const outline = await ask<vscode.DocumentSymbol>('executeDocumentSymbolProvider', loadSales);
    assert.ok(outline.some(({ children }) => children.some(({ name }) => name === 'Var')));
    const symbols = await ask<vscode.SymbolInformation>('executeWorkspaceSymbolProvider', 'amount_eur');
    assert.ok(symbols.some(({ name }) => name === 'fact_sales.amount_eur'));
  });

  it('traces from the cursor, and copies the result without absolute paths', async () => {
    const editor = await vscode.window.showTextDocument(loadSales);
    const cursor = editor.document.positionAt(editor.document.getText().indexOf(AMOUNT_ENTRY) - 3);
    editor.selection = new vscode.Selection(cursor, cursor);
    await executeCommand('talendLineage.traceUpstream');
    await executeCommand('talendLineage.copyResults', 'JSON');
    const { nodes, edges } = JSON.parse(await vscode.env.clipboard.readText());
    assert.equal(nodes[0].column, 'amount_eur');
    assert.equal(edges[0].location.file, LOAD_SALES);
    await executeCommand('talendLineage.clearResults');
  });

  it('finds a name, and the usages of what it found', async () => {
    const copied = async () => {
      await executeCommand('talendLineage.copyResults', 'Text');
      return vscode.env.clipboard.readText();
    };
    await executeCommand('talendLineage.find', 'unit_pri');
    assert.match(await copied(), /^column .*order_lines:unit_price +RETAIL_DW/);
    await executeCommand('talendLineage.findUsages', { ref: { dataset: 'order_lines', column: 'unit_price' } });
    assert.match(await copied(), /LoadSales tDBInput_1: selected +RETAIL_DW[^]*Affected downstream/);
    await executeCommand('talendLineage.clearResults');
  });

  it('answers from unsaved text', async () => {
    const editor = await vscode.window.showTextDocument(loadSales);
    const at = editor.document.positionAt(editor.document.getText().indexOf('Var.amount.multiply'));
    await editor.edit((edit) => edit.insert(at, 'line.sku + '));
    await eventually(async () => assert.match(await hoverAt(loadSales, AMOUNT_ENTRY), /\[sku\]/));
    await executeCommand('workbench.action.revertAndCloseActiveEditor');
    await eventually(async () => assert.doesNotMatch(await hoverAt(loadSales, AMOUNT_ENTRY), /\[sku\]/));
  });

  it('follows the context setting', async () => {
    await withSetting('context', 'Prod', async () => {
      await eventually(() => assert.deepEqual(codesOf(broken), []));
      assert.match(await hoverAt(loadSales, AMOUNT_ENTRY), /\/data\/prod\//);
    });
    await eventually(() => assert.equal(codesOf(broken).length, 1));
  });

  it('notices files that come and go on disk', async () => {
    const truncated = inWorkspace('RETAIL_DW/process/Truncated_0.1.item');
    writeFileSync(truncated.fsPath, readFileSync(loadSales.fsPath, 'utf8').slice(0, 3000));
    await eventually(() => assert.deepEqual(codesOf(truncated), ['unreadable-file']));
    rmSync(truncated.fsPath);
    await eventually(() => assert.deepEqual(codesOf(truncated), []));
  });

  it('answers at the end of a very long line', async () => {
    const long = vscode.Uri.file(path.join(root, '../Long_0.1.item'));
    writeFileSync(long.fsPath, copyJob(`"${'x'.repeat(300_000)}" + row1.name`));
    assert.match(await hoverAt(long, '+ row1.name'), /people\.csv/);
  });

  it('previews events, with parents only when asked', async () => {
    const preview = async () => {
      await executeCommand('talendLineage.previewEvents', loadSales);
      const events: { eventType: string; job: { name: string } }[] = JSON.parse(
        vscode.window.activeTextEditor!.document.getText(),
      );
      return events.filter((event) => event.eventType === 'COMPLETE').map((event) => event.job.name);
    };
    assert.deepEqual(await preview(), ['LoadSales']);
    await withSetting('nestChildJobs', true, async () => {
      assert.deepEqual(await preview(), ['NightlyLoad', 'LoadSales']);
    });
  });

  it('sends the rest of a folder when the server refuses one job, and that one later', async () => {
    let refused = 'LoadCustomers';
    const server = createServer(async (request, response) => {
      if (request.method !== 'POST') return void response.writeHead(404).end();
      const event = (await json(request)) as { job: { name: string } };
      response.writeHead(event.job.name === refused ? 422 : 201).end();
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await withSetting('marquez.url', url, async () => {
      const summary = await executeCommand<string>('talendLineage.emit', inWorkspace('RETAIL_DW/process/warehouse'));
      assert.match(summary, /^Sent the lineage of 1 of 2 jobs to .* LoadCustomers failed\. HTTP 422.*Kept 2 events/);
      refused = '';
      assert.match(await executeCommand<string>('talendLineage.sendKeptEvents'), /^Sent the lineage of LoadCustomers/);
      assert.match(await executeCommand<string>('talendLineage.sendKeptEvents'), /^No events are kept/);
      await withSetting('delivery.changedOnly', true, async () => {
        assert.match(await executeCommand<string>('talendLineage.emit', loadSales), /^Nothing has changed/);
      });
    }).finally(() => server.close());
  });

  it('reads an export archive in place', async () => {
    const archive = path.join(root, '../exports/my export.zip');
    mkdirSync(path.dirname(archive));
    await writeZip(archive, { 'ZIPPED/process/Labels_0.1.item': copyJob('row1.name.trim()') });
    await executeCommand('talendLineage.openArchive', vscode.Uri.file(archive));
    const entry = vscode.Uri.file(`${archive}/ZIPPED/process/Labels_0.1.item`).with({ scheme: 'talend-archive' });
    await eventually(async () => assert.match(await hoverAt(entry, 'row1.name.trim'), /people\.csv.*transformation/));
    assert.equal(vscode.workspace.fs.isWritableFileSystem(entry.scheme) ?? false, false);
    await executeCommand('talendLineage.closeArchive');
  });

  it('restarts a server that dies', async () => {
    const started: ChildProcess[] = [];
    const record = (message: unknown) => started.push((message as { process: ChildProcess }).process);
    const servers = () => started.filter((child) => child.spawnargs.includes('lsp'));
    subscribe('child_process', record);
    await executeCommand('talendLineage.restart');
    await eventually(() => assert.equal(codesOf(broken).length, 1));
    servers()[0]!.kill('SIGKILL');
    await eventually(() => assert.equal(servers().length, 2));
    unsubscribe('child_process', record);
    await eventually(async () => assert.match(await hoverAt(loadSales, AMOUNT_ENTRY), /unit_price/));
    await eventually(() => assert.equal(codesOf(broken).length, 1));
  });
});
