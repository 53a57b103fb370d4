import path from 'node:path';
import { unreadFiles } from '../checks/problems';
import { subjectOf, typeOf, type AnyEvent, type TargetName } from '../model/event';
import type { LastRun } from '../model/facets';
import type { JobIdentity, JobLineage } from '../model/job-lineage';
import { nameOf } from '../model/paths';
import { hasErrors, isFileProblem } from '../model/problem';
import type { EmitOutline, EventRequest, JobSelection, LogFiles, ServerRequest } from '../model/requests';
import { messageOf } from '../model/text';
import { counted } from '../model/wording';
import { EventStream } from '../openlineage/events';
import { faultsOf } from '../openlineage/faults';
import { eventOptionsOf } from '../openlineage/settings';
import { describeSummary, summarise, type ExportSummary } from '../openlineage/summary';
import { storedNames } from '../runs/design';
import { LoggedRuns } from '../runs/logged-runs';
import { LogFaults, readerOptions } from '../runs/log-options';
import type { EventUnit } from '../transport/delivery';
import { readingOptions } from '../transport/destination';
import { ExportFolder } from '../transport/folder';
import { storedLastRun } from '../transport/marquez/runs';
import { Sender } from '../transport/send';
import { Serialiser } from '../transport/serialise';
import { adapted, settingsFor } from '../transport/targets';
import { whyNotEmitted } from '../views/editor/standing';
import { unreadJobs, type UnreadJobs } from '../views/unread-jobs';
import { isItemName } from '../workspace/files/folder-names';
import { outlineOf } from './cautions';
import { liesIn, type Listener, type SelectedJobs } from './selection';

/** Where jobs' last real runs are to be had. Headers are meant for the server that is sent to, so they play no part. */
export interface LastRunRequest extends LogFiles, ServerRequest {
  /** Marquez's address. */
  lastRunsFrom?: string;
}

/** What `export` and `emit` deliver. */
export interface EventBatch {
  /** The jobs that have events: with `nest`, the selection and the jobs above it. */
  jobs: JobLineage[];
  /** Builds the events as they are asked for. */
  units(): Iterable<EventUnit>;
  summary(): ExportSummary;
  /** Settings that the target cannot follow, each as a sentence. */
  warnings: string[];
  /** Files among the request's paths that gave no events, each as a sentence. */
  skipped(): string[];
  outline(): EmitOutline;
  /** How many errors `check` has to show, unread files aside. */
  errorCount: number;
  /** Whether an event of an earlier export may be of a job that could not be read this time. */
  isUnread: (event: AnyEvent) => boolean;
}

const LAST_RUN_TIMEOUT_MS = 10_000;

export async function prepareEvents(
  analysis: SelectedJobs,
  request: EventRequest & LastRunRequest,
): Promise<EventBatch> {
  const { workspace, jobs, locate } = analysis;
  const { target } = request;
  const configured = { ...eventOptionsOf(workspace), ...(request.withoutGit && { locationOf: undefined }) };
  const chosen = {
    kinds: request.kind ?? configured.kinds,
    per: request.per ?? configured.per,
    nest: request.nest ?? configured.nest,
  };
  const lastRuns = await lastRunsOf(analysis, request);
  const warnings = unusedNamespace(jobs);
  const unread = unreadJobs(workspace);
  const readJobs = jobs.filter(({ job }) => !unread.jobs.some(({ file }) => file === job.file));
  const stream = new EventStream(readJobs, {
    ...configured,
    ...settingsFor(target, chosen, (warning) => warnings.push(warning)),
    allJobs: workspace.jobs(),
    lastRunOf: (job) => lastRuns.get(job.file),
    columnLineage: request.columnLineage,
    ownership: request.ownership,
  });
  let summary: ExportSummary | undefined;
  return {
    jobs: stream.jobs,
    *units() {
      for (const unit of stream.units()) yield unit.map((event) => adapted(event, target));
    },
    summary: () => (summary ??= summarise(stream.jobs, workspace, locate)),
    warnings,
    isUnread: (event) => mayBeOf(event, unread),
    skipped: () => skippedFiles(analysis, request),
    outline: () => outlineOf({ ...analysis, jobs: stream.jobs }, request),
    errorCount: workspace.problems().filter((each) => each.severity === 'error' && !isFileProblem(each)).length,
  };
}

/** An event for one output is called `Job.dataset`. One for a dataset does not say which jobs use it. */
function mayBeOf(event: AnyEvent, { jobs, otherFiles }: UnreadJobs): boolean {
  const { namespace, name } = subjectOf(event);
  const isOf = (job: JobIdentity): boolean =>
    typeOf(event) === 'DATASET' || (job.namespace === namespace && `${name}.`.startsWith(`${job.name}.`));
  return otherFiles.length > 0 || jobs.some(isOf);
}

/** Other integrations name their jobs by this variable. Following it unasked would rename the jobs that were sent. */
function unusedNamespace(jobs: JobLineage[]): string[] {
  const wanted = process.env.OPENLINEAGE_NAMESPACE?.trim();
  const isUsed = ({ job }: JobLineage): boolean => job.namespace.includes(wanted ?? '');
  if (!wanted || jobs.some(isUsed)) return [];
  return [
    'OPENLINEAGE_NAMESPACE is set, but not used. To use it, write "jobNamespace: ${OPENLINEAGE_NAMESPACE}" in talend-lineage.yaml.',
  ];
}

