import path from 'node:path';
import type { JobLineage } from '../model/job-lineage';
import { messageOf } from '../model/text';
import { EventStream } from '../openlineage/events';
import { eventOptionsOf, type EventSettings } from '../openlineage/settings';
import { folderMatcher, Tagger } from '../openlineage/tags';
import type { EventUnit } from '../transport/delivery';
import { ExportFolder } from '../transport/folder';
import { adapted, settingsFor, type TargetName } from '../transport/targets';
import type { Workspace } from '../workspace/workspace';
import { analyse, listed, type AnalysisFlags } from './analyse';
import { isFileProblem, tellFileProblems } from './findings';
import { lastRunsOf, type LastRunFlags } from './last-runs';
import { counted, tell } from './output';
import { summarise, type ExportSummary } from './summary';

export interface BatchFlags
  extends AnalysisFlags, LastRunFlags, Pick<EventSettings, 'per' | 'nest' | 'columnLineage' | 'ownership'> {
  kind?: EventSettings['kinds'];
  folder?: string[];
  tag?: string[];
}

/** What `export` and `emit` deliver. */
export interface Batch {
  /** The jobs that have events: with `--nest`, the selection and the jobs above it. */
  jobs: JobLineage[];
  /** Builds the events as they are asked for. */
  units: () => Iterable<EventUnit>;
  summary: ExportSummary;
}

export async function prepareBatch(paths: string[], flags: BatchFlags, target?: TargetName): Promise<Batch> {
  const { workspace, jobs } = await analyse(paths, flags);
  tellFileProblems(workspace);
  if (jobs.length === 0) throw new Error('No job could be read.');

  const configured = eventOptionsOf(workspace);
  const chosen = {
    kinds: flags.kind ?? configured.kinds,
    per: flags.per ?? configured.per,
    nest: flags.nest ?? configured.nest,
  };
  const selection = filter(jobs, flags, workspace);
  const lastRuns = await lastRunsOf(selection, workspace.jobs(), flags);
  const stream = new EventStream(selection, {
    ...configured,
    ...settingsFor(target, chosen, (warning) => tell(`warning: ${warning}`)),
    allJobs: workspace.jobs(),
    lastRunOf: (job) => lastRuns.get(job.file),
    // Commander makes a --no- flag true when it is not given, and then the configuration decides.
    columnLineage: flags.columnLineage === false ? false : undefined,
    ownership: flags.ownership,
  });
  const summary = summarise(stream.jobs, workspace);

  tell(describeSummary(summary));
  const errors = workspace.problems().filter((problem) => problem.severity === 'error' && !isFileProblem(problem));
  if (errors.length > 0) tell(`"talend-lineage check" has ${counted(errors.length, 'error')} to show in these paths.`);
  function* units(): Iterable<EventUnit> {
    for (const unit of stream.units()) yield unit.map((event) => adapted(event, target));
  }
  return { jobs: stream.jobs, units, summary };
}

export function openFolder(folder: string): ExportFolder {
  try {
    return new ExportFolder(folder);
  } catch (error) {
    throw new Error(`Could not write to the folder "${folder}": ${messageOf(error)}`, { cause: error });
  }
}

/** Whether every file was written. Throws if none was. */
export function closeFolder(writer: ExportFolder, summary: ExportSummary): boolean {
  const { folder, eventCount } = writer;
  const { written, failed } = writer.finish({ ...summary, counts: { ...summary.counts, events: eventCount } });
  for (const { file, reason } of failed) tell(`error: Could not update ${path.join(folder, file)}: ${reason}`);
  if (written.length === 0 && eventCount > 0) throw new Error(`No event could be written to "${folder}".`);
  tell(`Wrote ${counted(written.length, 'event')} to ${folder}.`);
  return failed.length === 0;
}

/** A job must match each kind of filter, in any one of its values. A value that matches nothing is a slip. */
function filter(jobs: JobLineage[], { folder, tag }: BatchFlags, workspace: Workspace): JobLineage[] {
  const all = workspace.jobs();
  const inFolders = folder?.flatMap((pattern) => {
    const matches = folderMatcher(pattern || '\0');
    const matching = all.filter(({ job }) => matches(job.folder));
    if (matching.length > 0) return matching;
    const folders = [...new Set(all.map(({ job }) => job.folder))].sort();
    throw new Error(`No job is in a folder "${pattern}". The folders are: ${listed(folders)}.`);
  });
  const tagged = tag?.flatMap((typed) => {
    const matching = all.filter((each) => Tagger.of(workspace.configuration(each.job.file)).selects(each, typed));
    if (matching.length > 0) return matching;
    throw new Error(`No job or dataset has the tag "${typed}". Tags are given under "tags" in talend-lineage.yaml.`);
  });
  const sets = [inFolders, tagged].flatMap((matching) => (matching ? [new Set(matching)] : []));
  const selected = jobs.filter((job) => sets.every((set) => set.has(job)));
  if (selected.length === 0) throw new Error('No job matches all of --job, --folder and --tag.');
  return selected;
}

function describeSummary({ counts, columns }: ExportSummary): string {
  const { traced, constant, assumed, unknown, customComponent } = columns;
  const custom = customComponent > 0 ? `, ${customComponent} behind custom components` : '';
  return (
    `${counted(counts.jobs, 'job')}, ${counted(counts.datasets, 'dataset')}, ${counted(counts.columns, 'output column')}: ` +
    `${traced} traced, ${constant} constant, ${assumed} assumed, ${unknown} unknown${custom}.`
  );
}
