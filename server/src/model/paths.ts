/** The top of a file system is its own parent. */
export function parentOf(path: string): string {
  if (/^\/\/[^/]+\/[^/]+$/.test(path)) return path;
  const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
  return parent === '' || /^\w:$/.test(parent) ? `${parent}/` : parent;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** True for the folder itself too. */
export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false;
  return path.length === folder.length || folder.endsWith('/') || path[folder.length] === '/';
}

export function relativeTo(folder: string, path: string): string {
  return path.slice(folder.length).replace(/^\//, '');
}

/** The path itself, then each folder above it. */
export function* upwardsFrom(path: string): Generator<string> {
  for (let current = path, previous = ''; current !== previous; previous = current, current = parentOf(current)) {
    yield current;
  }
}

export function depthOf(path: string): number {
  return path.split('/').length;
}

export function commonFolder(a: string, b: string): string {
  return [...upwardsFrom(a)].find((folder) => isWithin(b, folder)) ?? '';
}

/** For comparing names as Windows and macOS do. */
export function foldName(name: string): string {
  return name.normalize('NFC').toLowerCase();
}
