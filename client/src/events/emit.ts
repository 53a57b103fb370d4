import { commands, type LogOutputChannel, ProgressLocation, window, workspace } from 'vscode';
import type { RunEvent } from '../../../server/src/openlineage/model';
import { lineageUrl, shownUrl } from '../../../server/src/transport/address';
import { sendEvents, type SendOptions, type SendResult } from '../../../server/src/transport/send';
import type { LanguageServer } from '../language-server';
import { type Actions, notify } from '../messages';
import type { Marquez } from './marquez';
import { emitReport } from './report';
import { eventsOf, type Target } from './scope';

export interface EmitServices {
  server: LanguageServer;
  marquez: Marquez;
  log: LogOutputChannel;
}

/** Sends from the extension host, because only there does the editor's proxy setting apply. */
export async function emit({ server, marquez, log }: EmitServices, targets: Target[]): Promise<string | undefined> {
  if (!workspace.isTrusted) {
    notify('warning', 'Lineage is not sent from an untrusted workspace. Previewing and exporting events still work.', {
      'Manage trust': () => commands.executeCommand('workbench.trust.manage'),
    });
    return undefined;
  }
  const found = await eventsOf(server, targets);
  const target = found && (await marquez.target());
  if (!found || !target) return undefined;

  const results = await sendWithProgress(found.events, target);
  const report = emitReport(results, found.skipped, shownUrl(lineageUrl(target.url)));
  for (const line of report.details) log.info(line);
  const actions: Actions = {};
  const { lastSent } = report;
  if (lastSent) actions['Open in Marquez'] = () => marquez.openJob(target.url, lastSent);
  if (report.level === 'error') {
    actions['Set address'] = () => marquez.changeUrl();
    actions['Set API key'] = () => marquez.changeApiKey();
  }
  actions['Show details'] = () => log.show();
  notify(report.level, report.summary, actions);
  return report.summary;
}

async function sendWithProgress(events: RunEvent[], target: SendOptions): Promise<SendResult[]> {
  const options = { location: ProgressLocation.Notification, title: 'Emitting lineage', cancellable: true };
  return window.withProgress(options, (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    return sendEvents(events, {
      ...target,
      signal: cancellation.signal,
      onProgress: (done, total) => progress.report({ increment: 100 / total, message: `${done} of ${total} events` }),
    });
  });
}
