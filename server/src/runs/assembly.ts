import { LRUCache } from 'lru-cache';
import { v5 as uuidV5 } from 'uuid';
import { SLACK_MS, WaitingDetails } from './details';
import type { Run } from './model';
import { HOUR, MINUTE } from './moment';
import type { Detail, StatsRow } from './rows';

/** What must survive a restart. */
export interface AssemblerState {
  open: Run[];
  held: Run[];
  recent: Run[];
  details: Detail[];
}

/** Never change it: run ids derive from it, and a log that is read again must give the same ones. */
const ID_NAMESPACE = Buffer.from('6f1c0b7e52a94d3b9c578e0a41d2f6b3', 'hex');
const MAX_OPEN_RUNS = 20_000;
const RECENT_RUNS = 2000;
/** A job writes its `begin` after tPrejob, so a child that is called from there comes first. */
const PARENT_WAIT = 2 * MINUTE;
const MAX_DEPTH = 50;

/** Puts rows together into runs, in bounded memory. Each run is reported when it starts and again when it ends. */
export class RunAssembler {
  readonly details = new WaitingDetails((pid) => this.open.get(pid));
  /** The runs that have begun and not ended. This map and the next two are by pid. */
  private readonly open = new Map<string, Run>();
  /** Child runs that are not reported yet, because their parent's `begin` may still come. */
  private readonly held = new Map<string, Run>();
  private readonly recent = new LRUCache<string, Run>({ max: RECENT_RUNS });
  private changes: Run[] = [];
  private sweptAt = 0;

  constructor(
    private readonly abortAfterMs: number,
    state?: AssemblerState,
  ) {
    for (const run of state?.recent ?? []) this.recent.set(run.pid, run);
    for (const run of state?.open ?? []) this.open.set(run.pid, run);
    for (const run of state?.held ?? []) this.held.set(run.pid, this.open.get(run.pid) ?? run);
    for (const detail of state?.details ?? []) this.details.add(detail);
  }

  state(): AssemblerState {
    return {
      open: [...this.open.values()],
      held: [...this.held.values()],
      recent: [...this.recent.values()].reverse(),
      details: this.details.all(),
    };
  }

  /** The runs that started or ended since the last call, parents first. */
  takeChanges(): Run[] {
    const { changes } = this;
    this.changes = [];
    return changes;
  }

  add(row: StatsRow): void {
    const father = row.fatherPid === row.pid ? undefined : this.open.get(row.fatherPid);
    const own = row.kind === 'begin' ? undefined : row;
    for (const each of [own, father, ...(father?.ancestors ?? [])]) {
      const alive = each && this.open.get(each.pid);
      if (alive) alive.lastTime = Math.max(alive.lastTime, row.time);
    }
    if (Math.abs(row.time - this.sweptAt) >= MINUTE) this.advanceTo(row.time);
    if (row.kind === 'begin') this.begin(row);
    else if (row.kind !== 'alive') this.end(row);
  }

  /** Aborts the runs that have been silent for too long at this time, and stops waiting for parents. */
  advanceTo(time: number): void {
    this.sweptAt = time;
    this.stopWaiting(time - PARENT_WAIT);
    const isSilent = (run: Run): boolean => run.lastTime < time - this.abortAfterMs;
    for (const run of [...this.open.values()].filter(isSilent).reverse()) {
      this.details.release(run.pid, time, run);
      if (isSilent(run)) this.abort(run);
    }
  }

  /** Reports the runs that began before this time and still lack their parent. */
  stopWaiting(before: number): void {
    for (const run of this.held.values()) {
      if (run.startTime >= before && this.held.size <= MAX_OPEN_RUNS) break;
      this.announce(run);
    }
  }

  private begin(row: StatsRow): void {
    const earlier = this.open.get(row.pid) ?? this.recent.get(row.pid);
    const isSameJob = earlier?.job === row.job;
    // This is the same row again, or the `begin` of a run whose `end` was read first.
    if (isSameJob && Math.abs(earlier.startTime - row.time) <= (isRandom(row.pid) ? 2 * SLACK_MS : 0)) return;
    if (earlier?.status === 'running') this.abort(earlier);
    this.start(row, row.time, { isPidReused: isSameJob });
  }

