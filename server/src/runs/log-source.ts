import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { messageOf } from '../model/text';
import type { LogTable } from './layout';
import { LogFile, START, type Position, type ReadOptions } from './log-file';
import type { LogRow } from './rows';

/** Where to go on reading a log, even if its file has been rotated since. */
export interface Cursor extends Position {
  fingerprint: string;
  /** When the path was last looked at. Rotated files that changed later hold rows that were not read. */
  seenAt: number;
}

/** The files that a path stands for. Its name may hold `*`, as in `stats_*.txt`. */
export function filesOf(given: string): string[] {
  const [folder, name] = [path.dirname(path.resolve(given)), path.basename(given)];
  if (!name.includes('*')) return [path.resolve(given)];
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const matches = picomatch(name.replace(/[^*\w]/g, '\\$&'), { dot: true });
  return names.flatMap((each) => (matches(each) ? path.join(folder, each) : [])).sort();
}

/** Reads the new rows of one log: the rest of the files that were rotated away, then the present file. */
export class LogSource {
  /** The row that `take` gives. Undefined at the end. */
  next?: LogRow;
  private readonly seenAt = Date.now();
  private readonly files: { file: LogFile; from: Position }[] = [];
  private readonly rows: Generator<LogRow>;
  private reached?: { file: LogFile; position: Position };

  constructor(
    readonly path: string,
    private readonly table: LogTable,
    private readonly earlier: Cursor | undefined,
    private readonly options: ReadOptions,
  ) {
    this.open();
    this.rows = this.read();
    this.take();
  }

  take(): LogRow | undefined {
    const row = this.next;
    this.next = this.rows.next().value as LogRow | undefined;
    return row;
  }

  /** The position just before the row `next`. */
  cursor(): Cursor {
    const { file, position = START } = this.reached ?? {};
    if (!file) return this.earlier ?? { ...START, fingerprint: '', seenAt: this.seenAt };
    const seenAt = file.path === this.path || !this.next ? this.seenAt : (this.earlier?.seenAt ?? 0);
    return { ...position, fingerprint: file.fingerprint(position.offset), seenAt };
  }

  close(): void {
    for (const { file } of this.files) file.close();
  }

  private *read(): Generator<LogRow> {
    for (const { file, from } of this.files) {
      this.reached = { file, position: from };
      try {
        const isGrowing = this.options.isResumable && file.path === this.path;
        for (const { row, position } of file.rows(from, { isGrowing })) {
          if (row) yield row;
          this.reached = { file, position };
        }
      } catch (error) {
        this.reportUnreadable(file.path, error);
      }
    }
  }

  private open(): void {
    const { earlier } = this;
    const holdsCursor = (file: LogFile): boolean =>
      !!earlier && earlier.offset > 0 && file.fingerprint(earlier.offset) === earlier.fingerprint;
    const current = this.openFile(this.path);
    if (earlier && current && holdsCursor(current)) {
      this.files.push({ file: current, from: earlier });
      return;
    }
    const rotated = earlier ? rotatedFiles(this.path) : [];
    const opened = rotated.flatMap(({ file, changedAt }) =>
      [this.openFile(file) ?? []].flat().map((each) => ({ file: each, changedAt })),
    );
    const known = opened.findLastIndex(({ file }) => holdsCursor(file));
    for (const [index, { file, changedAt }] of opened.entries()) {
      if (earlier && index === known) this.files.push({ file, from: earlier });
      else if (known >= 0 ? index > known : changedAt > (earlier?.seenAt ?? 0)) this.files.push({ file, from: START });
      else file.close();
    }
    if (!current) return;
    if (earlier?.offset && known < 0) {
      const reason = 'It was replaced, and the earlier file is not beside it. Rows that only that file got are missed.';
      this.options.onFault(this.path, undefined, reason);
    }
    this.files.push({ file: current, from: START });
  }

  private openFile(file: string): LogFile | undefined {
    try {
      // A job creates its log with the first row, also after a rotation.
      if (this.options.isResumable && !existsSync(file)) return undefined;
      return new LogFile(file, this.table, this.options);
    } catch (error) {
      this.reportUnreadable(file, error);
      return undefined;
    }
  }

  private reportUnreadable(file: string, error: unknown): void {
    this.options.onFault(file, undefined, `It cannot be read: ${messageOf(error)}.`);
  }
}

/** `stats.txt.1`, `stats.txt-20240131` and `stats-2024-01-31.txt` for `stats.txt`, the oldest first. */
function rotatedFiles(file: string): { file: string; changedAt: number }[] {
  const { dir, name, ext } = path.parse(file);
  const isRotated = (other: string): boolean =>
    other.startsWith(name) && /^[-._](?:\d[\dT_.-]*|old|bak)$/.test(other.slice(name.length).replace(ext, ''));
  return (existsSync(dir) ? readdirSync(dir) : [])
    .filter(isRotated)
    .flatMap((other) => {
      const stats = statSync(path.join(dir, other), { throwIfNoEntry: false });
      return stats?.isFile() ? { file: path.join(dir, other), changedAt: stats.mtimeMs } : [];
    })
    .sort((a, b) => a.changedAt - b.changedAt);
}
