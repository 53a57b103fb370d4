import { readdir } from 'node:fs/promises';
import { window, type LogOutputChannel } from 'vscode';
import { count } from '../../../server/src/model/text';
import { ExportRequest } from '../../../server/src/protocol/workspace';
import { EXPORTED_FILE } from '../../../server/src/transport/folder';
import { askFolder, awaited } from '../asking';
import type { LanguageServer } from '../language-server';
import { notify } from '../messages';
import { askEventsParams, noEvents, type ClickedItem } from './scope';

export async function exportEvents(
  server: LanguageServer,
  log: LogOutputChannel,
  targets: ClickedItem[],
): Promise<void> {
  const params = await askEventsParams(server, targets);
  const folder = params && (await askDestination());
  if (!params || !folder) return;
  const result = await awaited(server, 'Writing the events…', server.request(ExportRequest, { ...params, folder }));
  if (!result) return;
  const { jobCount, skipped, failures, lines } = result;
  if (jobCount === 0) throw noEvents(params, skipped);

  for (const line of [...lines, ...skipped]) log.info(line);
  const summary = result.summary.join(' ');
  const faults = [...failures, ...skipped];
  if (faults.length === 0) return notify('information', summary);
  notify('warning', `${summary} Left out ${count(faults.length, 'file')}. ${faults[0]}`, {
    'Show details': () => log.show(),
  });
}

async function askDestination(): Promise<string | undefined> {
  const folder = (await askFolder('Export events to a folder', 'Export'))?.fsPath;
  if (!folder) return undefined;
  const files = await readdir(folder).catch(() => []);
  if (!files.some((file) => EXPORTED_FILE.test(file))) return folder;
  const detail = 'Its events are replaced, and those of jobs that are not in this export are removed.';
  const answer = await window.showWarningMessage(
    'The folder holds an earlier export.',
    { modal: true, detail },
    'Replace',
  );
  return answer && folder;
}
