import { commands, env, Uri, window, workspace } from 'vscode';
import { Refusal } from '../../../server/src/model/refusal';
import { count } from '../../../server/src/model/text';
import { ReportRequest } from '../../../server/src/protocol/answers';
import { awaited, requireJobs, requireTrust } from '../asking';
import { uriOf, type ClickedItem } from '../events/scope';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { notify, type Actions } from '../messages';

const FORMATS = [
  { label: 'Excel workbook', description: '.xlsx', detail: 'The mapping and the inventory, a sheet for each part' },
  { label: 'CSV', description: '.csv', detail: 'The mapping alone' },
  { label: 'Web page', description: '.html', detail: 'One searchable file, for readers who have no editor' },
];

/** Writes the source-to-target mapping of what was clicked, else of the whole workspace. */
export async function writeMapping(server: LanguageServer, targets: ClickedItem[]): Promise<void> {
  requireJobs(server);
  requireTrust('The mapping is stamped with its commit. That');
  requireSaved();
  const file = await askFile();
  if (!file) return;
  const uris = targets.length > 0 ? targets.flatMap(uriOf) : undefined;
  const request = server.request(ReportRequest, { file: file.fsPath, uris });
  const written = await awaited(server, 'Writing the mapping…', request);
  if (!written) return;

  const { jobCount, mappingRows, unreadCount } = written;
  const summary = `Wrote the mapping of ${count(jobCount, 'job')}, ${count(mappingRows, 'row')}, to ${file.fsPath}.`;
  const warning = unreadCount > 0 ? ` It lacks ${count(unreadCount, 'file')} that could not be read.` : '';
  // On a remote host the file is out of reach of the user's own programs.
  const action: Actions = env.remoteName
    ? { 'Show in the explorer': () => commands.executeCommand('revealInExplorer', file) }
    : { Open: () => env.openExternal(file) };
  notify(warning ? 'warning' : 'information', summary + warning, action);
}

/** Git cannot see unsaved text, so the stamp would name a commit that the mapping does not match. */
function requireSaved(): void {
  const unsaved = workspace.textDocuments.find(
    ({ isDirty, languageId, uri }) => isDirty && (languageId === LANGUAGE || uri.path.endsWith('/talend-lineage.yaml')),
  );
  if (!unsaved) return;
  const name = unsaved.uri.path.split('/').at(-1);
  throw new Refusal(`Save or revert ${name} first: the mapping is stamped with the state of the files on disk.`);
}

async function askFile(): Promise<Uri | undefined> {
  const format = await window.showQuickPick(FORMATS, { title: 'Write the mapping as' });
  if (!format) return undefined;
  const folder = workspace.workspaceFolders?.[0]?.uri;
  return window.showSaveDialog({
    title: 'Write the mapping',
    filters: { [format.label]: [format.description.slice(1)] },
    defaultUri: folder && Uri.joinPath(folder, `mapping${format.description}`),
  });
}
