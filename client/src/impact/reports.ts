import { commands, env, Uri, window, workspace, type QuickPickItem } from 'vscode';
import { Refusal } from '../../../server/src/model/refusal';
import { REPORT_NAMES, type ReportKind } from '../../../server/src/model/requests';
import { count } from '../../../server/src/model/text';
import { ReportRequest } from '../../../server/src/protocol/answers';
import { awaitedWork, requireJobs, requireTrust } from '../asking';
import { uriOf, type ClickedItem } from '../events/scope';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { notify, type Actions } from '../messages';

const KINDS: (QuickPickItem & { report: ReportKind })[] = [
  { report: 'mapping', label: 'Source-to-target mapping', detail: 'A row for each source of each column' },
  { report: 'spec', label: 'Load specifications', detail: 'Enough to rewrite each load without opening Studio' },
  {
    report: 'privacy',
    label: 'Privacy audit',
    detail: 'Every place that tagged columns reach, logs and e-mail included',
  },
  { report: 'migration', label: 'Migration plan', detail: 'Difficulty, waves, copies and what nothing uses' },
];

const MAPPING_FORMATS = [
  { label: 'Excel workbook', description: '.xlsx', detail: 'The mapping and the inventory, a sheet for each part' },
  { label: 'CSV', description: '.csv', detail: 'The mapping alone' },
  { label: 'Web page', description: '.html', detail: 'One searchable file, for readers who have no editor' },
];

const OTHER_FORMATS = [
  { label: 'Web page', description: '.html' },
  { label: 'Markdown', description: '.md' },
  { label: 'Excel workbook', description: '.xlsx' },
  { label: 'JSON', description: '.json' },
];

/** Writes a report on what was clicked, else on the whole workspace. Without a kind, it asks for one. */
export async function writeReport(server: LanguageServer, targets: ClickedItem[], given?: ReportKind): Promise<void> {
  requireJobs(server);
  requireTrust('A report is stamped with its commit. That');
  requireSaved();
  const kind = given ?? (await window.showQuickPick(KINDS, { title: 'Write which report?' }))?.report;
  const file = kind && (await askFile(kind));
  if (!file) return;
  const uris = targets.length > 0 ? targets.flatMap(uriOf) : undefined;
  const written = await awaitedWork(server, `Writing the ${REPORT_NAMES[kind]}`, (workDoneToken, cancelling) =>
    server.request(ReportRequest, { kind, file: file.fsPath, uris, workDoneToken }, cancelling),
  );
  if (!written) return;

  const { jobCount, unreadCount } = written;
  const summary = `Wrote the ${REPORT_NAMES[kind]} of ${count(jobCount, 'job')}, ${written.summary}, to ${file.fsPath}.`;
  const warning = unreadCount > 0 ? ` It lacks ${count(unreadCount, 'file')} that could not be read.` : '';
  // On a remote host the file is out of reach of the user's own programs.
  const action: Actions = env.remoteName
    ? { 'Show in the explorer': () => commands.executeCommand('revealInExplorer', file) }
    : { Open: () => env.openExternal(file) };
  notify(warning ? 'warning' : 'information', summary + warning, action);
}

/** Git cannot see unsaved text, so the stamp would name a commit that the report does not match. */
function requireSaved(): void {
  const unsaved = workspace.textDocuments.find(
    ({ isDirty, languageId, uri }) => isDirty && (languageId === LANGUAGE || uri.path.endsWith('/talend-lineage.yaml')),
  );
  if (!unsaved) return;
  const name = unsaved.uri.path.split('/').at(-1);
  throw new Refusal(`Save or revert ${name} first: a report is stamped with the state of the files on disk.`);
}

async function askFile(kind: ReportKind): Promise<Uri | undefined> {
  const title = `Write the ${REPORT_NAMES[kind]}`;
  const format = await window.showQuickPick(kind === 'mapping' ? MAPPING_FORMATS : OTHER_FORMATS, {
    title: `${title} as`,
  });
  if (!format) return undefined;
  const folder = workspace.workspaceFolders?.[0]?.uri;
  return window.showSaveDialog({
    title,
    filters: { [format.label]: [format.description.slice(1)] },
    defaultUri: folder && Uri.joinPath(folder, kind + format.description),
  });
}
