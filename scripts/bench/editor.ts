import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { StatusNotification } from '../../server/src/protocol/workspace';
import { PROBE } from './usage';

type Print = (name: string, result: string) => void;

/** A single start varies too much to compare two workspaces by it. */
const STARTS = 7;

/** Drives the language server over standard input and output, as an editor does, on a job of median size with a tMap. */
export async function measureEditor(
  cli: string,
  root: string,
  files: string[],
  print: Print,
  edits = 1000,
): Promise<void> {
  const file = typicalJob(files);
  print('First hover after the start', percentiles(await repeat(STARTS, () => hoverOnce(cli, root, file))));
  const started = performance.now();
  const server = new Server(cli, file);
  try {
    await server.start(root);
    await server.hover(0);

    const busy: number[] = [];
    while (!server.isIndexed) {
      busy.push(await timed(() => server.hover(busy.length)), await timed(() => server.lenses()));
      await setTimeout(50);
    }
    print('Full index', `${((performance.now() - started) / 1000).toFixed(1)} s`);
    print('Hover and lenses while indexing', percentiles(busy));
    print('Hover once indexed', percentiles(await repeat(300, (index) => server.hover(index))));
    print('Lenses once indexed', percentiles(await repeat(100, () => server.lenses())));
    print('An edit, until its problems are current', percentiles(await repeat(50, (index) => server.edit(index))));
    const before = await server.liveMegabytes();
    await repeat(edits, (index) => server.edit(index));
    const after = edits > 0 ? `, and ${(await server.liveMegabytes()).toFixed(1)} MB after ${edits} more edits` : '';
    print('Live heap', `${before.toFixed(1)} MB${after}`);
  } finally {
    server.stop();
  }
}

async function hoverOnce(cli: string, root: string, file: string): Promise<void> {
  const server = new Server(cli, file);
  try {
    await server.start(root);
    if (!(await server.hover(0))) throw new Error(`The hover in ${file} gave no answer.`);
  } finally {
    server.stop();
  }
}

class Server {
  isIndexed = false;
  private readonly process: ChildProcess;
  private readonly connection: MessageConnection;
  private readonly document: TextDocument;
  private readonly offsets: number[];
  private version = 1;
  private onIndexed?: () => void;

  constructor(cli: string, file: string) {
    const text = readFileSync(file, 'utf8');
    this.document = TextDocument.create(URI.file(file).toString(), 'talend-item', this.version, text);
    this.offsets = [...text.matchAll(MAPPED_COLUMN)].map((found) => found.index + found[0].length);
    this.process = spawn(process.execPath, ['--expose-gc', '--require', PROBE, cli, 'lsp', '--stdio'], {
      stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
    });
    const { stdin, stdout } = this.process;
    if (!stdin || !stdout) throw new Error('The language server did not start.');
    this.connection = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    this.connection.onNotification(StatusNotification.method, ({ indexing }: { indexing?: unknown }) => {
      if (indexing) return;
      this.isIndexed = true;
      this.onIndexed?.();
    });
    this.connection.listen();
  }

  async start(root: string): Promise<void> {
    const { uri, languageId, version } = this.document;
    await this.connection.sendRequest('initialize', {
      processId: null,
      rootUri: URI.file(root).toString(),
      capabilities: {},
    });
    await this.connection.sendNotification('initialized', {});
    await this.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId, version, text: this.document.getText() },
    });
  }

  hover(index: number): Promise<unknown> {
    const position = this.document.positionAt(this.offsets[index % this.offsets.length] ?? 0);
    return this.connection.sendRequest('textDocument/hover', { textDocument: { uri: this.document.uri }, position });
  }

  lenses(): Promise<unknown> {
    return this.connection.sendRequest('textDocument/codeLens', { textDocument: { uri: this.document.uri } });
  }

  /** Gives a mapper's expression a text that it has not had before. */
  async edit(index: number): Promise<void> {
    const indexed = new Promise<void>((resolve) => (this.onIndexed = resolve));
    const [text, offset] = [this.document.getText(), this.offsets[index % this.offsets.length]];
    const textDocument = { uri: this.document.uri, version: ++this.version };
    const contentChanges = [{ text: `${text.slice(0, offset)}${this.version} + ${text.slice(offset)}` }];
    await this.connection.sendNotification('textDocument/didChange', { textDocument, contentChanges });
    await indexed;
  }

  async liveMegabytes(): Promise<number> {
    this.process.send('measure');
    const [bytes] = (await once(this.process, 'message')) as [number];
    return bytes / 2 ** 20;
  }

  stop(): void {
    this.connection.dispose();
    this.process.kill();
  }
}

const MAPPED_COLUMN = /<mapperTableEntries [^>]*?expression="(?=\w)/g;

function typicalJob(files: string[]): string {
  const bySize = files.map((file) => ({ file, size: statSync(file).size })).sort((a, b) => a.size - b.size);
  const candidates = [...bySize.slice(bySize.length >> 1), ...bySize];
  const found = candidates.find(({ file }) => readFileSync(file, 'utf8').search(MAPPED_COLUMN) >= 0);
  if (!found) throw new Error('No job has a tMap to hover on.');
  return found.file;
}

async function timed(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

async function repeat(count: number, action: (index: number) => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) times.push(await timed(() => action(index)));
  return times;
}

function percentiles(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): string => (sorted[Math.ceil(sorted.length * share) - 1] ?? 0).toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, longest ${at(1)} ms`;
}
