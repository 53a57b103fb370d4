import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { Disposable, EventEmitter, RelativePattern, Uri, window, workspace } from 'vscode';
import type { OtherSource } from '../../../server/src/model/catalog';
import type { Match, Picture } from '../../../server/src/model/picture';
import {
  GraphSearchRequest,
  GraphSourceRequest,
  PictureRequest,
  type ViewParams,
} from '../../../server/src/protocol/graph';
import { askFolder } from '../asking';
import type { Marquez } from '../events/marquez';
import { readFromMarquez } from '../events/read-marquez';
import type { LanguageServer } from '../language-server';
import type { SourceChoice } from './view-file';

export interface Services {
  server: LanguageServer;
  marquez: Marquez;
}

/** An export writes its files one after another. */
const SETTLE_MS = 500;

/** Where one panel's pictures come from. The inside of a job always comes from the workspace. */
export class Source implements Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: Disposable[] = [this.changed];
  private readonly name = randomUUID();
  /** Marquez is read once, though a server that was restarted must be told again. */
  private read?: Promise<OtherSource>;
  private told?: Promise<void>;
  private settling?: NodeJS.Timeout;

  constructor(
    readonly choice: SourceChoice,
    private readonly services: Services,
  ) {
    const { server } = services;
    const update = (): void => {
      if (typeof server.status === 'string') this.told = undefined;
      else if (!server.status.indexing) this.changed.fire();
    };
    this.subscriptions.push(server.onDidChangeStatus(update), server.onDidChangeRuns(update));
    if (choice.kind === 'export') this.watch(choice.folder);
  }

  get label(): string {
    const { choice } = this;
    return choice.kind === 'export'
      ? `Export: ${path.basename(choice.folder)}`
      : choice.kind === 'marquez'
        ? 'Marquez'
        : 'Workspace';
  }

  async picture(params: ViewParams): Promise<Picture> {
    return this.services.server.request(PictureRequest, await this.withSource(params));
  }

  async search(text: string, params: ViewParams): Promise<Match[]> {
    return this.services.server.request(GraphSearchRequest, { ...(await this.withSource(params)), text });
  }

  dispose(): void {
    clearTimeout(this.settling);
    void this.told
      ?.then(() => this.services.server.request(GraphSourceRequest, { name: this.name }))
      .catch(() => undefined);
    Disposable.from(...this.subscriptions).dispose();
  }

  private async withSource(params: ViewParams): Promise<ViewParams> {
    const { choice, name, services } = this;
    if (choice.kind === 'workspace' || params.view.inside) return params;
    this.read ??= choice.kind === 'export' ? Promise.resolve({ path: choice.folder }) : fromMarquez(services.marquez);
    await (this.told ??= this.read.then((source) => services.server.request(GraphSourceRequest, { name, source })));
    return { ...params, source: name };
  }

  private watch(folder: string): void {
    const watcher = workspace.createFileSystemWatcher(
      new RelativePattern(Uri.file(folder), '**/*.{json,jsonl,ndjson}'),
    );
    const reread = (): void => {
      clearTimeout(this.settling);
      this.settling = setTimeout(() => {
        this.told = undefined;
        this.changed.fire();
      }, SETTLE_MS);
    };
    this.subscriptions.push(
      watcher,
      watcher.onDidChange(reread),
      watcher.onDidCreate(reread),
      watcher.onDidDelete(reread),
    );
  }
}

export async function askSource(): Promise<SourceChoice | undefined> {
  const choices = [
    { source: 'workspace', label: 'The workspace', description: 'the job files as they are now' },
    { source: 'export', label: 'An export folder…', description: 'OpenLineage events, from any producer' },
    { source: 'marquez', label: 'Marquez', description: 'with the hops of other tools; choose it again to reload' },
  ] as const;
  const kind = (await window.showQuickPick(choices, { title: 'Show the lineage of' }))?.source;
  if (kind !== 'export') return kind && { kind };
  const folder = await askFolder('A folder of OpenLineage events');
  return folder && { kind, folder: folder.fsPath };
}

async function fromMarquez(marquez: Marquez): Promise<OtherSource> {
  if (!workspace.isTrusted) throw new Error('Reading Marquez needs a trusted workspace.');
  const source = await readFromMarquez(marquez);
  if (!source) throw new Error('Marquez was not read. Choose the source again.');
  return source;
}
