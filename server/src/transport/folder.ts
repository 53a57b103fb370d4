import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { AnyEvent } from '../model/event';
import { PRODUCER_PREFIX } from '../model/facets';
import { writeWhole } from '../workspace/files/write-whole';
import { DRAFT_FILE, eventFileName, readEventFile } from './event-files';
import { Serialiser } from './serialise';

export const SUMMARY_FILE = 'export-summary.json';
export const EXPORTED_FILE = /-[\da-f]{8}\.(?:start|complete|job|dataset)\.json$/;

export interface WriteResult {
  /** File names, in the order of the events. */
  written: string[];
  /** What an earlier export left and this one does not have. */
  removed: string[];
  /** The same, where it may be of a job that could not be read this time. */
  kept: string[];
  failed: { file: string; reason: string }[];
}

/**
 * Makes a folder hold the events that are written and no others of ours, and a summary as `export-summary.json`.
 * Other files are left alone. Throws only if the folder cannot be made or listed.
 */
export class ExportFolder {
  eventCount = 0;
  private readonly stale: Set<string>;
  private readonly result: WriteResult = { written: [], removed: [], kept: [], failed: [] };
  private readonly serialiser = new Serialiser(2);

  /** `isUnread` tells whether an earlier event may be of a job that could not be read this time. */
  constructor(
    readonly folder: string,
    private readonly isUnread: (event: AnyEvent) => boolean = () => false,
  ) {
    mkdirSync(folder, { recursive: true });
    this.stale = new Set(readdirSync(folder));
  }

  write(event: AnyEvent): void {
    const file = eventFileName(event);
    this.eventCount++;
    this.stale.delete(file);
    if (this.attempt(file, (fullPath) => writeWhole(fullPath, ...this.serialiser.parts(event)))) {
      this.result.written.push(file);
    }
  }

  finish(summary?: object): WriteResult {
    for (const file of this.stale) {
      if ((file === SUMMARY_FILE && summary) || !isOurs(path.join(this.folder, file))) continue;
      const event = EXPORTED_FILE.test(file) ? readEventFile(path.join(this.folder, file)).event : undefined;
      if (event && this.isUnread(event)) this.result.kept.push(file);
      else if (this.attempt(file, (fullPath) => rmSync(fullPath, { force: true }))) this.result.removed.push(file);
    }
    if (summary) {
      this.attempt(SUMMARY_FILE, (fullPath) => {
        const isForeign = this.stale.has(SUMMARY_FILE) && !isOurs(fullPath);
        if (isForeign) throw new Error('a file of that name is there already, and talend-lineage did not write it');
        writeWhole(fullPath, `${JSON.stringify(summary, undefined, 2)}\n`);
      });
    }
    return this.result;
  }

  private attempt(file: string, action: (fullPath: string) => void): boolean {
    try {
      action(path.join(this.folder, file));
      return true;
    } catch (error) {
      this.result.failed.push({ file, reason: (error as Error).message });
      return false;
    }
  }
}

/** An event is ours if we produced it and it still has the name that we gave it. A renamed copy is the user's. */
function isOurs(file: string): boolean {
  const name = path.basename(file);
  if (DRAFT_FILE.test(name)) return true;
  if (name !== SUMMARY_FILE && !EXPORTED_FILE.test(name)) return false;
  try {
    const content = JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) as AnyEvent;
    return content.producer.startsWith(PRODUCER_PREFIX) && (name === SUMMARY_FILE || name === eventFileName(content));
  } catch {
    return false;
  }
}
