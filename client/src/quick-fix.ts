import {
  commands,
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
  WorkspaceEdit,
  type CodeAction,
  type Command,
  type Disposable,
} from 'vscode';
import { TextDocumentEdit, TextEdit } from 'vscode-languageclient';
import { withAnswer } from '../../server/src/model/fix';
import { Refusal } from '../../server/src/model/refusal';
import { FixRequest, type FixParams } from '../../server/src/protocol/workspace';
import type { LanguageServer } from './language-server';
import { withoutLinks } from './messages';

/** Asks for what the fix lacks, writes it to `talend-lineage.yaml` and shows the change beside the job. */
export async function applyFix(server: LanguageServer, { uri, fix }: FixParams): Promise<void> {
  // A configuration that cannot be changed is refused here, before the user has typed a value for nothing.
  await server.request(FixRequest, { uri, fix });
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

/**
 * Gives each quick fix a command of its own, without arguments. VS Code keeps arguments in a cache that the Problems
 * view may drop while its menu is still open, and the fix then silently does nothing.
 */
export class BoundCommands implements Disposable {
  private readonly byCall = new Map<string, { id: string; registration: Disposable }>();

  bind(action: Command | CodeAction): Command | CodeAction {
    if (typeof action.command !== 'object') return action;
    const { title, command, arguments: values = [] } = action.command;
    const call = JSON.stringify([command, values]);
    let bound = this.byCall.get(call);
    if (!bound) {
      const id = `_${command}.${this.byCall.size}`;
      bound = { id, registration: commands.registerCommand(id, () => commands.executeCommand(command, ...values)) };
      this.byCall.set(call, bound);
    }
    return Object.assign(action, { command: { title, command: bound.id } });
  }

  dispose(): void {
    for (const { registration } of this.byCall.values()) registration.dispose();
  }
}
