/** These take absolute paths, and paths from a workspace's base, which is `.`. All have forward slashes. */

/** The top of a file system is its own parent, and so is the base. */
export function parentOf(path: string): string {
  const end = path.lastIndexOf('/');
  if (end < 0) return '.';
  if (path.startsWith('//') && /^\/\/[^/]+\/[^/]+$/.test(path)) return path;
  const isTop = end === 0 || (end === 2 && /^\w:/.test(path));
  return path.slice(0, isTop ? end + 1 : end);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: string, name: string): string {
  if (folder === '.') return name;
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** True for the folder itself too. */
export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return folder === '.';
  return path.length === folder.length || folder === '.' || folder.endsWith('/') || path[folder.length] === '/';
}

export function relativeTo(folder: string, path: string): string {
  return folder === '.' && path !== '.' ? path : path.slice(folder.length).replace(/^\//, '');
}

/** The path itself, then each folder above it. */
export function* upwardsFrom(path: string): Generator<string> {
  for (let current = path, previous = ''; current !== previous; previous = current, current = parentOf(current)) {
    yield current;
  }
}

export function depthOf(path: string): number {
  return path === '.' ? 0 : path.split('/').length;
}

export function commonFolder(a: string, b: string): string {
  return [...upwardsFrom(a)].find((folder) => isWithin(b, folder)) ?? '';
}

/** For comparing names as Windows and macOS do. */
export function foldName(name: string): string {
  return name.normalize('NFC').toLowerCase();
}
