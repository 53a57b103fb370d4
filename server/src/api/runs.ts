import type { RunEvent } from '../model/event';
import type { JobSelection, LogFiles, ServerRequest } from '../model/requests';
import { counted, describeDuration } from '../model/wording';
import { pause, RunDelivery } from '../runs/delivery';
import { LoggedDesigns, findLoggedJob } from '../runs/logged-designs';
import { LogFaults, missingFiles, readerOptions } from '../runs/log-options';
import type { Run } from '../runs/model';
import { RunReader } from '../runs/reader';
import { Relay } from '../runs/relay';
import { runEvent } from '../runs/run-events';
import { readState } from '../runs/state';
import { destinationOf } from '../transport/destination';
import type { Workspace } from '../workspace/workspace';
import { openWorkspace } from './open-workspace';
import type { Listener, LoadJobs, SelectedJobs } from './selection';

export interface RunsRequest extends Pick<JobSelection, 'job'>, LogFiles, ServerRequest {
  /** Chooses runs by the context of the job at their top. */
  context?: string;
  out?: string;
  follow?: boolean;
  state?: string;
  /** Is called when the reading of the logs begins, with a way to end it that loses no run. */
  onReading: (stop: () => void) => void;
  /** Is given a line for each run, when there is neither `url` nor `out`. */
  onRun: (line: string) => void;
  /** Awaited between batches, so that the front's output can drain. */
  breathe: () => Promise<void>;
}

export type RunsResult = 'done' | 'failures' | 'nothingDone';

const POLL_MS = 1000;
const DEFAULT_STATE = 'talend-lineage-runs.state';

export async function relayRuns(
  paths: string[],
  analyse: LoadJobs,
  request: RunsRequest,
  { tell }: Listener,
): Promise<RunsResult> {
  const isListing = request.url === undefined && request.out === undefined;
  // A listing that kept a state by default would hide its runs from the command that is to send them.
  const stateFile = request.state ?? (request.follow && !isListing ? DEFAULT_STATE : undefined);
  const server = request.url === undefined ? undefined : destinationOf(request, paths, tell);
  if (request.url !== undefined && !server) {
    tell("Nothing is read or sent, because OpenLineage's settings switch events off.");
    return 'done';
  }
  const faults = new LogFaults(tell);
  const options = readerOptions(request, faults, { isResumable: stateFile !== undefined || request.follow });
  const state = stateFile === undefined ? undefined : readState(stateFile);
  for (const file of missingFiles(Object.values(options.files).flat())) {
    if (!request.follow && !state) throw new Error(`"${file}" does not exist.`);
    tell(`warning: "${file}" does not exist yet.`);
  }
  const stop = new AbortController();
  const { signal } = stop;
  const delivery = new RunDelivery(
    {
      server,
      folder: request.out,
      refusedFolder: stateFile && `${stateFile}.refused`,
      isPatient: !!request.follow,
      signal,
      tell,
    },
    state?.setAside,
  );
  const eventOf = runEventsOf(await analyse(), request);
  const reader = new RunReader(options, state?.reader);
  const relay = new Relay({
    reader,
    delivery,
    eventOf,
    pending: state?.pending,
    stateFile,
    signal,
    onDelivered: (run, event) => isListing && run.status !== 'running' && request.onRun(describe(run, event)),
    breathe: request.breathe,
  });

  request.onReading(() => stop.abort());
  let isCaughtUp: boolean;
  do {
    isCaughtUp = await relay.catchUp().finally(() => faults.sumUp());
    if (request.follow) await pause(POLL_MS, signal);
  } while (request.follow && !signal.aborted);
  delivery.close();

  for (const run of isListing ? reader.state().open : []) {
    const event = await eventOf(run);
    if (event) request.onRun(describe(run, event));
  }
  const { running: started, completed, failed, aborted } = relay.totals;
  tell(`${counted(started, 'run')} started; ${completed} completed, ${failed} failed, ${aborted} aborted.`);
  if (delivery.refusedCount > 0) tell(`error: ${counted(delivery.refusedCount, 'event')} could not be sent.`);
  if (request.follow) return 'done';
  if (!isCaughtUp) tell('Stopped before the end of the logs. Run the command again: it makes no second run.');
  const { ofJobs, ofComponents } = reader.rowCounts;
  if (isCaughtUp && faults.count + started + completed + failed + aborted === 0) {
    tell(whyNoRun(reader.rowCounts, request, { isResumed: state !== undefined }));
    if (!state && ofJobs === 0 && ofComponents > 0) return 'nothingDone';
  }
  if (isCaughtUp && faults.count + delivery.refusedCount === 0) return 'done';
  return started + completed + failed + aborted > 0 || !isCaughtUp ? 'failures' : 'nothingDone';
}

function whyNoRun(
  { ofJobs, ofComponents }: RunReader['rowCounts'],
  request: RunsRequest,
  { isResumed = false },
): string {
  const files = request.stats?.join(', ');
  if (ofJobs > 0 && (request.job ?? request.context)) return `No run in ${files} is of the chosen job and context.`;
  if (isResumed || ofJobs > 0) return `There is no new run in ${files}.`;
  if (ofComponents === 0) return `There is no row in ${files}.`;
  return `No row in ${files} begins or ends a job: each names a component in its origin. If that column holds a mark for empty cells, save the file without it.`;
}

/** The function gives no event for a run that `--job` leaves out. */
function runEventsOf(
  { workspace, jobs, listener }: SelectedJobs,
  request: RunsRequest,
): (run: Run) => Promise<RunEvent | undefined> {
  const { tell } = listener;
  // A log mixes its contexts, so each has a workspace of its own.
  const openIn = async (context: string): Promise<Workspace> => {
    const other = await openWorkspace(workspace.options);
    await other.switchContext(context, listener.progress(`Analysing jobs in ${context}`));
    return other;
  };
  const warnings = new Set<string>();
  const designs = new LoggedDesigns(workspace, openIn, (message) => {
    if (!warnings.has(message)) tell(`warning: ${message}`);
    warnings.add(message);
  });
  const wanted = request.context?.toLowerCase();
  return async (run) => {
    const [root = run] = run.ancestors;
    if (wanted !== undefined && root.context.toLowerCase() !== wanted) return undefined;
    // Marquez would make up a parent that it has not been sent, so a run is chosen with all that is below it.
    if (request.job && !findLoggedJob(jobs, root)) return undefined;
    return runEvent(run, designs, workspace.configuration().jobNamespace);
  };
}

function describe(run: Run, { job, outputs, run: { facets } }: RunEvent): string {
  const counts = outputs.flatMap(({ name, outputFacets }) => {
    const count = outputFacets?.outputStatistics.rowCount;
    return count === undefined ? [] : `${name}: ${counted(count, 'row')}`;
  });
  return [
    new Date(run.startTime).toISOString().replace('.000', ''),
    run.status.padEnd(9),
    [facets.parent?.job.name, job.name].filter(Boolean).join('.'),
    run.context,
    run.durationMs !== undefined && describeDuration(run.durationMs),
    ...counts,
    facets.errorMessage?.message,
  ]
    .filter(Boolean)
    .join('  ');
}
