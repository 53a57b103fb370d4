import type { ClientCapabilities, Connection, ServerCapabilities } from 'vscode-languageserver';
import type { Session } from '../session';
import { pathOf } from '../uris';
import { incomingCalls, outgoingCalls, prepareCalls } from './call-hierarchy';
import { cursorAt } from './cursor';
import { definitions } from './definition';
import { flattened, outline } from './outline';
import { references } from './references';
import { resolveSymbol, workspaceSymbols } from './symbols';

export const NAVIGATION_CAPABILITIES: ServerCapabilities = {
  definitionProvider: true,
  referencesProvider: true,
  callHierarchyProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: { resolveProvider: true },
};

export function answerNavigation(connection: Connection, session: Promise<Session>, client: ClientCapabilities): void {
  connection.onDefinition(async (params) => {
    const { workspace, links } = await session;
    const cursor = cursorAt(workspace, params);
    return cursor ? definitions(workspace, cursor).map((place) => links.location(place)) : [];
  });
  connection.onReferences(async (params) => {
    const { workspace, links } = await indexed(session);
    const cursor = cursorAt(workspace, params);
    const places = cursor ? references(workspace, cursor, params.context.includeDeclaration) : [];
    return places.map((place) => links.location(place));
  });

  const { callHierarchy } = connection.languages;
  callHierarchy.onPrepare(async (params) => {
    const { workspace } = await session;
    const cursor = cursorAt(workspace, params);
    const items = cursor ? prepareCalls(workspace, cursor) : [];
    return items.length > 0 ? items : null;
  });
  callHierarchy.onIncomingCalls(async ({ item }) => {
    const file = pathOf(item.uri);
    return file ? incomingCalls((await indexed(session)).workspace, file) : [];
  });
  callHierarchy.onOutgoingCalls(async ({ item }) => {
    const file = pathOf(item.uri);
    return file ? outgoingCalls((await session).workspace, file) : [];
  });

  connection.onDocumentSymbol(async ({ textDocument: { uri } }) => {
    const file = pathOf(uri);
    const symbols = file ? outline((await session).workspace, file) : [];
    return client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ? symbols : flattened(symbols, uri);
  });
  const canResolve = client.workspace?.symbol?.resolveSupport?.properties.includes('location.range') ?? false;
  connection.onWorkspaceSymbol(async ({ query }) => {
    const { workspace, links } = await session;
    return workspaceSymbols(workspace, links, query, canResolve);
  });
  connection.onWorkspaceSymbolResolve(async (symbol) => resolveSymbol((await session).links, symbol));
}

/** For answers that claim to be complete. */
export async function indexed(session: Promise<Session>): Promise<Session> {
  const opened = await session;
  if (!opened.workspace.isCurrent) await opened.indexer.run();
  return opened;
}
