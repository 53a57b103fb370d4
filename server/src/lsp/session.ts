import { CodeLensRefreshRequest, type ClientCapabilities, type Connection } from 'vscode-languageserver';
import type { ReportedProblem } from '../model/problem';
import { count } from '../model/text';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace';
import { CatalogCheck } from './catalog-check';
import { Diagnostics } from './diagnostics';
import { EditorWatcher } from './editor-watcher';
import { Indexer } from './indexer';
import { LastRuns } from './last-runs';
import { Links } from './links';
import { RunsChangedNotification, StatusNotification, StoredRunRequest } from './protocol';

export interface ClientFeatures {
  capabilities: ClientCapabilities;
  hasClientCommands: boolean;
}

/** One open workspace, and what the client must be told as it changes. */
export class Session {
  readonly links: Links;
  readonly indexer: Indexer;
  readonly lastRuns: LastRuns;
  readonly catalogCheck: CatalogCheck;
  private readonly diagnostics: Diagnostics;

  constructor(
    readonly workspace: Workspace,
    private readonly connection: Connection,
    private readonly client: ClientFeatures,
    readonly options: () => WorkspaceOptions,
  ) {
    this.links = new Links(workspace, client.hasClientCommands);
    this.catalogCheck = new CatalogCheck(workspace);
    this.diagnostics = new Diagnostics(workspace, this.links, (params) => connection.sendDiagnostics(params));
    this.lastRuns = new LastRuns(workspace, {
      storedRun: (names) => connection.sendRequest(StoredRunRequest, { names }),
      changed: () => {
        this.refreshLenses();
        void connection.sendNotification(RunsChangedNotification);
      },
      failed: (message) => connection.console.warn(message),
    });
    this.indexer = new Indexer(workspace, {
      status: (status) => void connection.sendNotification(StatusNotification, status),
      indexed: (analyses, milliseconds) => this.indexed(analyses, milliseconds),
      failed: (error) => this.logFailure('Indexing failed', error),
    });
  }

  /** `onDiskChange` is called after the index has taken in changes to files. */
  start(onDiskChange: () => void): void {
    this.indexer.announce();
    this.indexer.schedule();
    const onChange = (): void => {
      this.indexer.schedule();
      onDiskChange();
    };
    const editorWatcher = new EditorWatcher(this.connection, this.client.capabilities, (paths) => {
      this.workspace.filesChanged(paths);
      if (!this.workspace.isCurrent) onChange();
    });
    const onFailure = ({ message }: Error): void => {
      editorWatcher.start(this.options()).then(
        () => this.connection.console.warn(`The editor now watches the disk in the server's place (${message}).`),
        () =>
          this.connection.window.showWarningMessage(
            `Talend Lineage cannot watch for changes on disk, so only edits in the editor count (${message}).`,
          ),
      );
    };
    this.workspace
      .watch(onChange, onFailure)
      .then(() => this.connection.console.info('Watching for changes on disk.'), onFailure);
  }

  problems(): ReportedProblem[] {
    return [...this.workspace.problems(), ...this.catalogCheck.problems];
  }

  setOpenText(file: string, text: string | undefined): void {
    this.workspace.setOpenText(file, text);
    this.diagnostics.noteEdit(file);
    this.indexer.schedule();
  }

  async close(): Promise<void> {
    this.indexer.stop();
    this.lastRuns.stop();
    await this.workspace.close();
  }

  private async indexed(analyses: number, milliseconds: number): Promise<void> {
    if (analyses > 0)
      this.connection.console.info(`Analysed ${count(analyses, 'job')} in ${Math.round(milliseconds)} ms.`);
    await this.diagnostics.publish(this.problems());
    // The comparison takes in all jobs, so the other problems do not wait for it.
    if (this.workspace.isCurrent && this.catalogCheck.refresh()) await this.diagnostics.publish(this.problems());
    this.refreshLenses();
  }

  private refreshLenses(): void {
    if (this.client.capabilities.workspace?.codeLens?.refreshSupport) {
      this.connection.sendRequest(CodeLensRefreshRequest.type).catch((error: unknown) => {
        this.logFailure('The editor did not refresh its lenses', error);
      });
    }
  }

  private logFailure(what: string, error: unknown): void {
    this.connection.console.error(`${what}: ${error instanceof Error ? error.stack : String(error)}`);
  }
}
