import { Console } from 'node:console';
import {
  type Connection,
  createConnection,
  type InitializeParams,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { openWorkspace } from '../workspace/open';
import type { WorkspaceOptions } from '../workspace/workspace';
import { eventsIn } from './events';
import { answerGraphRequests } from './graph/requests';
import { hover } from './hover/hover';
import { answerImpact } from './impact/requests';
import { writeWorkspaceKit } from './kit';
import { lenses } from './lenses';
import { answerNamingRequests } from './naming-requests';
import { answerNavigation, NAVIGATION_CAPABILITIES } from './navigation/requests';
import {
  ARCHIVE_SCHEME,
  ChildrenRequest,
  EventsRequest,
  type InitializationOptions,
  KitRequest,
  type ServerSettings,
} from './protocol';
import { Session } from './session';
import { workspaceOptions } from './settings';
import { children } from './tree/tree';
import { pathOf } from './uris';

/** Serves LSP on standard input and output, until the client says to exit or goes away. */
export function startLanguageServer(): void {
  // A stray line from any library would corrupt the protocol.
  globalThis.console = new Console(process.stderr);
  serve(createConnection(process.stdin, process.stdout));
}

export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize((params) => {
    const session = openSession(connection, documents, params);
    followDocuments(documents, session);
    answerRequests(connection, documents, session);
    answerNamingRequests(connection, documents, session);
    answerGraphRequests(connection, session);
    answerNavigation(connection, session, params.capabilities);
    answerImpact(connection, session);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'talend-lineage' } };
  });
  documents.listen(connection);
  connection.listen();
}

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  ...NAVIGATION_CAPABILITIES,
  hoverProvider: true,
  codeLensProvider: {},
  codeActionProvider: { codeActionKinds: ['quickfix'] },
  completionProvider: {},
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    textDocumentContent: { schemes: [ARCHIVE_SCHEME] },
  },
};

type Documents = TextDocuments<TextDocument>;

/** Handlers await the session, which keeps messages in their order while the workspace opens. */
function openSession(connection: Connection, documents: Documents, params: InitializeParams): Promise<Session> {
  const initial = (params.initializationOptions ?? {}) as InitializationOptions;
  const folderUris = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
  const folders = new Set(folderUris);
  let settings: ServerSettings = initial;
  const options = (): WorkspaceOptions => {
    // In a window with no folder, the open files are all that there is.
    const looseFiles = documents.keys().filter((uri) => uri.startsWith('file:'));
    const roots = (folders.size > 0 ? [...folders] : looseFiles).flatMap((uri) => pathOf(uri) ?? []);
    return workspaceOptions(roots, settings);
  };

  const client = { capabilities: params.capabilities, hasClientCommands: initial.clientCommands === true };
  const session = openWorkspace(options()).then((workspace) => new Session(workspace, connection, client, options));
  session.catch((error: unknown) => {
    connection.window.showErrorMessage(`Talend Lineage could not open the workspace: ${String(error)}`);
  });

  const applyOptions = async (): Promise<void> => {
    const { workspace, indexer } = await session;
    workspace.setOptions(options());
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
    (await session).lastRuns.configure(settings.runs);
  });
  connection.onDidChangeConfiguration(async (change) => {
    const changed = (change.settings as { talendLineage?: ServerSettings } | null)?.talendLineage;
    if (!changed) return;
    settings = changed;
    (await session).lastRuns.configure(changed.runs);
    await applyOptions();
  });
  for (const event of [documents.onDidOpen, documents.onDidClose]) event(() => folders.size > 0 || applyOptions());
  connection.onRequest(KitRequest, ({ folder }) => writeWorkspaceKit(options(), folder));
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

function answerRequests(connection: Connection, documents: Documents, session: Promise<Session>): void {
  connection.onHover(async ({ textDocument: { uri }, position }) => {
    const { workspace, links } = await session;
    const file = pathOf(uri);
    if (!file) return null;
    const document = documents.get(uri) ?? TextDocument.create(uri, '', 0, workspace.textOf(file) ?? '');
    return hover(workspace, links, { file, text: document.getText(), offset: document.offsetAt(position) });
  });
  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    const { workspace, links, lastRuns } = await session;
    const file = pathOf(uri);
    return file ? lenses(workspace, links, file, lastRuns) : [];
  });
  connection.onRequest(ChildrenRequest, async ({ parent }) => {
    const { workspace, links } = await session;
    if (!parent) await workspace.prepareProjects();
    return children(workspace, links, parent);
  });
  connection.onRequest(EventsRequest, async (params) => {
    const { workspace, indexer } = await session;
    await indexer.run();
    return eventsIn(workspace, params);
  });
  connection.workspace.textDocumentContent.on(async ({ uri }) => {
    const file = pathOf(uri);
    const text = file && (await session).workspace.textOf(file);
    return text === undefined ? null : { text };
  });
}
