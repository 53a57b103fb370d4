import {
  type ClientCapabilities,
  type Connection,
  DidChangeWatchedFilesNotification,
  type Disposable,
  type FileSystemWatcher,
} from 'vscode-languageserver';
import { resolveScope } from '../workspace/files/scope';
import type { WorkspaceOptions } from '../workspace/workspace';
import { pathOf, uriOf } from './uris';

/** Has the editor report changes on disk, for when the system will not let the server watch by itself. */
export class EditorWatcher {
  private registration?: Promise<Disposable>;

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly onChange: (paths: string[]) => void,
  ) {}

  /** Rejects if the editor cannot do it. A second call replaces the first. */
  async start(options: WorkspaceOptions): Promise<void> {
    const support = this.capabilities.workspace?.didChangeWatchedFiles;
    if (!support?.dynamicRegistration) throw new Error('The editor does not watch files for a server.');
    this.connection.onDidChangeWatchedFiles(({ changes }) => {
      this.onChange(changes.flatMap(({ uri }) => pathOf(uri) ?? []));
    });
    const { areas, roots } = resolveScope(options);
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
