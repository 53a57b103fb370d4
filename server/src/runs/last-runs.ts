import type { Identity } from '../model/dataset';
import type { LastRun } from '../model/facets';
import type { JobLineage } from '../model/job-lineage';
import { messageOf } from '../model/text';
import { absolutePaths } from '../protocol/uris';
import type { RunSettings } from '../protocol/workspace';
import type { Workspace } from '../workspace/workspace';
import { storedNames } from './design';
import { LoggedRuns } from './logged-runs';
import { TimeZone } from './moment';
import { DEFAULT_ABORT_AFTER_MS } from './reader';

export interface RunListener {
  /** Asks the client, since only it may reach Marquez. */
  storedRun(names: Identity[]): Promise<LastRun | null>;
  changed(): void;
  failed(message: string): void;
}

const POLL_MS = 5000;
const STORED_FRESH_MS = 60_000;
const MAX_TOLD = 20;

/** Each job's last real run, from log files or Marquez. It answers at once from what it has, and never throws. */
export class LastRuns {
  private settings = '';
  private logged?: LoggedRuns;
  private polling?: AbortController;
  private stored?: Map<string, { run?: LastRun; askedAt: number }>;
  private asking: Promise<void> = Promise.resolve();
  private readonly told = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly listener: RunListener,
  ) {}

  configure(settings: RunSettings | undefined): void {
    if (JSON.stringify(settings ?? {}) === this.settings) return;
    const hadRuns = this.logged ?? this.stored;
    this.stop();
    this.settings = JSON.stringify(settings ?? {});
    this.told.clear();
    this.stored = settings?.fromMarquez === true ? new Map() : undefined;
    if (hadRuns ?? this.stored) this.listener.changed();
    const files = { stats: absolutePaths(settings?.statsFiles), logs: [], meter: absolutePaths(settings?.meterFiles) };
    try {
      if (files.stats.length === 0) return;
      this.logged = new LoggedRuns({
        files,
        timeZone: new TimeZone(typeof settings?.timeZone === 'string' ? settings.timeZone.trim() : undefined),
        abortAfterMs: DEFAULT_ABORT_AFTER_MS,
        isResumable: true,
        onFault: (file, line, reason) => this.fail(`${file}${line ? `:${line}` : ''}: ${reason}`),
      });
      this.polling = new AbortController();
      void this.poll(this.logged, this.polling.signal);
    } catch (error) {
      this.fail(error);
    }
  }

  of(lineage: JobLineage): LastRun | undefined {
    const runs = [this.logged?.of(lineage, this.workspace.jobs()), this.storedRunOf(lineage)];
    return runs.flatMap((run) => run ?? []).sort((a, b) => Date.parse(b.startTime) - Date.parse(a.startTime))[0];
  }

  stop(): void {
    this.polling?.abort();
    this.logged = this.stored = undefined;
  }

  private async poll(logged: LoggedRuns, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const hasChanged = await logged.update(signal).catch((error: unknown) => this.fail(error));
      if (hasChanged && !signal.aborted) this.listener.changed();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS).unref());
    }
  }

  private storedRunOf(lineage: JobLineage): LastRun | undefined {
    const { stored, workspace } = this;
    const known = stored?.get(lineage.job.file);
    // Until the index is current, the job's callers and so its nested name are not known.
    if (!stored || !workspace.isCurrent || Date.now() - (known?.askedAt ?? 0) < STORED_FRESH_MS) return known?.run;
    const entry = { run: known?.run, askedAt: Infinity };
    stored.set(lineage.job.file, entry);
    const names = storedNames(lineage, workspace.jobs());
    // One at a time: a graph asks for all of its jobs at once.
    this.asking = this.asking.then(async () => {
      if (stored !== this.stored) return;
      const run = await this.listener.storedRun(names).catch((error: unknown) => this.fail(error));
      entry.askedAt = Date.now();
      if (run === undefined || JSON.stringify(run) === JSON.stringify(entry.run ?? null)) return;
      entry.run = run ?? undefined;
      this.listener.changed();
    });
    return entry.run;
  }

  private fail(cause: unknown): undefined {
    const message = messageOf(cause);
    if (this.told.has(message) || this.told.size >= MAX_TOLD) return;
    this.told.add(message);
    this.listener.failed(`Last runs: ${message}`);
  }
}
