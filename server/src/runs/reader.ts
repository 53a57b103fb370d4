import { RunAssembler, type AssemblerState } from './assembly';
import { SLACK_MS } from './details';
import type { LogTable } from './layout';
import type { ReadOptions } from './log-file';
import { filesOf, LogSource, type Cursor } from './log-source';
import type { Run } from './model';
import { HOUR } from './moment';
import type { Detail, LogRow, StatsRow } from './rows';

export interface ReaderOptions extends ReadOptions {
  files: Record<LogTable, string[]>;
  /** How long a run may go without a row before it counts as aborted. */
  abortAfterMs: number;
}

export interface ReaderState extends AssemblerState {
  /** By path. */
  cursors: Record<string, Cursor>;
}

export const DEFAULT_ABORT_AFTER_MS = 24 * HOUR;
const BATCH_ROWS = 500;

/** Reads Stats & Logs files as runs. It can be asked again and again, and goes on where it stopped. */
export class RunReader {
  /** How many rows of the statistics were read that begin or end a job, and how many that are about a component. */
  readonly rowCounts = { ofJobs: 0, ofComponents: 0 };
  private readonly assembly: RunAssembler;
  private cursors: Record<string, Cursor>;
  private sources: LogSource[] = [];

  constructor(
    private readonly options: ReaderOptions,
    state?: ReaderState,
  ) {
    this.assembly = new RunAssembler(options.abortAfterMs, state);
    this.cursors = state?.cursors ?? {};
  }

  /** What to store in order to go on later. It is as of the last batch that `read` gave. */
  state(): ReaderState {
    return { cursors: this.presentCursors(), ...this.assembly.state() };
  }

  /** Batches of runs that started or ended, up to the present end of the files. A batch may be empty. */
  *read(now: number = Date.now()): Generator<Run[]> {
    const { assembly, options } = this;
    try {
      // The statistics are opened first, so the other files already hold the rows of every run that ends in them.
      const stats = this.open('stats');
      const details = this.open('logs', 'meter');
      const readDetails = (until: number): void => {
        while (details.nextTime < Infinity && (details.nextTime <= until || assembly.details.hasRoom)) {
          assembly.details.add(details.take() as Detail);
        }
      };
      for (let count = 1; stats.nextTime < Infinity; count++) {
        readDetails(stats.nextTime + SLACK_MS);
        const row = stats.take() as StatsRow;
        this.rowCounts[row.kind === 'alive' ? 'ofComponents' : 'ofJobs']++;
        assembly.add(row);
        if (count % BATCH_ROWS === 0) yield assembly.takeChanges();
      }
      readDetails(now);
      assembly.advanceTo(now);
      assembly.details.releaseAll(now - options.abortAfterMs);
      if (!options.isResumable) assembly.stopWaiting(Infinity);
      yield assembly.takeChanges();
    } finally {
      this.cursors = this.presentCursors();
      for (const source of this.sources.splice(0)) source.close();
    }
  }

  private open(...tables: LogTable[]): Merged {
    const sources = tables.flatMap((table) =>
      [...new Set(this.options.files[table].flatMap(filesOf))].map(
        (file) => new LogSource(file, table, this.cursors[file], this.options),
      ),
    );
    this.sources.push(...sources);
    return new Merged(sources);
  }

  private presentCursors(): Record<string, Cursor> {
    return { ...this.cursors, ...Object.fromEntries(this.sources.map((source) => [source.path, source.cursor()])) };
  }
}

/** The rows of several files in order of time. Each file's own order is kept. */
class Merged {
  private readonly sources: LogSource[];

  constructor(sources: LogSource[]) {
    this.sources = sources.toSorted((a, b) => timeOf(a) - timeOf(b) || 0);
  }

  /** The time of the next row, or Infinity at the end. */
  get nextTime(): number {
    return timeOf(this.sources[0]);
  }

  take(): LogRow | undefined {
    const source = this.sources[0];
    const row = source?.take();
    if (source && timeOf(source) > timeOf(this.sources[1])) this.sources.sort((a, b) => timeOf(a) - timeOf(b) || 0);
    return row;
  }
}

function timeOf(source: LogSource | undefined): number {
  return source?.next?.time ?? Infinity;
}