  private end(row: StatsRow): void {
    const known = [this.open.get(row.pid) ?? this.recent.get(row.pid)].find((each) => each?.job === row.job);
    const hasEnded = known?.status === 'completed' || known?.status === 'failed';
    if (hasEnded && known.durationMs === row.durationMs && [0, HOUR].includes(known.lastTime - row.time)) return;
    const run =
      known && !hasEnded ? known : this.start(row, row.time - (row.durationMs ?? 0), { isPidReused: hasEnded });
    run.status = row.kind === 'failure' ? 'failed' : 'completed';
    run.durationMs = row.durationMs;
    // When the clocks go back, the duration tells which 02:30 the run ended at.
    const isHourLate = Math.abs(run.startTime + (row.durationMs ?? NaN) - row.time - HOUR) < MINUTE;
    run.lastTime = Math.max(run.startTime, row.time + (isHourLate ? HOUR : 0));
    this.details.release(run.pid, run.lastTime + SLACK_MS, run);
    this.close(run);
  }

  private start(row: StatsRow, startTime: number, { isPidReused = false }): Run {
    const { pid, fatherPid, project, job, jobId, version, context } = row;
    // `begin` and `end` give the same id, even when read apart. A pid set with `--pid` repeats, so the time counts too.
    const when = isPidReused || !isRandom(pid) ? row.wall - (row.time - startTime) : '';
    const id = uuidV5(Buffer.from([project, job, pid, row.systemPid, when].join('\n')), ID_NAMESPACE);
    const run: Run = {
      id,
      pid,
      fatherPid: fatherPid === pid ? undefined : fatherPid,
      project,
      job,
      jobId,
      version,
      context,
      ancestors: [],
      startTime,
      lastTime: startTime,
      status: 'running',
      errors: [],
      meters: [],
    };
    const namesake = this.held.get(pid);
    if (namesake) this.announce(namesake);
    const [oldest] = this.open.size >= MAX_OPEN_RUNS ? this.open.values() : [];
    if (oldest) this.abort(oldest);
    this.open.set(pid, run);
    if (run.fatherPid === undefined || this.parentOf(run)) this.announce(run);
    else this.held.set(pid, run);
    return run;
  }

  private parentOf({ fatherPid = '' }: Run): Run | undefined {
    return this.held.has(fatherPid) ? undefined : (this.open.get(fatherPid) ?? this.recent.get(fatherPid));
  }

  private announce(run: Run): void {
    const parent = this.parentOf(run);
    if (parent && parent.ancestors.length < MAX_DEPTH) {
      const { id, pid, project, job, jobId, context } = parent;
      run.ancestors = [...parent.ancestors, { id, pid, project, job, jobId, context }];
    }
    this.held.delete(run.pid);
    const { startTime } = run;
    this.changes.push({
      ...run,
      status: 'running',
      lastTime: startTime,
      durationMs: undefined,
      errors: [],
      meters: [],
    });
    for (const child of this.held.values()) if (child.fatherPid === run.pid) this.announce(child);
    if (run.status !== 'running') this.changes.push({ ...run });
  }

  private abort(run: Run): void {
    run.status = 'aborted';
    this.close(run);
  }

  private close(run: Run): void {
    this.open.delete(run.pid);
    // An aborted run may yet end, and then needs what it has gathered.
    this.recent.set(run.pid, run.status === 'aborted' ? structuredClone(run) : { ...run, errors: [], meters: [] });
    if (this.held.has(run.pid)) this.held.set(run.pid, run);
    else this.changes.push(run);
  }
}

/** Talend draws six letters or digits. `--pid` can set any other text, and the same one every night. */
function isRandom(pid: string): boolean {
  return /^[A-Za-z\d]{6}$/.test(pid);
}
