import { Range, Uri, ViewColumn, window, workspace, WorkspaceEdit } from 'vscode';
import { TextDocumentEdit, TextEdit } from 'vscode-languageclient';
import { FixRequest, type FixParams } from '../../server/src/lsp/protocol';
import { withAnswer } from '../../server/src/model/fix';
import type { LanguageServer } from './language-server';
import { Refusal, withoutLinks } from './messages';

/** Asks for what the fix lacks, writes it to `talend-lineage.yaml` and shows the change beside the job. */
export async function applyFix(server: LanguageServer, { uri, fix }: FixParams): Promise<void> {
  const answer = fix.question === undefined ? '' : await ask(fix.title, fix.question);
  if (answer === undefined) return;
  const file = Uri.parse(uri);
  const creation = new WorkspaceEdit();
  creation.createFile(file, { ignoreIfExists: true });
  await workspace.applyEdit(creation);
  // Opened first, so that the server edits the very text that the editor holds.
  const document = await workspace.openTextDocument(file);
  const hadUnsavedChanges = document.isDirty;

  const { documentChanges = [] } = await server.request(FixRequest, { uri, fix: withAnswer(fix, answer) });
  const edits = documentChanges.filter(TextDocumentEdit.is).flatMap((each) => each.edits.filter(TextEdit.is));
  const change = new WorkspaceEdit();
  let selection: Range | undefined;
  for (const { range, newText } of edits) {
    const { start, end } = range;
    change.replace(file, new Range(start.line, start.character, end.line, end.character), newText);
    selection = new Range(start.line, 0, start.line + newText.split('\n').length - 1, 0);
  }
  if (!(await workspace.applyEdit(change))) throw new Refusal('talend-lineage.yaml could not be changed.');
  if (!hadUnsavedChanges) await document.save();
  const shown = window.visibleTextEditors.find((editor) => editor.document === document);
  await window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? ViewColumn.Beside,
    preserveFocus: true,
    selection,
  });
}

async function ask(title: string, prompt: string): Promise<string | undefined> {
  const validateInput = (value: string): string | undefined => (value.trim() ? undefined : 'Enter a value.');
  const typed = await window.showInputBox({
    title: title.replace(/…$/, ''),
    prompt: withoutLinks(prompt),
    ignoreFocusOut: true,
    validateInput,
  });
  return typed?.trim();
}
