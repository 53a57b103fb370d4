import { commands, ProgressLocation, Uri, window } from 'vscode';
import { count } from '../../server/src/model/text';
import { KitRequest } from '../../server/src/protocol/workspace';
import { askFolder } from './asking';
import type { LanguageServer } from './language-server';
import { notify } from './messages';

export async function writeKit(server: LanguageServer, given?: Uri): Promise<void> {
  const folder = given instanceof Uri ? given : await askFolder('A folder for the OpenLineage kit', 'Write the kit');
  if (!folder) return;
  const { archive, sidecarCount, warnings } = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Writing the OpenLineage kit…' },
    () => server.request(KitRequest, { folder: folder.fsPath }),
  );
  const summary = `Wrote ${archive}, to import in Studio, and ${count(sidecarCount, 'sidecar')} to deploy with the jobs.`;
  notify(warnings.length > 0 ? 'warning' : 'information', [summary, ...warnings.slice(0, 1)].join(' '), {
    'Show the routine': () => commands.executeCommand('vscode.open', Uri.joinPath(folder, 'OpenLineageUtil.java')),
  });
}
