import { readdir } from 'node:fs/promises';
import { window, type LogOutputChannel } from 'vscode';
import { count } from '../../../server/src/model/text';
import { EXPORTED_FILE, writeEvents } from '../../../server/src/transport/folder';
import { askFolder } from '../asking';
import type { LanguageServer } from '../language-server';
import { notify } from '../messages';
import { eventsOf, type ClickedItem } from './scope';

export async function exportEvents(
  server: LanguageServer,
  log: LogOutputChannel,
  targets: ClickedItem[],
): Promise<void> {
  const found = await eventsOf(server, targets, { withSummary: true });
  const folder = found && (await askDestination());
  if (!found || !folder) return;

  const { written, failed } = await writeEvents(found.events, folder, found.summary);
  const faults = [...failed.map(({ file, reason }) => `${file}: ${reason}`), ...found.skipped];
  const summary = `Wrote ${count(written.length, 'event')} of ${count(found.jobCount, 'job')} to ${folder}.`;
  for (const line of [summary, ...found.warnings, ...faults]) log.info(line);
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
