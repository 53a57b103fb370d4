import {
  DidChangeWatchedFilesNotification,
  type ClientCapabilities,
  type Connection,
  type Disposable,
  type FileSystemWatcher,
} from 'vscode-languageserver';
import type { EditorService } from '../api/editor';
import { pathOf, uriOf } from '../protocol/uris';

/** Has the editor report changes on disk, for when the system will not let the server watch by itself. */
export class EditorWatcher {
  private registration?: Promise<Disposable>;

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly onChange: (paths: string[]) => void,
  ) {}

  /** Rejects if the editor cannot do it. A second call replaces the first. */
  async start({ areas, roots }: ReturnType<EditorService['watchedAreas']>): Promise<void> {
    const support = this.capabilities.workspace?.didChangeWatchedFiles;
    if (!support?.dynamicRegistration) throw new Error('The editor does not watch files for a server.');
    this.connection.onDidChangeWatchedFiles(({ changes }) => {
      this.onChange(changes.flatMap(({ uri }) => pathOf(uri) ?? []));
    });

    // Context files have any name, and of a deleted folder only the folder is reported. So nothing is filtered.
    const watchers: FileSystemWatcher[] = support.relativePatternSupport
      ? areas.flatMap(({ folder, only }) =>
          (only ? ['*', ...[...only].map((name) => `${name}/**`)] : ['**']).map((pattern) => ({
            globPattern: { baseUri: uriOf(folder), pattern },
          })),
        )
      : [{ globPattern: '**/*' }];
    const previous = this.registration;
    this.registration = this.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
    await this.registration;
    (await previous?.catch(() => undefined))?.dispose();
    // Files may have come and gone while nobody watched.
    this.onChange(roots);
  }
}
