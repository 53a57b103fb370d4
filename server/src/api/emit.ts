import type { EmitPlan } from '../model/catalog';
import type { TargetName } from '../model/event';
import { hasErrors } from '../model/problem';
import { Refusal } from '../model/refusal';
import type { EventRequest } from '../model/requests';
import { messageOf } from '../model/text';
import { counted } from '../model/wording';
import { shownUrl } from '../transport/address';
import { Delivery } from '../transport/delivery';
import { destinationOf } from '../transport/destination';
import { findEvents, keptElsewhere, type EventFolder } from '../transport/kept';
import { cautionsOf, describeLeftovers, planLines, summariseChanges } from '../transport/plan-wording';
import { EmitTally } from '../transport/tally';
import { announce, closeFolder, exportEvents, openFolder, type EventBatch, type LastRunRequest } from './events';
import type { Listener } from './selection';

export interface EmitRequest extends EventRequest, LastRunRequest {
  /** Also writes the events to this folder. */
  out?: string;
  /** The folder for events that could not be sent. */
  keep?: string;
  changedOnly?: boolean;
  /** The record of what was sent. */
  state?: string;
  allowRefused?: boolean;
  /** Sends nothing, and is given a line for each thing that sending would change. */
  dryRun?: (lines: string[]) => void;
  /** Removes from Marquez the jobs that the projects no longer have. */
  prune?: boolean;
  /** Sends nothing if a name is broken or cannot be drawn. */
  refuseBrokenNames?: boolean;
  /** A setting that the user gave and that applies only to projects, by the name that they know. */
  forProjectsOnly?: string;
}

const LISTED_NAMES = 10;

type Events = (target?: TargetName) => Promise<EventBatch>;

/** Tells whether everything could be read, written and sent. */
export async function emit(
  paths: string[],
  events: Events,
  request: EmitRequest,
  listener: Listener,
): Promise<boolean> {
  const { tell } = listener;
  const folders = eventFolders(paths, request);
  const destination = destinationOf(request, folders ? [] : paths, tell);
  if (!destination) {
    tell("Nothing is sent, because OpenLineage's settings switch events off.");
    if (request.out === undefined || request.dryRun) return true;
    const batch = await events(request.target);
    announce(batch, listener);
    return (await exportEvents(batch, { folder: request.out, target: request.target }, listener)).isComplete;
  }
  const tally = new EmitTally(request);
  const delivery = new Delivery({
    ...destination,
    keepFolder: request.keep,
    stateFile: request.state,
    changedOnly: request.changedOnly,
    onResult: (result, file) => tally.add(result, file),
    onWarning: (message) => tell(`warning: ${message}`),
  });
  const sending = { delivery, tally, listener };
  const { target } = delivery.sender;
  if (request.prune && target !== 'marquez') throw new Refusal('--prune works only with the target marquez.');
  const work = folders ? sendFolders(folders, sending) : sendDesign(await events(target), request, sending);
  const isWhole = await work.finally(() => delivery.finish());
  if (request.dryRun) return isWhole;
  for (const line of [...tally.lines(), ...describeDelivery(sending, request)]) tell(line);
  return isWhole && !tally.hasFailed();
}

interface Sending {
  delivery: Delivery;
  tally: EmitTally;
  listener: Listener;
}

function eventFolders(paths: string[], { forProjectsOnly }: EmitRequest): EventFolder[] | undefined {
  const folders = [...new Set(paths)].flatMap((each) => findEvents(each) ?? []);
  if (folders.length === 0) return undefined;
  if (folders.length < new Set(paths).size) throw new Refusal('Give either projects or folders of events, not both.');
  if (forProjectsOnly)
    throw new Refusal(`${forProjectsOnly} applies to projects. A folder of events is sent as it is.`);
  return folders;
}

/** Whether every file could be read. */
async function sendFolders(folders: EventFolder[], { delivery, tally, listener }: Sending): Promise<boolean> {
  const { tell, progress } = listener;
  const broken = folders.flatMap((folder) => folder.broken);
  const files = folders.flatMap((folder) => folder.files);
  for (const file of folders.flatMap((folder) => folder.others))
    tell(`warning: ${file} is no event, and is left alone.`);
  for (const { file, fault } of broken) tell(`error: ${file} cannot be sent: ${fault}.`);
  if (files.length + broken.length === 0) tell('There is no event to send there, and no Talend job.');
  const show = progress('Sending events');
  tally.onChange = () => show?.(tally.total, files.length);
  await delivery.sendFiles(files);
  return broken.length === 0;
}

