import { existsSync } from 'node:fs';
import path, { type PlatformPath } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Place } from '../model/place';
import { spelledAsOnDisk } from '../workspace/files/disk';
import { normalisePath } from '../workspace/files/paths';
import type { Workspace } from '../workspace/workspace';

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export interface Location {
  /** With forward slashes. Relative when it lies under the working folder. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export function locate(place: Place, workspace: Workspace): Location {
  const { start, end } = workspace.rangeOf(place);
  return {
    file: shownPath(place.file),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

/** The form that terminals turn into a link. */
export function describeLocation({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

/** The form in which the workspace takes paths. */
export function absolutePath(file: string): string {
  return existsSync(file) ? spelledAsOnDisk(normalisePath(file)) : normalisePath(file);
}

export function shownPath(file: string, from = process.cwd(), platform: PlatformPath = path): string {
  const relative = platform.relative(from, file).replaceAll(platform.sep, '/');
  return relative === '' || relative.split('/')[0] === '..' || platform.isAbsolute(relative) ? file : relative;
}

/** A shown path as a URI, which is relative if the path is. */
export function shownUri(file: string, platform: PlatformPath = path): string {
  if (!platform.isAbsolute(file)) return file.split('/').map(encodeURIComponent).join('/');
  return pathToFileURL(platform.normalize(file), { windows: platform.sep !== '/' }).href;
}
