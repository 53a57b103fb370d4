import { CodeLensRefreshRequest, type ClientCapabilities, type Connection } from 'vscode-languageserver';
import type { EditorService } from '../api/editor';
import { LineageService, type ServiceOptions } from '../api/service';
import { count } from '../model/text';
import {
  RunsChangedNotification,
  StatusNotification,
  StoredRunRequest,
  type InitializationOptions,
} from '../protocol/workspace';
import { Diagnostics } from './diagnostics';
import { EditorWatcher } from './editor-watcher';
import { Indexer } from './indexer';

/** One open workspace, and what the client must be told as it changes. */
export class Session {
  readonly indexer: Indexer;
  private readonly diagnostics: Diagnostics;
  private readonly workspace: EditorService['workspace'];

  static async open(
    connection: Connection,
    capabilities: ClientCapabilities,
    options: ServiceOptions,
    { clientCommands }: InitializationOptions,
  ): Promise<Session> {
    const service = new LineageService({ ...options, isForEditor: true });
    const editor = await service.forEditor({
      hasCommands: clientCommands === true,
      storedRun: (names) => connection.sendRequest(StoredRunRequest, { names }),
      changed: () => {
        session.refreshLenses();
        void connection.sendNotification(RunsChangedNotification);
      },
      failed: (message) => connection.console.warn(message),
    });
    const session: Session = new Session(service, editor, connection, capabilities);
    return session;
  }

  private constructor(
    readonly service: LineageService,
    readonly editor: EditorService,
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
  ) {
    this.workspace = editor.workspace;
    this.diagnostics = new Diagnostics(editor, (params) => connection.sendDiagnostics(params));
    this.indexer = new Indexer(this.workspace, {
      status: (status) => void connection.sendNotification(StatusNotification, status),
      indexed: (analyses, milliseconds) => this.publish(analyses, milliseconds),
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
    const editorWatcher = new EditorWatcher(this.connection, this.capabilities, (paths) => {
      this.workspace.filesChanged(paths);
      if (!this.workspace.isCurrent) onChange();
    });
    const onFailure = ({ message }: Error): void => {
      editorWatcher.start(this.editor.watchedAreas()).then(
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

  /** For answers that claim to be complete. The client has the status and the problems before it has such an answer. */
  async indexed(): Promise<this> {
    if (!this.indexer.isIdle) await this.indexer.run();
    return this;
  }

  setOpenText(file: string, text: string | undefined): void {
    this.workspace.setOpenText(file, text);
    this.diagnostics.noteEdit(file);
    this.indexer.schedule();
  }

  async close(): Promise<void> {
    this.indexer.stop();
    this.editor.lastRuns.stop();
    await this.service.close();
  }

  private async publish(analyses: number, milliseconds: number): Promise<void> {
    if (analyses > 0)
      this.connection.console.info(`Analysed ${count(analyses, 'job')} in ${Math.round(milliseconds)} ms.`);
    await this.diagnostics.publish();
    // The comparison takes in all jobs, so the other problems do not wait for it.
    if (this.workspace.isCurrent && this.editor.compareAgain()) await this.diagnostics.publish();
    this.refreshLenses();
  }

  private refreshLenses(): void {
    if (this.capabilities.workspace?.codeLens?.refreshSupport) {
      this.connection.sendRequest(CodeLensRefreshRequest.type).catch((error: unknown) => {
        this.logFailure('The editor did not refresh its lenses', error);
      });
    }
  }

  private logFailure(what: string, error: unknown): void {
    this.connection.console.error(`${what}: ${error instanceof Error ? error.stack : String(error)}`);
  }
}