/** Whether every job could be read, and every file written. */
async function sendDesign(batch: EventBatch, request: EmitRequest, sending: Sending): Promise<boolean> {
  const [{ out, prune, dryRun }, { delivery, tally, listener }] = [request, sending];
  announce(batch, listener);
  const plan = await preview(batch, request, sending);
  if (dryRun) return !hasErrors(batch.summary().errors);
  let isWritten = true;
  const attempt = <Result>(action: () => Result): Result | undefined => {
    try {
      return action();
    } catch (error) {
      listener.tell(`error: ${messageOf(error)}`);
      isWritten = false;
      return undefined;
    }
  };
  const folder = out === undefined ? undefined : attempt(() => openFolder(out, batch));
  const show = listener.progress('Sending events');
  tally.onChange = () => show?.(tally.total, Infinity);
  await delivery.sendDesign(batch.units, (unit) => unit.forEach((event) => folder?.write(event)));
  show?.(tally.total, tally.total);
  if (folder && attempt(() => closeFolder(folder, batch.summary(), listener))?.failures.length) isWritten = false;
  const isPruned = !prune || (await pruneLeftovers(plan, sending));
  return isWritten && isPruned && !hasErrors(batch.summary().errors);
}

/** Says what sending will do, before anything is sent. */
async function preview(
  batch: EventBatch,
  { dryRun, prune, refuseBrokenNames }: EmitRequest,
  { delivery, listener: { tell } }: Sending,
): Promise<EmitPlan | undefined> {
  const { context, brokenNames, partial } = batch.outline();
  tell(`Names are those of the context ${context}.`);
  const shown = dryRun || refuseBrokenNames ? brokenNames : brokenNames.slice(0, LISTED_NAMES);
  for (const line of shown) tell(`warning: ${line}`);
  if (shown.length < brokenNames.length)
    tell(`warning: --dry-run lists ${brokenNames.length - shown.length} more like these.`);
  if (refuseBrokenNames && shown.length > 0) throw new Refusal('Nothing is sent, because of these names.');
  if (prune && partial) throw new Refusal(`--prune cannot tell which jobs are gone, because ${partial}.`);

  const plan = await delivery.compare(batch.units, partial);
  if (!plan) {
    if (dryRun && delivery.unreadBecause) throw new Refusal(`The server could not be read: ${delivery.unreadBecause}.`);
    if (dryRun) tell(`Would send ${counted(batch.jobs.length, 'job')}. Only a Marquez can be compared with.`);
    return undefined;
  }
  dryRun?.(planLines(plan));
  for (const caution of cautionsOf(plan)) tell(`warning: ${caution}`);
  if (plan.leftovers.length > 0 && !prune) tell(`warning: ${describeLeftovers(plan.leftovers)} --prune removes them.`);
  if (dryRun && partial) tell(`Leftover jobs were not looked for, because ${partial}.`);
  tell(`Compared with Marquez: ${summariseChanges(plan)}.${dryRun ? ' Nothing was sent.' : ''}`);
  return plan;
}

/** Only after the rest has arrived, or a renamed job could be lost under both names. */
async function pruneLeftovers(plan: EmitPlan | undefined, { delivery, tally, listener }: Sending): Promise<boolean> {
  if (!plan || tally.hasFailed()) {
    listener.tell(
      `error: Nothing is pruned, because ${plan ? 'not every event was sent' : 'the server could not be read'}.`,
    );
    return false;
  }
  const removed = await delivery.prune(plan.leftovers);
  for (const { namespace, name } of removed) listener.tell(`Removed ${name} from ${namespace}.`);
  if (plan.leftovers.length === 0) listener.tell('There is no leftover job to remove.');
  return removed.length === plan.leftovers.length;
}

function describeDelivery({ delivery, tally }: Sending, request: EmitRequest): string[] {
  const { sender, counts, kept } = delivery;
  const skipped = counts.unchanged > 0 ? ` Skipped ${counted(counts.unchanged, 'event')} with no change.` : '';
  const again = `talend-lineage emit "${kept.folder}"${request.url ? ' and the same server flags' : ''}`;
  return [
    `Sent ${tally.sent} of ${counted(tally.total, 'event')} to ${shownUrl(sender.url)}.${skipped}`,
    counts.kept > 0 && `Kept ${counted(counts.kept, 'event')}. To send them later, run ${again}.`,
    counts.lost > 0 && `error: ${counted(counts.lost, 'event')} could not be kept either. Run this command again.`,
    ...(counts.sent > 0 && request.keep === undefined ? keptElsewhere(sender.url) : []).map(
      ({ host, folder, count }) =>
        `${counted(count, 'event')} for ${host} could not be sent earlier. Was that address wrong? Then run talend-lineage emit "${folder}" with this one.`,
    ),
  ].filter((line) => typeof line === 'string');
}
