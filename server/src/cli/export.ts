import { faultsOf } from '../openlineage/faults';
import { prepareBatch, writeBatch, type BatchFlags } from './batch';
import { hasErrors } from './findings';
import { lineageLines } from './lineage-text';
import { EXIT, print, tell, type ExitCode } from './output';

export interface ExportFlags extends BatchFlags {
  out?: string;
  print?: boolean;
}

export async function runExport(paths: string[], flags: ExportFlags): Promise<ExitCode> {
  if (!flags.out && !flags.print)
    throw new Error('Give --out DIR to write the events, --print to see the lineage, or both.');
  const batch = await prepareBatch(paths, flags);
  // Another consumer may take what Marquez would not, so these events are written all the same.
  for (const event of batch.events.filter(({ eventType }) => eventType === 'COMPLETE')) {
    for (const fault of faultsOf(event)) tell(`warning: ${event.job.name}: ${fault}.`);
  }
  if (flags.print) print(batch.jobs.flatMap(lineageLines));
  const isWritten = !flags.out || (await writeBatch(batch, flags.out));
  return isWritten && !hasErrors(batch.summary.errors) ? EXIT.done : EXIT.failures;
}
