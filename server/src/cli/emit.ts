import { messageOf } from '../model/text';
import { shownUrl } from '../transport/address';
import { Delivery, describeHiddenRuns } from '../transport/delivery';
import { findEvents, type EventFolder } from '../transport/kept';
import { closeFolder, openFolder, prepareBatch, type BatchFlags } from './batch';
import { destinationOf, type ConnectionFlags } from './destination';
import { EmitTally } from './emit-tally';
import { runExport } from './export';
import { hasErrors } from './findings';
import { counted, EXIT, progress, tell, type ExitCode } from './output';

export interface EmitFlags extends BatchFlags, ConnectionFlags {
  out?: string;
  keep?: string;
  changedOnly?: boolean;
  state?: string;
  allowRefused?: boolean;
}

/** Flags that would be ignored when the events are made already. */
const BUILDING_FLAGS = [
  'context',
  'job',
  'config',
  'contextFolder',
  'folder',
  'tag',
  'kind',
  'per',
  'nest',
  'ownership',
  'out',
  'changedOnly',
  'stats',
  'lastRunsFrom',
] as const;

export async function runEmit(paths: string[], flags: EmitFlags): Promise<ExitCode> {
  const folders = eventFolders(paths, flags);
  // All of this is checked first: the analysis can take a while.
  const destination = destinationOf(flags, folders ? [] : paths);
  if (!destination) {
    tell("Nothing is sent, because OpenLineage's settings switch events off.");
    return flags.out === undefined ? EXIT.done : runExport(paths, flags);
  }
  const tally = new EmitTally();
  const delivery = new Delivery({
    ...destination,
    keepFolder: flags.keep,
    stateFile: flags.state,
    changedOnly: flags.changedOnly,
    onResult: (result, file) => tally.add(result, file),
    onWarning: (message) => tell(`warning: ${message}`),
  });

  const isWhole = await (folders ? sendFolders(folders, delivery, tally) : sendDesign(paths, flags, delivery, tally));
  delivery.finish();
  tally.lines(flags.allowRefused ?? false).forEach(tell);
  describeDelivery(delivery, tally, flags).forEach(tell);
  return isWhole && !tally.hasFailed(flags.allowRefused ?? false) ? EXIT.done : EXIT.failures;
}

function eventFolders(paths: string[], flags: EmitFlags): EventFolder[] | undefined {
  const folders = [...new Set(paths)].flatMap((each) => findEvents(each) ?? []);
  if (folders.length === 0) return undefined;
  if (folders.length < new Set(paths).size) throw new Error('Give either projects or folders of events, not both.');
  const ignored = flags.columnLineage === false ? 'noColumnLineage' : BUILDING_FLAGS.find((name) => flags[name]);
  if (!ignored) return folders;
  const flag = ignored.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new Error(`--${flag} applies to projects. A folder of events is sent as it is.`);
}

/** Whether every file could be read. */
async function sendFolders(folders: EventFolder[], delivery: Delivery, tally: EmitTally): Promise<boolean> {
  const broken = folders.flatMap((folder) => folder.broken);
  const files = folders.flatMap((folder) => folder.files);
  for (const file of folders.flatMap((folder) => folder.others))
    tell(`warning: ${file} is no event, and is left alone.`);
  for (const { file, fault } of broken) tell(`error: ${file} cannot be sent: ${fault}.`);
  if (files.length + broken.length === 0) tell('There is no event to send there, and no Talend job.');
  const show = progress('Sending events');
  tally.onChange = () => show(tally.total, files.length);
  await delivery.sendFiles(files);
  return broken.length === 0;
}

/** Whether every job could be read, and every file written. */
async function sendDesign(paths: string[], flags: EmitFlags, delivery: Delivery, tally: EmitTally): Promise<boolean> {
  const { units, summary } = await prepareBatch(paths, flags, delivery.sender.target);
  let isWritten = true;
  const attempt = <Result>(action: () => Result): Result | undefined => {
    try {
      return action();
    } catch (error) {
      tell(`error: ${messageOf(error)}`);
      isWritten = false;
      return undefined;
    }
  };
  const { out } = flags;
  const folder = out === undefined ? undefined : attempt(() => openFolder(out));
  const show = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  tally.onChange = () => show(`Sending events ${tally.total}`);
  await delivery.sendDesign(units, (unit) => unit.forEach((event) => folder?.write(event)));
  show('');
  if (folder && attempt(() => closeFolder(folder, summary)) === false) isWritten = false;
  return isWritten && !hasErrors(summary.errors);
}

function describeDelivery(
  { sender, counts, kept, hiddenRuns }: Delivery,
  tally: EmitTally,
  flags: EmitFlags,
): string[] {
  const skipped = counts.unchanged > 0 ? ` Skipped ${counted(counts.unchanged, 'event')} with no change.` : '';
  const again = `talend-lineage emit "${kept.folder}"${flags.url ? ' and the same server flags' : ''}`;
  return [
    hiddenRuns.length > 0 && `warning: ${describeHiddenRuns(hiddenRuns)} --changed-only leaves unchanged jobs alone.`,
    `Sent ${tally.sent} of ${counted(tally.total, 'event')} to ${shownUrl(sender.url)}.${skipped}`,
    counts.kept > 0 && `Kept ${counted(counts.kept, 'event')}. To send them later, run ${again}.`,
    counts.lost > 0 && `error: ${counted(counts.lost, 'event')} could not be kept either. Run this command again.`,
  ].filter((line) => typeof line === 'string');
}
