import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import nodePath, { type PlatformPath } from 'node:path';
import { childOf, foldName, isWithin, nameOf, parentOf, relativeTo } from '../../model/paths';
import { isArchiveName, isItemName, isSkippedFile, showsProject } from './folder-names';
import { causeOf, checkSize, FileRefused, LIMITS } from './limits';
import type { Scope } from './scope';

export interface Listing {
  files: string[];
  folders: string[];
  /** The files among them that are symbolic links. */
  links: Set<string>;
  /** Why a name was left out. The blank name is the folder itself. */
  refusals: Map<string, string>;
}

const LEADS_OUTSIDE = 'it is a symbolic link that leads outside the workspace';

/** The only access to the disk, besides archives. It keeps symbolic links from leading out of the scope. */
export class Disk {
  private readonly bounds: string[];

  constructor(private readonly scope: Scope) {
    const whole = scope.areas.filter((area) => !area.only).map((area) => area.folder);
    this.bounds = [...new Set([...whole, ...scope.named])];
  }

  pathOf(file: string): string {
    return pathFrom(this.scope.base, file);
  }

  realPathOf(file: string): string | undefined {
    return realPathOf(this.pathOf(file));
  }

  list(folder: string, only?: Set<string>): Listing {
    const listing: Listing = { files: [], folders: [], links: new Set(), refusals: new Map() };
    try {
      for (const entry of readdirSync(this.pathOf(folder), { withFileTypes: true })) {
        const { name } = entry;
        if ((only && !only.has(name)) || isSkippedFile(name)) continue;
        if (entry.isDirectory()) listing.folders.push(name);
        else if (entry.isFile()) listing.files.push(name);
        else if (entry.isSymbolicLink()) this.addLink(childOf(folder, name), name, listing);
      }
    } catch (error) {
      listing.refusals.set('', causeOf(error));
    }
    return listing;
  }

  /** `signature` changes when the file does. */
  read(file: string, isLink: boolean, maxBytes?: number): { bytes: Buffer; signature: string } {
    if (isLink && !this.staysInside(file)) throw new FileRefused(LEADS_OUTSIDE);
    // The file may have become a link or a pipe since it was listed. Windows has neither flag.
    const descriptor = openSync(this.pathOf(file), constants.O_NONBLOCK | (isLink ? 0 : constants.O_NOFOLLOW));
    try {
      const stats = fstatSync(descriptor);
      checkSize(stats.size, LIMITS.fileBytes);
      const bytes = Buffer.allocUnsafe(Math.min(stats.size, maxBytes ?? Infinity));
      let length = 0;
      for (let count = 1; count > 0 && length < bytes.length; length += count) {
        count = readSync(descriptor, bytes, length, bytes.length - length, length);
      }
      return { bytes: bytes.subarray(0, length), signature: signatureOf(stats) };
    } finally {
      closeSync(descriptor);
    }
  }

  /** A file of any size, piece by piece. The buffer is used again for each. */
  *chunks(file: string, isLink: boolean, size: number): Generator<Buffer> {
    if (isLink && !this.staysInside(file)) throw new FileRefused(LEADS_OUTSIDE);
    const descriptor = openSync(this.pathOf(file), constants.O_NONBLOCK | (isLink ? 0 : constants.O_NOFOLLOW));
    try {
      const bytes = Buffer.allocUnsafe(size);
      for (let count; (count = readSync(descriptor, bytes)) > 0;) yield bytes.subarray(0, count);
    } finally {
      closeSync(descriptor);
    }
  }

  signature(file: string): string {
    const stats = statsOf(this.pathOf(file));
    return stats ? signatureOf(stats) : '';
  }

  /** Whether a folder that was listed before is still there, and not now reached through a link. */
  isSameFolder(folder: string, realPath: string | undefined): boolean {
    return this.realPathOf(folder) === realPath && statsOf(this.pathOf(folder))?.isDirectory() === true;
  }

