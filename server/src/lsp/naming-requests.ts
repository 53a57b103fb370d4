import { type Connection, ErrorCodes, ResponseError, type TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { CONFIGURATION_FILE } from '../workspace/files/folder-names';
import { nameOf } from '../workspace/files/paths';
import { completeConfiguration } from './configuration-completion';
import { CatalogRequest, FixRequest } from './protocol';
import { editFor, quickFixes } from './quick-fixes';
import type { Session } from './session';
import { pathOf } from './uris';

/** Quick fixes, completion in the configuration, and the comparison with a catalog. */
export function answerNamingRequests(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  session: Promise<Session>,
): void {
  connection.onCodeAction(async (params) => quickFixes(await session, params));
  connection.onRequest(FixRequest, async ({ uri, fix }) => {
    const { workspace } = await session;
    const file = pathOf(uri) ?? '';
    const edit = isConfiguration(uri) ? editFor(workspace, file, fix) : undefined;
    return edit ?? new ResponseError(ErrorCodes.InvalidRequest, `Mend the YAML in ${nameOf(file)} first.`);
  });
  connection.onCompletion(async ({ textDocument: { uri }, position }) => {
    const { workspace } = await session;
    const document = documents.get(uri);
    return document && isConfiguration(uri) ? completeConfiguration(workspace, document, position) : [];
  });
  connection.onRequest(CatalogRequest, async ({ catalog }) => {
    const { catalogCheck, indexer } = await session;
    catalogCheck.use(catalog);
    await indexer.run();
    return catalogCheck.result();
  });
}

function isConfiguration(uri: string): boolean {
  return nameOf(pathOf(uri) ?? '').toLowerCase() === CONFIGURATION_FILE;
}
