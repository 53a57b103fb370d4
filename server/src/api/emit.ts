import type { TargetName } from '../model/event';
import { hasErrors } from '../model/problem';
import { Refusal } from '../model/refusal';
import type { EventRequest } from '../model/requests';
import { messageOf } from '../model/text';
import { counted } from '../model/wording';
import { shownUrl } from '../transport/address';
import { Delivery, describeHiddenRuns } from '../transport/delivery';
import { destinationOf } from '../transport/destination';
import { findEvents, type EventFolder } from '../transport/kept';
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
  /** A setting that the user gave and that applies only to projects, by the name that they know. */
  forProjectsOnly?: string;
}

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
    if (request.out === undefined) return true;
    const batch = await events(request.target);
    announce(batch, listener);
    return exportEvents(batch, { folder: request.out, target: request.target }, listener);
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
  const isWhole = await (folders
    ? sendFolders(folders, sending)
    : sendDesign(await events(delivery.sender.target), request, sending));
  delivery.finish();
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
async function sendDesign(
  batch: EventBatch,
  { out }: EmitRequest,
  { delivery, tally, listener }: Sending,
): Promise<boolean> {
  announce(batch, listener);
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
  if (folder && attempt(() => closeFolder(folder, batch.summary(), listener)) === false) isWritten = false;
  return isWritten && !hasErrors(batch.summary().errors);
}

function describeDelivery({ delivery, tally }: Sending, request: EmitRequest): string[] {
  const { sender, counts, kept, hiddenRuns } = delivery;
  const skipped = counts.unchanged > 0 ? ` Skipped ${counted(counts.unchanged, 'event')} with no change.` : '';
  const again = `talend-lineage emit "${kept.folder}"${request.url ? ' and the same server flags' : ''}`;
  return [
    hiddenRuns.length > 0 && `warning: ${describeHiddenRuns(hiddenRuns)} --changed-only leaves unchanged jobs alone.`,
    `Sent ${tally.sent} of ${counted(tally.total, 'event')} to ${shownUrl(sender.url)}.${skipped}`,
    counts.kept > 0 && `Kept ${counted(counts.kept, 'event')}. To send them later, run ${again}.`,
    counts.lost > 0 && `error: ${counted(counts.lost, 'event')} could not be kept either. Run this command again.`,
  ].filter((line) => typeof line === 'string');
}
