import type { Run } from './model';
import type { Detail } from './rows';

/** Reading this far ahead lets a table be exported in any order, up to this size. */
const CAPACITY = 20_000;
const MAX_ERRORS = 10;
const MAX_METERS = 1000;
/** The tables are written one after the other, and their times have whole seconds. */
export const SLACK_MS = 1000;

/** Rows of the logs and meter tables that wait for their run to end. */
export class WaitingDetails {
  private readonly byPid = new Map<string, Detail[]>();
  private count = 0;

  constructor(private readonly openRun: (pid: string) => Run | undefined) {}

  get hasRoom(): boolean {
    return this.count < CAPACITY;
  }

  all(): Detail[] {
    return [...this.byPid.values()].flat();
  }

  add(detail: Detail): void {
    const details = this.byPid.get(detail.pid);
    if (details) details.push(detail);
    else this.byPid.set(detail.pid, [detail]);
    if (++this.count < 2 * CAPACITY) return;
    // The oldest belong to a long run, or to a job that writes no statistics.
    for (const pid of this.byPid.keys()) {
      if (this.count <= CAPACITY) break;
      this.release(pid, Infinity, this.openRun(pid));
    }
  }

  /** Moves the rows of a pid up to a time into a run, or drops them. Later ones are a later run's with the same pid. */
  release(pid: string, until: number, run?: Run): void {
    const details = this.byPid.get(pid) ?? [];
    const later = details.filter(({ time }) => time > until);
    if (run) for (const detail of details) if (detail.time <= until) addTo(run, detail);
    this.count -= details.length - later.length;
    if (later.length > 0) this.byPid.set(pid, later);
    else this.byPid.delete(pid);
  }

  releaseAll(until: number): void {
    for (const pid of [...this.byPid.keys()]) this.release(pid, until, this.openRun(pid));
  }
}

function addTo(run: Run, detail: Detail): void {
  if (run.status === 'running') run.lastTime = Math.max(run.lastTime, detail.time);
  if (detail.kind === 'error') {
    if (run.errors.length < MAX_ERRORS && !run.errors.includes(detail.message)) run.errors.push(detail.message);
    return;
  }
  const { origin, label, count } = detail;
  const meter = run.meters.find((each) => each.origin === origin && each.label === label);
  if (meter) meter.count += count;
  else if (run.meters.length < MAX_METERS) run.meters.push({ origin, label, count });
}
