import { commands, ProgressLocation, window, workspace, type LogOutputChannel } from 'vscode';
import type { AnyEvent } from '../../../server/src/model/event';
import { Refusal } from '../../../server/src/model/refusal';
import { count } from '../../../server/src/model/text';
import { shownUrl } from '../../../server/src/transport/address';
import { Delivery, describeHiddenRuns, unitsOf } from '../../../server/src/transport/delivery';
import { findEvents } from '../../../server/src/transport/kept';
import type { SendResult } from '../../../server/src/transport/send';
import type { LanguageServer } from '../language-server';
import { notify, type Actions } from '../messages';
import { destinationOf } from './destination';
import type { Marquez } from './marquez';
import { emitReport } from './report';
import { eventsOf, type ClickedItem } from './scope';

export interface EmitServices {
  server: LanguageServer;
  marquez: Marquez;
  log: LogOutputChannel;
}

/** What one command sends. `total` is for the progress bar. */
type Work = (delivery: Delivery) => { total: number; run: () => Promise<void> };

/** Two at once would mix their events, and send a kept one twice. */
let isSending = false;

/** Sends from the extension host, because only there does the editor's proxy setting apply. */
export async function emit(services: EmitServices, targets: ClickedItem[]): Promise<string | undefined> {
  const found = isTrusted() && (await eventsOf(services.server, targets));
  if (!found) return undefined;
  const { events, skipped, warnings } = found;
  const units = unitsOf(events);
  const work: Work = (delivery) => ({ total: events.length, run: () => delivery.sendDesign(() => units) });
  return send(services, work, skipped, warnings);
}

/** Sends what earlier emits to the current address could not. */
export async function sendKept(services: EmitServices): Promise<string | undefined> {
  if (!isTrusted()) return undefined;
  const skipped: string[] = [];
  const work: Work = (delivery) => {
    const { files = [], broken = [] } = findEvents(delivery.kept.folder) ?? {};
    skipped.push(...broken.map(({ file, fault }) => `${file}: ${fault}.`));
    return { total: files.length, run: () => delivery.sendFiles(files) };
  };
  return send(services, work, skipped, []);
}

function isTrusted(): boolean {
  if (workspace.isTrusted) return true;
  notify('warning', 'Lineage is not sent from an untrusted workspace. Previewing and exporting events still work.', {
    'Manage trust': () => commands.executeCommand('workbench.trust.manage'),
  });
  return false;
}

async function send(
  { marquez, log }: EmitServices,
  work: Work,
  skipped: string[],
  warnings: string[],
): Promise<string | undefined> {
  const destination = await destinationOf(marquez, warnings);
  if (!destination) return undefined;
  const results: SendResult<AnyEvent>[] = [];
  const cancellation = new AbortController();
  let advance = (): void => undefined;
  const delivery = new Delivery({
    ...destination,
    signal: cancellation.signal,
    onWarning: (warning) => warnings.push(warning),
    onResult: (result) => {
      results.push(result);
      advance();
    },
  });

  if (isSending) throw new Refusal('Lineage is being sent already. Wait for that to end, or cancel it.');
  const { total, run } = work(delivery);
  const options = { location: ProgressLocation.Notification, title: 'Emitting lineage', cancellable: true };
  isSending = true;
  try {
    await window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => cancellation.abort());
      advance = () => progress.report({ increment: 100 / total, message: `${results.length} of ${total} events` });
      return run();
    });
  } finally {
    isSending = false;
    delivery.finish();
  }

  const { counts, hiddenRuns, kept, sender } = delivery;
  const server = shownUrl(sender.url);
  if (results.length + skipped.length === 0) {
    const summary =
      counts.unchanged > 0
        ? `Nothing has changed since the last emit to ${server}.`
        : `No events are kept for ${server}.`;
    notify('information', summary);
    return summary;
  }
  if (hiddenRuns.length > 0) warnings.unshift(describeHiddenRuns(hiddenRuns));
  if (counts.kept > 0) warnings.unshift(`Kept ${count(counts.kept, 'event')} to send later.`);
  const { level, summary, details, lastSent } = emitReport(results, skipped, server, warnings);
  for (const line of details) log.info(line);
  if (counts.unchanged > 0) log.info(`Skipped ${count(counts.unchanged, 'event')} with no change.`);
  if (counts.kept > 0) log.info(`The kept events are in ${kept.folder}.`);

  const actions: Actions = {};
  if (lastSent && sender.target === 'marquez') actions['Open in Marquez'] = () => marquez.openJob(sender.url, lastSent);
  if (counts.kept > 0) actions['Send kept events'] = () => commands.executeCommand('talendLineage.sendKeptEvents');
  if (level === 'error') {
    actions['Set address'] = () => marquez.changeUrl();
    actions['Set API key'] = () => marquez.changeApiKey();
  }
  actions['Show details'] = () => log.show();
  notify(level, summary, actions);
  return summary;
}