/** Says what a batch holds, before it is delivered. */
export function announce({ warnings, summary, errorCount }: EventBatch, { tell }: Listener): void {
  for (const warning of warnings) tell(`warning: ${warning}`);
  tell(describeSummary(summary()));
  if (errorCount > 0) tell(`"talend-lineage check" has ${counted(errorCount, 'error')} to show in these paths.`);
}

export interface ExportOptions {
  folder?: string;
  target?: TargetName;
  /** Is given each event as a line of JSON, in parts. */
  onLine?: (parts: [string, Buffer]) => Promise<unknown>;
}

export interface ExportOutcome {
  /** Whether every job could be read, and every file written. */
  isComplete: boolean;
  /** What became of the folder, in sentences. */
  summary: string[];
  /** The files that could not be written or removed, each as a sentence. */
  failures: string[];
}

export async function exportEvents(
  batch: EventBatch,
  { folder, target, onLine }: ExportOptions,
  listener: Listener,
): Promise<ExportOutcome> {
  const writer = folder ? openFolder(folder, batch) : undefined;
  const lines = new Serialiser();
  for (const unit of writer || onLine ? batch.units() : []) {
    const last = unit.at(-1) as AnyEvent;
    // Another consumer may take what Marquez would not, so the event is written all the same.
    for (const fault of (target ?? 'marquez') === 'marquez' ? faultsOf(last) : [])
      listener.tell(`warning: ${subjectOf(last).name}: ${fault}.`);
    for (const event of unit) {
      writer?.write(event);
      if (onLine) await onLine(lines.parts(event));
    }
  }
  const { summary = [], failures = [] } = writer ? closeFolder(writer, batch.summary(), listener) : {};
  return { isComplete: failures.length === 0 && !hasErrors(batch.summary().errors), summary, failures };
}

export function openFolder(folder: string, { isUnread }: EventBatch): ExportFolder {
  try {
    return new ExportFolder(folder, isUnread);
  } catch (error) {
    throw new Error(`Could not write to the folder "${folder}": ${messageOf(error)}`, { cause: error });
  }
}

/** Throws if no file was written. */
export function closeFolder(
  writer: ExportFolder,
  exported: ExportSummary,
  { tell }: Listener,
): Omit<ExportOutcome, 'isComplete'> {
  const { folder, eventCount } = writer;
  const { written, kept, failed } = writer.finish({ ...exported, counts: { ...exported.counts, events: eventCount } });
  const failures = failed.map(({ file, reason }) => `Could not update ${path.join(folder, file)}: ${reason}`);
  for (const failure of failures) tell(`error: ${failure}`);
  if (written.length === 0 && eventCount > 0) throw new Error(`No event could be written to "${folder}".`);
  const summary = [`Wrote ${counted(written.length, 'event')} to ${folder}.`];
  if (kept.length > 0)
    summary.push(`Kept ${counted(kept.length, 'earlier event')} there, of what could not be read now.`);
  for (const line of summary) tell(line);
  return { summary, failures };
}

function skippedFiles({ workspace, jobs }: SelectedJobs, { paths }: JobSelection): string[] {
  const skipped = new Map<string, string>();
  for (const file of paths?.map((each) => workspace.fileOf(each)) ?? []) {
    if (!isItemName(file) || jobs.some(({ job }) => job.file === file)) continue;
    const view = workspace.view(file);
    const what =
      view?.kind === 'job'
        ? (whyNotEmitted(view) ?? "outside the workspace's folders")
        : view
          ? 'a context group'
          : 'no Talend job';
    skipped.set(file, `${nameOf(file)} is ${what}.`);
  }
  for (const { place, message } of unreadFiles(workspace)) {
    if (liesIn(workspace.pathOf(place.file), paths)) skipped.set(place.file, `${nameOf(place.file)}: ${message}`);
  }
  return [...skipped.values()];
}

/** By the job's file. Whatever goes wrong here costs a warning and no more. */
async function lastRunsOf(
  { workspace, jobs, listener }: SelectedJobs,
  request: LastRunRequest,
): Promise<Map<string, LastRun>> {
  const runs = new Map<string, LastRun>();
  const add = ({ job }: JobLineage, run: LastRun | undefined): void => {
    if (run && run.startTime > (runs.get(job.file)?.startTime ?? '')) runs.set(job.file, run);
  };
  const fromLogs = async (): Promise<void> => {
    const faults = new LogFaults(listener.tell);
    const logged = new LoggedRuns(readerOptions(request, faults));
    await logged.update();
    faults.sumUp();
    for (const job of jobs) add(job, logged.of(job, workspace.jobs()));
  };
  const fromMarquez = async (url: string): Promise<void> => {
    const sender = new Sender({
      ...readingOptions(url, request, workspace.options.roots),
      url,
      target: 'marquez',
      timeoutMs: LAST_RUN_TIMEOUT_MS,
    });
    try {
      for (const job of jobs) add(job, await storedLastRun(sender, storedNames(job, workspace.jobs())));
    } finally {
      sender.client.close();
    }
  };
  const warn = (error: unknown): void => listener.tell(`warning: Last runs are not attached: ${messageOf(error)}`);
  if (request.stats) await fromLogs().catch(warn);
  if (request.lastRunsFrom !== undefined) await fromMarquez(request.lastRunsFrom).catch(warn);
  return runs;
}
