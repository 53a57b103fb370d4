import { Console } from 'node:console';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createConnection, TextDocuments, type Connection, type InitializeParams } from 'vscode-languageserver/node';
import { cacheFolderOf, type ServiceOptions } from '../api/service';
import { absolutePaths, pathOf } from '../protocol/uris';
import { ARCHIVE_SCHEME, type InitializationOptions, type ServerSettings } from '../protocol/workspace';
import { answerOwnRequests, answerStandardRequests, CAPABILITIES } from './requests';
import { Session } from './session';

/** Serves LSP on standard input and output, until the client says to exit or goes away. */
export function startLanguageServer(cache?: string | false): void {
  // A stray line from any library would corrupt the protocol.
  globalThis.console = new Console(process.stderr);
  serve(createConnection(process.stdin, process.stdout), cacheFolderOf(cache));
}

export function serve(connection: Connection, cacheFolder?: string): void {
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize((params) => {
    const session = openSession(connection, documents, params, cacheFolder);
    followDocuments(documents, session);
    answerStandardRequests(connection, documents, session, params.capabilities);
    answerOwnRequests(connection, session);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'talend-lineage' } };
  });
  documents.listen(connection);
  connection.listen();
}

type Documents = TextDocuments<TextDocument>;

function openSession(
  connection: Connection,
  documents: Documents,
  params: InitializeParams,
  cacheFolder?: string,
): Promise<Session> {
  const initial = (params.initializationOptions ?? {}) as InitializationOptions;
  const folderUris = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
  const folders = new Set(folderUris);
  let settings: ServerSettings = initial;
  const options = (): ServiceOptions => {
    // In a window with no folder, the open files are all that there is.
    const looseFiles = documents.keys().filter((uri) => uri.startsWith('file:'));
    const roots = (folders.size > 0 ? [...folders] : looseFiles).flatMap((uri) => pathOf(uri) ?? []);
    return { ...workspaceOptions(roots, settings), cacheFolder };
  };

  const session = Session.open(connection, params.capabilities, options(), initial);
  session.catch((error: unknown) => {
    connection.window.showErrorMessage(`Talend Lineage could not open the workspace: ${String(error)}`);
  });

  const applyOptions = async (): Promise<void> => {
    const { editor, indexer } = await session;
    editor.workspace.setOptions(options());
    indexer.schedule();
  };
  const refreshArchiveEntries = (): void => {
    for (const uri of documents.keys().filter((each) => each.startsWith(`${ARCHIVE_SCHEME}:`))) {
      connection.workspace.textDocumentContent.refresh(uri).catch(() => undefined);
    }
  };
  connection.onInitialized(async () => {
    if (params.capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) folders.delete(uri);
        for (const { uri } of added) folders.add(uri);
        return applyOptions();
      });
    }
    (await session).start(refreshArchiveEntries);
    (await session).editor.lastRuns.configure(settings.runs);
  });
  connection.onDidChangeConfiguration(async (change) => {
    const changed = (change.settings as { talendLineage?: ServerSettings } | null)?.talendLineage;
    if (!changed) return;
    settings = changed;
    (await session).editor.lastRuns.configure(changed.runs);
    await applyOptions();
  });
  for (const event of [documents.onDidOpen, documents.onDidClose]) event(() => folders.size > 0 || applyOptions());

  connection.onShutdown(async () => (await session).close());
  return session;
}

function followDocuments(documents: Documents, session: Promise<Session>): void {
  const withFile = async (uri: string, act: (opened: Session, file: string) => void): Promise<void> => {
    const file = pathOf(uri);
    if (file) act(await session, file);
  };
  documents.onDidChangeContent(({ document }) =>
    withFile(document.uri, (opened, file) => opened.setOpenText(file, document.getText())),
  );
  documents.onDidClose(({ document }) => withFile(document.uri, (opened, file) => opened.setOpenText(file, undefined)));
}

/** Settings are typed by hand, in any editor: a value of the wrong type counts as not set. */
function workspaceOptions(roots: string[], settings: ServerSettings): ServiceOptions {
  const { context, contextFolders, definitions, archives } = settings;
  return {
    roots: [...roots, ...absolutePaths(archives)],
    archives: absolutePaths(archives),
    context: (typeof context === 'string' && context.trim()) || undefined,
    contextFolders: absolutePaths(contextFolders),
    definitions: absolutePaths(definitions),
  };
}
