import type { RunEvent } from '../model/event';
import { pause, RunDelivery } from '../runs/delivery';
import { Designs, findLoggedJob } from '../runs/designs';
import type { Run } from '../runs/model';
import { RunReader } from '../runs/reader';
import { Relay } from '../runs/relay';
import { runEvent } from '../runs/run-events';
import { readState } from '../runs/state';
import { describeDuration } from '../runs/wording';
import { analyse, inContext, type AnalysisFlags } from './analyse';
import { destinationOf, type ConnectionFlags } from './destination';
import { tellFileProblems } from './findings';
import { Faults, missingFiles, readerOptions, type LogFlags } from './log-flags';
import { counted, EXIT, print, tell, type ExitCode } from './output';

export interface RunsFlags extends AnalysisFlags, LogFlags, ConnectionFlags {
  out?: string;
  follow?: boolean;
  state?: string;
}

const POLL_MS = 1000;
const DEFAULT_STATE = 'talend-lineage-runs.state';

export async function runRuns(paths: string[], flags: RunsFlags): Promise<ExitCode> {
  const isListing = flags.url === undefined && flags.out === undefined;
  // A listing that kept a state by default would hide its runs from the command that is to send them.
  const stateFile = flags.state ?? (flags.follow && !isListing ? DEFAULT_STATE : undefined);
  const server = flags.url === undefined ? undefined : destinationOf(flags, paths);
  if (flags.url !== undefined && !server) {
    tell("Nothing is read or sent, because OpenLineage's settings switch events off.");
    return EXIT.done;
  }
  const faults = new Faults();
  const options = readerOptions(flags, faults, stateFile !== undefined || flags.follow);
  const state = stateFile === undefined ? undefined : readState(stateFile);
  for (const file of missingFiles(Object.values(options.files).flat())) {
    if (!flags.follow && !state) throw new Error(`"${file}" does not exist.`);
    tell(`warning: "${file}" does not exist yet.`);
  }
  const stop = new AbortController();
  const { signal } = stop;
  const delivery = new RunDelivery(
    {
      server,
      folder: flags.out,
      refusedFolder: stateFile && `${stateFile}.refused`,
      isPatient: !!flags.follow,
      signal,
      tell,
    },
    state?.setAside,
  );
  const eventOf = await prepareEvents(paths, flags);
  const reader = new RunReader(options, state?.reader);
  const relay = new Relay({
    reader,
    delivery,
    eventOf,
    pending: state?.pending,
    stateFile,
    signal,
    onDelivered: (run, event) => print(isListing && run.status !== 'running' ? [describe(run, event)] : []),
    // Lets standard output drain too.
    breathe: () => new Promise((resolve) => process.stdout.write('', () => setImmediate(resolve))),
  });

  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
  let isCaughtUp: boolean;
  do {
    isCaughtUp = await relay.catchUp().finally(() => faults.sumUp());
    if (flags.follow) await pause(POLL_MS, signal);
  } while (flags.follow && !signal.aborted);
  delivery.close();

  for (const run of isListing ? reader.state().open : []) {
    const event = await eventOf(run);
    if (event) print([describe(run, event)]);
  }
  const { running: started, completed, failed, aborted } = relay.totals;
  tell(`${counted(started, 'run')} started; ${completed} completed, ${failed} failed, ${aborted} aborted.`);
  if (delivery.refusedCount > 0) tell(`error: ${counted(delivery.refusedCount, 'event')} could not be sent.`);
  if (flags.follow) return EXIT.done;
  if (!isCaughtUp) tell('Stopped before the end of the logs. Run the command again: it makes no second run.');
  if (isCaughtUp && faults.count + delivery.refusedCount === 0) return EXIT.done;
  return started + completed + failed + aborted > 0 || !isCaughtUp ? EXIT.failures : EXIT.nothingDone;
}

/** The function gives no event for a run that `--job` leaves out. */
async function prepareEvents(paths: string[], flags: RunsFlags): Promise<(run: Run) => Promise<RunEvent | undefined>> {
  const { workspace, jobs } = await analyse(paths, flags);
  tellFileProblems(workspace);
  const warnings = new Set<string>();
  const designs = new Designs(workspace, inContext(paths, flags), (message) => {
    if (!warnings.has(message)) tell(`warning: ${message}`);
    warnings.add(message);
  });
  const wanted = flags.context?.toLowerCase();
  return async (run) => {
    const [root = run] = run.ancestors;
    if (wanted !== undefined && root.context.toLowerCase() !== wanted) return undefined;
    // Marquez would make up a parent that it has not been sent, so a run is chosen with all that is below it.
    if (flags.job && !findLoggedJob(jobs, root)) return undefined;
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
