import { statSync } from 'node:fs';
import iconv from 'iconv-lite';
import type { LogFiles } from '../model/requests';
import { filesOf } from './log-source';
import { HOUR, MINUTE, TimeZone } from './moment';
import { DEFAULT_ABORT_AFTER_MS, type ReaderOptions } from './reader';

const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: HOUR, d: 24 * HOUR };
const SHOWN_FAULTS = 10;

/** Tells of the rows and files that are left out: the first few of each file, then how many more. */
export class LogFaults {
  count = 0;
  private readonly byFile = new Map<string, number>();
  private readonly toldOfFiles = new Set<string>();

  constructor(private readonly tell: (line: string) => void) {}

  add(file: string, line: number | undefined, reason: string): void {
    if (line === undefined) {
      if (!this.toldOfFiles.has(file + reason)) this.tell(`${file}: warning: ${reason}`);
      this.toldOfFiles.add(file + reason);
    } else {
      const count = (this.byFile.get(file) ?? 0) + 1;
      this.byFile.set(file, count);
      if (count <= SHOWN_FAULTS) this.tell(`${file}:${line}: warning: ${reason}`);
    }
    this.count++;
  }

  sumUp(): void {
    for (const [file, count] of this.byFile) {
      if (count > SHOWN_FAULTS) this.tell(`${file}: warning: ${count - SHOWN_FAULTS} more rows are left out.`);
    }
    this.byFile.clear();
  }
}

/** Throws, with advice, if a value is of no use. */
export function readerOptions(logFiles: LogFiles, faults: LogFaults, { isResumable = false } = {}): ReaderOptions {
  const { stats = [], logs = [], meter = [], encoding, dateOrder } = logFiles;
  if (encoding !== undefined && (!iconv.encodingExists(encoding) || /^(?:hex|base64)$/i.test(encoding))) {
    throw new Error(`"${encoding}" is not an encoding. Give one such as ISO-8859-15, windows-1251 or Shift_JIS.`);
  }
  return {
    files: { stats, logs, meter },
    timeZone: new TimeZone(logFiles.timeZone),
    encoding,
    dateOrder,
    abortAfterMs: logFiles.abortAfter === undefined ? DEFAULT_ABORT_AFTER_MS : durationOf(logFiles.abortAfter),
    isResumable,
    onFault: (...fault) => faults.add(...fault),
  };
}

/** Throws if a path is a folder. */
export function missingFiles(paths: string[]): string[] {
  return paths.filter((given) => {
    const found = filesOf(given).flatMap((file) => statSync(file, { throwIfNoEntry: false }) ?? []);
    if (found.some((stats) => !stats.isFile())) throw new Error(`"${given}" is not a file.`);
    return found.length === 0;
  });
}

function durationOf(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([smhd])$/i.exec(text.trim()) ?? [];
  const duration = Number(amount) * (UNITS[unit.toLowerCase()] ?? NaN);
  if (duration > 0) return duration;
  throw new Error(`"${text}" is not a length of time. Give one such as 90m, 12h or 2d.`);
}
