import type { Identity } from '../model/dataset';
import { conventionsOf } from './conventions';

/** A folder or a file as users write it: `C:\in`, `/data/in`, `\\server\share`, `s3://bucket/in`. */
export function parseLocation(text: string): Identity {
  const slashed = text.trim().replaceAll('\\', '/');
  const [, scheme = 'file', host, path = slashed] = /^(?:([a-z][a-z\d]+):)?\/\/([^/]*)(.*)$/is.exec(slashed) ?? [];
  const isLocal = !host || /^[a-z]:$/i.test(host);
  const name = ((isLocal ? (host ?? '') : '') + path).replace(/\/{2,}/g, '/').replace(/^\.\/|(?<=.)\/$/g, '');
  if (isLocal) return { namespace: 'file', name: name.replace(/^\/(?=[a-z]:)/i, '') };
  const namespace = `${conventionsOf(scheme)[0]?.scheme ?? scheme}://${host}`.toLowerCase();
  return { namespace, name: hasKeys(namespace) ? name.replace(/^\//, '') : name };
}

/** The reverse of `parseLocation`. */
export function showLocation({ namespace, name }: Identity): string {
  return namespace === 'file' ? name : `${namespace}/${name.replace(/^\//, '')}`.replace(/\/$/, '');
}

/** Appends the rest of a path to a folder. A slash is put between them, whether or not either has one. */
export function joinLocation({ namespace, name: folder }: Identity, rest: string): Identity {
  const name = (rest ? `${folder}/${rest}` : folder).replace(/\/{2,}/g, '/');
  return { namespace, name: hasKeys(namespace) ? name.replace(/^\//, '') : name };
}

/** `/b.csv` for the folder `/a` and the path `/a/b.csv`, if the path lies there. Windows paths ignore case. */
export function pathBelow(folder: string, path: string): string | undefined {
  const start = path.slice(0, folder.length);
  const isSame = start === folder || (hasDrive(folder) && start.toLowerCase() === folder.toLowerCase());
  const rest = path.slice(folder.length);
  return isSame && (/^\/?$/.test(folder) || /^(?:\/|$)/.test(rest)) ? rest : undefined;
}

export function hasDrive(path: string): boolean {
  return /^[a-z]:(?:\/|$)/i.test(path);
}

function hasKeys(namespace: string): boolean {
  return conventionsOf(namespace)[0]?.path === 'key';
}
