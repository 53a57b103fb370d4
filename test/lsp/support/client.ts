import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  createConnection,
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ClientCapabilities,
  type CodeLens,
  type Diagnostic,
  type Hover,
  type MarkupContent,
  type MessageConnection,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { serve } from '../../../server/src/lsp/server';
import type { InitializationOptions, Status, TreeNode } from '../../../server/src/protocol/workspace';
import { temporaryFolder } from '../../support/temporary-folder';

export interface ClientOptions extends InitializationOptions {
  /** Runs the built command in a process of its own. By default the server runs in memory. */
  overStdio?: boolean;
  capabilities?: ClientCapabilities;
  hasFolder?: boolean;
}

/** Starts a server on a new folder with these files, and waits until it has indexed them. */
export async function openFiles(files: Record<string, string>, options: ClientOptions = {}): Promise<TestClient> {
  const client = new TestClient(temporaryFolder(files));
  await client.afterIndexing(() => client.start(options));
  return client;
}

/** A plain LSP client. It names methods by their strings, so that renaming one fails a test. */
export class TestClient {
  readonly diagnostics = new Map<string, Diagnostic[]>();
  /** The server's log messages and standard error. */
  readonly log: string[] = [];
  readonly statuses: Status[] = [];
  connection!: MessageConnection;
  private readonly openTexts = new Map<string, string>();
  private version = 0;

  constructor(readonly root: string) {}

  async start(options: ClientOptions = {}): Promise<void> {
    await this.connect(options);
    await this.connection.sendNotification('initialized', {});
  }

  /** Stops short of `initialized`, before which the server does not index. */
  async connect(options: ClientOptions = {}): Promise<void> {
    const { overStdio, capabilities = {}, hasFolder = true, ...initializationOptions } = options;
    const connection = (this.connection = overStdio ? this.spawnServer() : serveInMemory());
    connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }: PublishDiagnosticsParams) => {
      this.diagnostics.set(uri, diagnostics);
    });
    connection.onNotification('window/logMessage', ({ message }) => void this.log.push(message));
    connection.onNotification('talendLineage/status', (status: Status) => void this.statuses.push(status));
    connection.listen();
    const rootUri = hasFolder ? URI.file(this.root).toString() : null;
    await connection.sendRequest('initialize', { processId: null, rootUri, capabilities, initializationOptions });
    onTestFinished(async () => void (await connection.sendRequest('shutdown')));
  }

  async afterIndexing(change: () => unknown): Promise<void> {
    const seen = this.statuses.length;
    await change();
    await this.until(() => this.statuses.slice(seen).some((status) => !status.indexing));
  }

  async until(condition: () => unknown): Promise<void> {
    await expect.poll(condition, { timeout: 30_000, interval: 10 }).toBeTruthy();
  }

  /** Takes a path from the root, or a URI. */
  uri(file: string): string {
    return /^[\w-]+:/.test(file) ? file : URI.file(path.join(this.root, file)).toString();
  }

  text(file: string): string {
    return this.openTexts.get(this.uri(file)) ?? readFileSync(URI.parse(this.uri(file)).fsPath, 'utf8');
  }

  /** Opens the file with this text, or changes it, without saving. */
  async type(file: string, text: string): Promise<void> {
    const textDocument = { uri: this.uri(file), version: ++this.version };
    const isOpen = this.openTexts.has(textDocument.uri);
    this.openTexts.set(textDocument.uri, text);
    await (isOpen
      ? this.connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
      : this.connection.sendNotification('textDocument/didOpen', {
          textDocument: { ...textDocument, languageId: 'talend-item', text },
        }));
  }

  async close(file: string): Promise<void> {
    this.openTexts.delete(this.uri(file));
    await this.connection.sendNotification('textDocument/didClose', { textDocument: { uri: this.uri(file) } });
  }

  /** `at` is an offset, or a piece of the file's text with `‸` for the cursor. Gives the Markdown. */
  async hover(file: string, at: string | number): Promise<string | undefined> {
    const text = this.text(file);
    if (typeof at === 'string') expect(text).toContain(at.replace('‸', ''));
    const offset = typeof at === 'number' ? at : text.indexOf(at.replace('‸', '')) + at.indexOf('‸');
    const position = TextDocument.create('', '', 0, text).positionAt(offset);
    const textDocument = { uri: this.uri(file) };
    const hover = await this.connection.sendRequest<Hover | null>('textDocument/hover', { textDocument, position });
    return (hover?.contents as MarkupContent | undefined)?.value;
  }

  lenses(file: string): Promise<CodeLens[]> {
    return this.connection.sendRequest('textDocument/codeLens', { textDocument: { uri: this.uri(file) } });
  }

  children(parent?: string): Promise<TreeNode[]> {
    return this.connection.sendRequest('talendLineage/children', { parent });
  }

  /** The text of a file's zero-based line. */
  line(file: string, line: number): string {
    return this.text(file).split('\n')[line]!.trim();
  }

  private spawnServer(): MessageConnection {
    const server = spawn(process.execPath, ['dist/cli.js', 'lsp', '--stdio']);
    server.stderr.on('data', (chunk) => this.log.push(String(chunk)));
    onTestFinished(async () => {
      server.stdin.end();
      if (server.exitCode === null) await once(server, 'exit');
    });
    return createMessageConnection(server.stdout, server.stdin);
  }
}

function serveInMemory(): MessageConnection {
  const [up, down] = [new PassThrough(), new PassThrough()];
  serve(createConnection(new StreamMessageReader(up), new StreamMessageWriter(down)));
  return createMessageConnection(down, up);
}
