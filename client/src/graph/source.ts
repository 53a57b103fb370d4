import path from 'node:path';
import { Disposable, EventEmitter, RelativePattern, Uri, window, workspace } from 'vscode';
import { pictureAcross } from '../../../server/src/graph/picture/across';
import { CardIndex } from '../../../server/src/graph/picture/atlas';
import { searchAcross } from '../../../server/src/graph/picture/search';
import {
  GraphSearchRequest,
  OwnJobsRequest,
  PictureRequest,
  type ViewParams,
} from '../../../server/src/lsp/graph/protocol';
import type { Match, Picture } from '../../../server/src/model/picture';
import { cardId, type View } from '../../../server/src/model/view';
import type { Marquez } from '../events/marquez';
import { askFolder } from '../folders';
import type { LanguageServer } from '../language-server';
import { readFromMarquez } from '../read-marquez';
import { graphOfCatalog } from './sources/catalog';
import { readExportFolder, type ReadGraph } from './sources/export-folder';
import { likelyOwnIds, withOwnPlaces } from './sources/own-places';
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
  private read?: Promise<ReadGraph>;
  private atlas?: Promise<CardIndex>;
  private settling?: NodeJS.Timeout;

  constructor(
    readonly choice: SourceChoice,
    private readonly services: Services,
  ) {
    const { server } = services;
    const update = (): void => {
      if (typeof server.status === 'string' || server.status.indexing) return;
      this.atlas = undefined;
      this.changed.fire();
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

  async picture({ view, uri }: ViewParams): Promise<Picture> {
    if (this.choice.kind === 'workspace' || view.inside)
      return this.services.server.request(PictureRequest, { view, uri });
    const atlas = await this.foreignAtlas();
    const picture = pictureAcross(atlas, { ...view, focus: focusIn(atlas, view) });
    const [fault, ...others] = (await this.read)?.faults ?? [];
    return fault
      ? { ...picture, notice: others.length > 0 ? `${fault} ${others.length} more could not be read.` : fault }
      : picture;
  }

  async search(text: string, { view, uri }: ViewParams): Promise<Match[]> {
    if (this.choice.kind !== 'workspace' && !view.inside) return searchAcross(await this.foreignAtlas(), text);
    return this.services.server.request(GraphSearchRequest, { view, uri, text });
  }

  dispose(): void {
    clearTimeout(this.settling);
    Disposable.from(...this.subscriptions).dispose();
  }

  private foreignAtlas(): Promise<CardIndex> {
    const { choice, services } = this;
    this.read ??= choice.kind === 'export' ? readExportFolder(choice.folder) : fromMarquez(services.marquez);
    return (this.atlas ??= this.read.then(async ({ graph }) => {
      const own = await services.server.request(OwnJobsRequest, { jobs: likelyOwnIds(graph) });
      return new CardIndex(withOwnPlaces(graph, own));
    }));
  }

  private watch(folder: string): void {
    const watcher = workspace.createFileSystemWatcher(
      new RelativePattern(Uri.file(folder), '**/*.{json,jsonl,ndjson}'),
    );
    const reread = (): void => {
      clearTimeout(this.settling);
      this.settling = setTimeout(() => {
        this.read = this.atlas = undefined;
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

async function fromMarquez(marquez: Marquez): Promise<ReadGraph> {
  if (!workspace.isTrusted) throw new Error('Reading Marquez needs a trusted workspace.');
  const catalog = await readFromMarquez(marquez);
  if (!catalog) throw new Error('Marquez was not read. Choose the source again.');
  return { graph: graphOfCatalog(catalog.datasets), faults: catalog.faults };
}

/** The open file, and the way back from inside a job, give a job's name as the workspace has it. */
function focusIn(atlas: CardIndex, { focus }: View): string | undefined {
  if (focus === undefined || atlas.find(focus)) return focus;
  return [...atlas.jobs].find(([, { ownName }]) => ownName && cardId('job', ownName) === focus)?.[0] ?? focus;
}
