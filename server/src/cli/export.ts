import { subjectOf, type AnyEvent } from '../model/event';
import { faultsOf } from '../openlineage/faults';
import { Serialiser } from '../transport/serialise';
import type { TargetName } from '../transport/targets';
import { closeFolder, openFolder, prepareBatch, type BatchFlags } from './batch';
import { hasErrors } from './findings';
import { lineageLines } from './lineage-text';
import { EXIT, print, tell, type ExitCode } from './output';

export interface ExportFlags extends BatchFlags {
  out?: string;
  jsonl?: boolean;
  print?: boolean;
  target?: TargetName;
}

export async function runExport(paths: string[], flags: ExportFlags): Promise<ExitCode> {
  const { out, jsonl, target } = flags;
  if (!out && !jsonl && !flags.print) {
    throw new Error('Give --out DIR to write the events, --jsonl to print them, or --print to see the lineage.');
  }
  const { jobs, units, summary } = await prepareBatch(paths, flags, target);
  if (flags.print) print(jobs.flatMap(lineageLines));
  const folder = out ? openFolder(out) : undefined;
  const lines = new Serialiser();
  for (const unit of folder || jsonl ? units() : []) {
    if ((target ?? 'marquez') === 'marquez') warnOfFaults(unit.at(-1) as AnyEvent);
    for (const event of unit) {
      folder?.write(event);
      if (jsonl) await printLine(lines.parts(event));
    }
  }
  const isWritten = !folder || closeFolder(folder, summary);
  return isWritten && !hasErrors(summary.errors) ? EXIT.done : EXIT.failures;
}

/** Another consumer may take what Marquez would not, so the event is written all the same. */
function warnOfFaults(event: AnyEvent): void {
  for (const fault of faultsOf(event)) tell(`warning: ${subjectOf(event).name}: ${fault}.`);
}

/** Waits for a slow reader, so that events do not pile up in memory. */
function printLine([head, rest]: [string, Buffer]): Promise<unknown> {
  process.stdout.write(head);
  return new Promise((resolve) => process.stdout.write(rest, resolve));
}
