import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { statSync } from 'node:fs';
import { URI } from 'vscode-uri';
import { ARCHIVE_SCHEME } from './workspace';

/** The workspace's path for a file or an archive's entry. Undefined for any other scheme, such as a git revision. */
export function pathOf(uri: string): string | undefined {
  const { scheme, authority, path } = URI.parse(withAuthority(uri));
  if (scheme !== 'file' && scheme !== ARCHIVE_SCHEME) return undefined;
  if (authority) return `//${authority.toLowerCase()}${path}`;
  // Editors disagree on the case of a drive letter, even with themselves.
  return path.replace(/^\/([a-z]):/i, (_, drive: string) => `${drive.toLowerCase()}:`);
}

export function uriOf(path: string): string {
  return URI.file(path)
    .with({ scheme: isInArchive(path) ? ARCHIVE_SCHEME : 'file' })
    .toString();
}

/** Editors written in Java spell a network share `file:////server/share`. */
function withAuthority(uri: string): string {
  return uri.replace(/^file:\/{4,}/, 'file://');
}

/** A folder may be called `export.zip` too. */
function isInArchive(path: string): boolean {
  return [...path.matchAll(/\.zip(?=\/)/gi)].some(({ index }) => {
    try {
      return statSync(path.slice(0, index + '.zip'.length)).isFile();
    } catch {
      return false;
    }
  });
}

/** The paths in a setting. A relative path would be taken from wherever the editor happened to start the server. */
export function absolutePaths(value: unknown): string[] {
  return (Array.isArray(value) ? (value as unknown[]) : [])
    .filter((each) => typeof each === 'string')
    .map((path) => path.trim().replace(/^~(?=[\\/]|$)/, homedir))
    .filter((path) => isAbsolute(path));
}