  leadsToNamed(path: string): boolean {
    return this.scope.named.some((named) => isWithin(named, path));
  }

  /** A link to a folder is followed only if the user named it: what it holds inside the scope is found anyway. */
  private addLink(path: string, name: string, listing: Listing): void {
    const stats = statsOf(this.pathOf(path));
    if (stats?.isDirectory() && this.leadsToNamed(path)) {
      listing.folders.push(name);
    } else if (stats && !this.staysInside(path)) {
      if (isItemName(name) || isArchiveName(name) || showsProject(name)) listing.refusals.set(name, LEADS_OUTSIDE);
    } else if (stats?.isFile()) {
      listing.files.push(name);
      listing.links.add(name);
    }
  }

  private staysInside(path: string): boolean {
    const target = this.realPathOf(path);
    return this.bounds.some((bound) => {
      const realBound = isWithin(path, bound) ? this.realPathOf(bound) : undefined;
      return target !== undefined && realBound !== undefined && isWithin(target, realBound);
    });
  }
}

/** Windows and macOS take a path in any case, but names are compared as their folders list them. Links stay. */
export function spelledAsOnDisk(path: string): string {
  const parent = parentOf(path);
  if (parent === path) return path;
  const [folder, name] = [spelledAsOnDisk(parent), nameOf(path)];
  try {
    const names = readdirSync(folder);
    const listed = names.includes(name) ? name : names.find((each) => foldName(each) === foldName(name));
    return childOf(folder, listed ?? name);
  } catch {
    return childOf(folder, name);
  }
}

export function realPathOf(path: string): string | undefined {
  try {
    return normalisePath(realpathSync.native(path));
  } catch {
    return undefined;
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether the next change is sure to alter the signature. The coarsest file systems count time in steps of 2 s. */
export function isLasting(signature: string): boolean {
  return signature !== '' && Number(signature.slice(signature.lastIndexOf(' '))) < Date.now() - 2000;
}

function signatureOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Absolute, with forward slashes and, as in VS Code's URIs, a lower-case drive letter or server name. */
export function normalisePath(path: string, platform: PlatformPath = nodePath): string {
  const resolved = platform.resolve(path);
  if (platform.sep === '/') return resolved;
  return resolved
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/(?=\w:)/, '')
    .replace(/^\/\/\?\/UNC\//i, '//')
    .replace(/^(?:[A-Z]:|\/\/[^/]+)/, (start) => start.toLowerCase())
    .replace(/^(\/\/.+)\/$/, '$1');
}

/** A path as a `Place` holds it. One that is so already stays, and so does one on another drive than the base. */
export function fileFrom(base: string, path: string, platform: PlatformPath = nodePath): string {
  if (!platform.isAbsolute(path)) return path;
  const absolute = normalisePath(path, platform);
  if (base === '') return absolute;
  const relative = isWithin(absolute, base) ? relativeTo(base, absolute) : platform.relative(base, absolute);
  return platform.isAbsolute(relative) ? absolute : relative.replaceAll(platform.sep, '/') || '.';
}

export function pathFrom(base: string, file: string, platform: PlatformPath = nodePath): string {
  const resolved = platform.resolve(base, file);
  return platform.sep === '/' ? resolved : normalisePath(resolved, platform);
}

/** Relative where the file lies under the working folder. */
export function shownPath(file: string, from = process.cwd(), platform: PlatformPath = nodePath): string {
  const relative = platform.relative(from, file).replaceAll(platform.sep, '/');
  return relative === '' || relative.split('/')[0] === '..' || platform.isAbsolute(relative) ? file : relative;
}

/** The form in which the workspace takes a path that a user gave. Throws, with advice, if it is not there. */
export function existingPath(given: string, kind?: 'file' | 'folder'): string {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new FileRefused(`"${given}" does not exist.`);
  if (kind && stats.isDirectory() !== (kind === 'folder')) throw new FileRefused(`"${given}" is not a ${kind}.`);
  return spelledAsOnDisk(normalisePath(given));
}
