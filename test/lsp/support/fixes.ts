import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { type CodeAction, TextDocumentEdit, type TextEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { TestClient } from './client';

export const CONFIGURATION = 'talend-lineage.yaml';

export function diagnosticsOf(client: TestClient, code: string) {
  return [...client.diagnostics].flatMap(([uri, all]) =>
    all.filter((each) => each.code === code).map((each) => ({ uri, ...each })),
  );
}

/** The quick fixes of the first problem with this code. */
export function fixesFor(client: TestClient, code: string): Promise<CodeAction[]> {
  const { uri, ...diagnostic } = diagnosticsOf(client, code)[0]!;
  const params = { textDocument: { uri }, range: diagnostic.range, context: { diagnostics: [diagnostic] } };
  return client.connection.sendRequest('textDocument/codeAction', params);
}

/** Makes the edit in the configuration, whose text is `before`, and saves it. */
export async function applyFix(client: TestClient, { edit }: CodeAction, before: string): Promise<string> {
  const edits = edit!.documentChanges!.filter(TextDocumentEdit.is).flatMap((each) => each.edits as TextEdit[]);
  const after = TextDocument.applyEdits(TextDocument.create('', '', 0, before), edits);
  writeFileSync(path.join(client.root, CONFIGURATION), after);
  await client.afterIndexing(() => client.type(CONFIGURATION, after));
  return after;
}
