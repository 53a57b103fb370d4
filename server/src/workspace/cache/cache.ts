import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { digestOf } from './digest';

const CACHE_BYTES = 512 * 2 ** 20;
/** Entries are spread by the first digit of their id, and each such folder is kept to its share by itself. */
const DIGITS = '0123456789abcdef';
const HEADER_LENGTH = 64;

/** The bundle that holds all of the analysis, and acts as a worker when a thread starts it. */
export const WORKER_SCRIPT = path.join(__dirname, __filename.endsWith('.ts') ? '../../../../dist' : '', 'cli.js');

let build: string | undefined;

export function userCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return path.join(XDG_CACHE_HOME || LOCALAPPDATA || path.join(homedir(), '.cache'), 'talend-lineage');
}

/**
 * Results by the digest of all that they were made from. Whatever goes wrong with an entry, it is only missing: it is
 * written whole or not at all, and is read only if its checksum and the program's build are the same.
 */
export class Cache {
  /** The entries that the disk did not take, on their way from a worker to the index. */
  inTransit?: Map<string, Uint8Array>;
  private readonly folder?: string;
  /** The folders that have grown since the last `trim`. */
  private readonly grown = new Set<string>();

  /** Without a folder, nothing outlives the process. */
  constructor(
    folder: string | undefined,
    private readonly maxBytes = CACHE_BYTES,
  ) {
    this.folder = folder && path.join(folder, 'lineage-index');
  }

  get isOnDisk(): boolean {
    return this.folder !== undefined;
  }

  idOf(...parts: unknown[]): string {
    if (this.folder) build ??= digestOf(readFileSync(WORKER_SCRIPT));
    return digestOf(JSON.stringify([this.folder && build, parts]));
  }

  get(id: string): Uint8Array | undefined {
    return this.inTransit?.get(id) ?? orMissing(() => this.read(id));
  }

  set(id: string, bytes: Uint8Array): void {
    if (!orMissing(() => this.write(id, bytes))) this.inTransit?.set(id, bytes);
  }

  /** Other threads have written their entries, but for these. */
  receive(unwritten: Map<string, Uint8Array>): void {
    this.inTransit = unwritten;
    if (this.folder) for (const digit of DIGITS) this.grown.add(path.join(this.folder, digit));
  }

  /** Ends a pass of the index. Where there are too many entries, those that were used longest ago go. */
  *trim(): Generator<void> {
    for (const folder of this.grown) {
      this.grown.delete(folder);
      const files = (orMissing(() => readdirSync(folder)) ?? []).flatMap((name) => {
        const stats = /^[\da-f]{32}/.test(name) ? orMissing(() => statSync(path.join(folder, name))) : undefined;
        return stats
          ? { name, usedAt: Math.max(stats.atimeMs, stats.mtimeMs), size: Math.max(stats.size, stats.blocks * 512) }
          : [];
      });
      let room = this.maxBytes / DIGITS.length;
      for (const { name, size } of files.sort((a, b) => b.usedAt - a.usedAt))
        if ((room -= size) < 0) orMissing(() => rmSync(path.join(folder, name)));
      yield;
    }
    this.inTransit = undefined;
  }

  private read(id: string): Buffer | undefined {
    const file = this.fileOf(id);
    if (!file) return undefined;
    const content = readFileSync(file);
    const bytes = content.subarray(HEADER_LENGTH);
    return content.toString('latin1', 0, HEADER_LENGTH) === headerOf(id, bytes) ? bytes : undefined;
  }

  private write(id: string, bytes: Uint8Array): boolean {
    const file = this.fileOf(id);
    if (!file) return false;
    const [folder, draft] = [path.dirname(file), `${file}.${randomUUID()}`];
    if (!this.grown.has(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.grown.add(folder);
    writeFileSync(draft, Buffer.concat([Buffer.from(headerOf(id, bytes)), bytes]), { mode: 0o600, flag: 'wx' });
    renameSync(draft, file);
    return true;
  }

  private fileOf(id: string): string | undefined {
    return this.folder && [this.folder, id.charAt(0), id].join(path.sep);
  }
}

function headerOf(id: string, bytes: Uint8Array): string {
  return id + digestOf(bytes);
}

function orMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
