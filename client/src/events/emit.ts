import { commands, ProgressLocation, window, workspace, type LogOutputChannel, type Progress } from 'vscode';
import type { AnyEvent } from '../../../server/src/model/event';
import { Refusal } from '../../../server/src/model/refusal';
import { count } from '../../../server/src/model/text';
import { shownUrl } from '../../../server/src/transport/address';
import { Delivery, unitsOf } from '../../../server/src/transport/delivery';
import { findEvents, keptElsewhere } from '../../../server/src/transport/kept';
import { planLines, summariseChanges } from '../../../server/src/transport/plan-wording';
import type { SendResult } from '../../../server/src/transport/send';
import type { LanguageServer } from '../language-server';
import { notify, type Actions } from '../messages';
import { confirmEmit, confirmRedirect } from './confirm';
import { destinationOf } from './destination';
import type { Marquez } from './marquez';
import { emitReport } from './report';
import { eventsOf, type ClickedItem } from './scope';

export interface EmitServices {
  server: LanguageServer;
  marquez: Marquez;
  log: LogOutputChannel;
}

/** Prepares what one command sends. Undefined if the user backs out. */
type Work = (delivery: Delivery, cancel: () => void) => Promise<Prepared | undefined>;

interface Prepared {
  /** For the progress bar. */
  total: number;
  /** Gives what is to be said besides the result. */
  run(): Promise<string[]>;
}

/** Two at once would mix their events, and send a kept one twice. */
let isSending = false;

/** Sends from the extension host, because only there does the editor's proxy setting apply. */
export async function emit(services: EmitServices, targets: ClickedItem[]): Promise<string | undefined> {
  const found = isTrusted() && (await eventsOf(services.server, targets));
  if (!found) return undefined;
  const { events, skipped, warnings, outline } = found;
  const units = unitsOf(events);
  const work: Work = async (delivery, cancel) => {
    const plan = await withProgress('Comparing with the server', cancel, () =>
      delivery.compare(() => units, outline.partial),
    );
    for (const line of [...outline.brokenNames, ...(plan ? planLines(plan) : [])]) services.log.info(line);
    const choice = !delivery.isCancelled && (await confirmEmit(shownUrl(delivery.sender.url), outline, plan));
    if (!choice) return undefined;
    if (outline.brokenNames.length > 0) warnings.push('Some of the names are broken; see the Problems panel.');
    const run = async (): Promise<string[]> => {
      await delivery.sendDesign(() => units);
      const isWhole = delivery.counts.sent + delivery.counts.unchanged === events.length;
      const removed = choice.prune && isWhole ? await delivery.prune(plan?.leftovers ?? []) : [];
      return [
        `Context: ${outline.context}${plan ? `; ${summariseChanges(plan)}` : ''}.`,
        ...(choice.prune ? [`Removed ${count(removed.length, 'leftover job')}.`] : []),
      ];
    };
    return { total: events.length, run };
  };
  return send(services, work, skipped, warnings);
}

/** Sends what earlier emits could not: to the current address and, if the user says so, to another. */
export async function sendKept(services: EmitServices): Promise<string | undefined> {
  if (!isTrusted()) return undefined;
  const skipped: string[] = [];
  const work: Work = async (delivery) => {
    const folders = [delivery.kept.folder];
    for (const other of keptElsewhere(delivery.sender.url))
      if (await confirmRedirect(shownUrl(delivery.sender.url), other)) folders.unshift(other.folder);
    const found = folders.flatMap((folder) => findEvents(folder) ?? []);
    const files = found.flatMap((each) => each.files);
    skipped.push(...found.flatMap(({ broken }) => broken.map(({ file, fault }) => `${file}: ${fault}.`)));
    return { total: files.length, run: () => delivery.sendFiles(files).then(() => []) };
  };
  return send(services, work, skipped, []);
}

function withProgress<Result>(
  title: string,
  cancel: () => void,
  task: (progress: Progress<{ increment: number; message: string }>) => Promise<Result>,
): Thenable<Result> {
  return window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    (progress, token) => {
      token.onCancellationRequested(cancel);
      return task(progress);
    },
  );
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
  const cancel = (): void => cancellation.abort();
  let notes: string[];
  isSending = true;
  try {
    const prepared = await work(delivery, cancel);
    if (!prepared) return undefined;
    const { total, run } = prepared;
    notes = await withProgress('Emitting lineage', cancel, (progress) => {
      advance = () => progress.report({ increment: 100 / total, message: `${results.length} of ${total} events` });
      return run();
    });
  } finally {
    isSending = false;
    delivery.finish();
  }

  const { counts, kept, sender } = delivery;
  const server = shownUrl(sender.url);
  if (results.length + skipped.length === 0) {
    const nothing =
      counts.unchanged > 0
        ? `Nothing has changed since the last emit to ${server}.`
        : `No events are kept for ${server}.`;
    const summary = [nothing, ...notes].join(' ');
    notify('information', summary);
    return summary;
  }
  if (counts.kept > 0) warnings.unshift(`Kept ${count(counts.kept, 'event')} to send later.`);
  const { level, summary: result, details, lastSent } = emitReport(results, skipped, server, warnings);
  const summary = [result, ...(lastSent ? notes : [])].join(' ');
  for (const line of details) log.info(line);
  if (counts.unchanged > 0) log.info(`Skipped ${count(counts.unchanged, 'event')} with no change.`);
  if (counts.kept > 0) log.info(`The kept events are in ${kept.folder}.`);

  const actions: Actions = {};
  if (lastSent && sender.target === 'marquez') actions['Open in Marquez'] = () => marquez.openJob(sender.url, lastSent);
  if (counts.kept > 0 || (lastSent && keptElsewhere(sender.url).length > 0))
    actions['Send kept events'] = () => commands.executeCommand('talendLineage.sendKeptEvents');
  if (level === 'error') {
    actions['Set address'] = () => marquez.changeUrl();
    actions['Set API key'] = () => marquez.changeApiKey();
  }
  actions['Show details'] = () => log.show();
  notify(level, summary, actions);
  return summary;
}
