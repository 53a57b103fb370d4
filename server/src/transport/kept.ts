import { existsSync, mkdirSync, readdirSync, rmSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { append } from '../model/collections';
import { identityKey } from '../model/dataset';
import { isDesignEvent, subjectOf, typeOf, type AnyEvent } from '../model/event';
import { compareText } from '../model/text';
import { writeWhole } from '../workspace/files/write-whole';
import { marquezName } from './address';
import { eventFileName, readEventFile } from './event-files';
import { SUMMARY_FILE } from './folder';
import { stateFolderOf, stateHome } from './state';

/** In a server's state folder. */
export const KEPT_FOLDER = 'unsent';
const LOCK_POLL_MS = 200;

/** What `KeptFolder` puts before an event's usual file name: when it was kept, by which process, and its turn. */
const KEPT_PREFIX = /^\d{8}T\d{9}Z-\d+-\d{7}-/;

/** Holds the events that could not be sent, under names that sort in the order in which to send them. */
export class KeptFolder {
  private readonly stamp = `${new Date().toISOString().replace(/[-:.]/g, '')}-${process.pid}`;
  private readonly earlier = new Map<string, string[]>();
  private turn = 0;

  constructor(readonly folder: string) {
    for (const file of jsonFilesIn(folder).filter((name) => KEPT_PREFIX.test(name))) {
      const usual = file.replace(KEPT_PREFIX, '');
      append(this.earlier, usual, path.join(folder, file));
    }
  }

  /** Throws if the file cannot be written. */
  keep(event: AnyEvent): void {
    mkdirSync(this.folder, { recursive: true });
    const name = `${this.stamp}-${String(++this.turn).padStart(7, '0')}-${eventFileName(event)}`;
    writeWhole(path.join(this.folder, name), `${JSON.stringify(event, undefined, 2)}\n`);
  }

  /** Removes what earlier emits kept of the same design. Sent later, it would bring the old lineage back. */
  supersede(event: AnyEvent): void {
    if (!isDesignEvent(event)) return;
    for (const file of this.earlier.get(eventFileName(event)) ?? []) {
      const old = readEventFile(file).event;
      if (old && isDesignEvent(old) && marquezName(old) === marquezName(event)) rmSync(file, { force: true });
    }
  }
}

/** The events that wait for other addresses than this one, which may have been mistyped. */
export function keptElsewhere(url: string): { host: string; folder: string; count: number }[] {
  return entriesOf(stateHome()).flatMap(({ name }) => {
    const folder = path.join(stateHome(), name, KEPT_FOLDER);
    const count = path.dirname(folder) === stateFolderOf(url) ? 0 : jsonFilesIn(folder).length;
    return count > 0 ? { host: name.replace(/-\w+$/, '').replace(/_(?=\d+$)/, ':'), folder, count } : [];
  });
}

/** Waits until no other emit sends these folders, and gives the way to free them. */
export async function lockFolders(folders: string[], signal?: AbortSignal): Promise<() => Promise<unknown>> {
  const releases: (() => Promise<void>)[] = [];
  for (const folder of [...new Set(folders.map((each) => path.resolve(each)))].sort()) {
    while (!signal?.aborted) {
      try {
        releases.push(
          await lock(folder, { lockfilePath: path.join(folder, '.sending'), onCompromised: () => undefined }),
        );
        break;
      } catch (error) {
        // A folder that cannot be written loses no file to another emit either.
        if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') break;
        await setTimeout(LOCK_POLL_MS);
      }
    }
  }
  return () => Promise.allSettled(releases.map((release) => release()));
}

export interface EventFolder {
  /** Paths, in the order in which to send them. */
  files: { file: string; isRemovable: boolean }[];
  /** Files that should be events and cannot be read. */
  broken: { file: string; fault: string }[];
  /** JSON files of other kinds. */
  others: string[];
}

/**
 * The events in a folder, or the one in a `.json` file. Undefined if the path is for the analysis to read.
 * Kept events go in the order of their names. An export's go with parents first, and are never removed.
 */
export function findEvents(given: string): EventFolder | undefined {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() ? holdsProjects(given) : !/\.json$/i.test(given))) return undefined;
  const [folder, names] = stats.isDirectory()
    ? [given, jsonFilesIn(given)]
    : [path.dirname(given), [path.basename(given)]];
  const isKept = stats.isDirectory() && !names.includes(SUMMARY_FILE);
  const found: EventFolder = { files: [], broken: [], others: [] };
  const exported: { file: string; rank: string }[] = [];
  for (const name of names.filter((each) => each !== SUMMARY_FILE)) {
    const file = path.join(folder, name);
    const { event, fault, isOther } = readEventFile(file);
    // Another emit has sent it meanwhile.
    if (fault && isKept && !existsSync(file)) continue;
    if (isOther && stats.isDirectory()) found.others.push(file);
    else if (!event) found.broken.push({ file, fault });
    else if (name === eventFileName(event)) exported.push({ file, rank: rankOf(event) });
    else found.files.push({ file, isRemovable: isKept });
  }
  exported.sort((a, b) => compareText(a.rank, b.rank));
  for (const { file } of exported) found.files.push({ file, isRemovable: false });
  // Only a folder with nothing in it counts as one whose events have all been sent.
  const hasEvents = found.files.length + found.broken.length > 0;
  return hasEvents || entriesOf(given).every(({ name }) => /^\.|\.(?:json|lock|tmp)$/i.test(name)) ? found : undefined;
}

/** Datasets first, parents before their children, and a START before its end. */
function rankOf(event: AnyEvent): string {
  const depth = event.run?.facets?.parent?.job.name.split('.').length ?? 0;
  const type = ['JOB', 'START'].indexOf(typeOf(event));
  const parts = [Number(Boolean(event.job)), String(depth).padStart(3, '0'), identityKey(subjectOf(event))];
  return [...parts, type < 0 ? 2 : type].join('\0');
}

/** A stray event in a repository must not be taken for a kept one, which would be sent and deleted. */
function holdsProjects(folder: string): boolean {
  const pending = [folder];
  for (const current of pending) {
    for (const entry of entriesOf(current)) {
      if (/^talend\.project$|\.(?:item|zip)$/i.test(entry.name)) return true;
      if (entry.isDirectory() && entry.name !== '.git') pending.push(path.join(current, entry.name));
    }
  }
  return false;
}

/** Hidden files are left out: macOS puts a `._name` beside each file on a foreign disk. */
function jsonFilesIn(folder: string): string[] {
  const files = entriesOf(folder).filter((entry) => /^[^.].*\.json$/i.test(entry.name) && !entry.isDirectory());
  return files.map(({ name }) => name).sort(compareText);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
