import path from 'node:path';
import type { JobLineage } from '../lineage/model';
import { buildEvents } from '../openlineage/events';
import { identityKey, type RunEvent } from '../openlineage/model';
import { writeEvents } from '../transport/folder';
import { analyse, type AnalysisFlags } from './analyse';
import { describeFinding, fileFindings, isFileProblem } from './findings';
import { counted, messageOf, tell } from './output';
import { summarise, type ExportSummary } from './summary';

export interface BatchFlags extends AnalysisFlags {
  nest?: boolean;
}

/** What `export` and `emit` deliver. */
export interface Batch {
  /** The jobs that have events: with `--nest`, the selection and the jobs above it. */
  jobs: JobLineage[];
  events: RunEvent[];
  summary: ExportSummary;
}

export async function prepareBatch(paths: string[], flags: BatchFlags): Promise<Batch> {
  const { workspace, jobs: selection } = await analyse(paths, flags);
  fileFindings(workspace).map(describeFinding).forEach(tell);
  if (selection.length === 0) throw new Error('No job could be read.');

  const allJobs = workspace.jobs();
  const events = buildEvents(selection, { allJobs, nest: flags.nest });
  const emitted = new Set(events.map((event) => identityKey(event.job)));
  const jobs = allJobs.filter(({ job }) => emitted.has(identityKey(job)));
  const summary = summarise(jobs, events, workspace);

  tell(describeSummary(summary));
  const errors = workspace.problems().filter((problem) => problem.severity === 'error' && !isFileProblem(problem));
  if (errors.length > 0) tell(`"talend-lineage check" has ${counted(errors.length, 'error')} to show in these paths.`);
  return { jobs, events, summary };
}

/** Whether every file was written. Throws if none was. */
export async function writeBatch({ events, summary }: Batch, folder: string): Promise<boolean> {
  const { written, failed } = await writeEvents(events, folder, summary).catch((error: unknown) => {
    throw new Error(`Could not write to the folder "${folder}": ${messageOf(error)}`);
  });
  for (const { file, reason } of failed) tell(`error: Could not update ${path.join(folder, file)}: ${reason}`);
  if (written.length === 0) throw new Error(`No event could be written to "${folder}".`);
  tell(`Wrote ${counted(written.length, 'event')} to ${folder}.`);
  return failed.length === 0;
}

function describeSummary({ counts, columns }: ExportSummary): string {
  const { traced, constant, assumed, unknown, customComponent } = columns;
  const custom = customComponent > 0 ? `, ${customComponent} behind custom components` : '';
  return (
    `${counted(counts.jobs, 'job')}, ${counted(counts.datasets, 'dataset')}, ${counted(counts.columns, 'output column')}: ` +
    `${traced} traced, ${constant} constant, ${assumed} assumed, ${unknown} unknown${custom}.`
  );
}
