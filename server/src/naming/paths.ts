import { flatten, mapText, slice, text, trim } from '../java/pieces';
import type { Piece } from '../java/value';
import type { Dataset } from '../provenance/step';
import { redact } from '../talend/secrets';
import { Namer, type NamingSite } from './namer';
import { isBlank, joinPath, lastSegment, split, withPieces, type Part } from './part';

/** Names of what has a path: files, objects and HTTP endpoints. */

/** A local file, or whatever the path's own scheme or server says that it is. */
export function nameFile(site: NamingSite, path: Part): Dataset {
  const {
    scheme,
    authority = path,
    rest = path,
  } = split(path, /^(?<scheme>[a-z][a-z\d]+):\/\/(?<authority>[^/]*)(?<rest>[^]*)/di) ?? {};
  const kind = flatten(scheme?.pieces ?? []).toLowerCase();
  if (/^https?$/.test(kind)) return nameEndpoint(site, path);
  if (/^(?:s3[an]?|gs)$/.test(kind)) return nameObject(site, kind.slice(0, 2), authority, rest);
  if (kind === 'hdfs') return nameHadoopFile(site, authority, rest);
  if (/^(?:abfs|wasb)s?$/.test(kind)) {
    const { container = authority, account = authority } =
      split(authority, /^(?<container>[^@]*)@(?<account>[^.]*)/d) ?? {};
    return nameAzureBlob(site, kind.startsWith('abfs') ? 'abfss' : 'wasbs', account, container, rest);
  }
  if (kind && !isBlank(authority) && !/^[a-z]:$/i.test(flatten(authority.pieces))) {
    const namer = new Namer(site);
    namer.checkCredentials(path);
    return nameRemoteFile(site, split(authority, /^(?:.*@)?(?<host>[^:]*)/d)?.host ?? authority, rest);
  }
  const share =
    split(path, /^\\{2}(?<host>[^\\/.?][^\\/]*)(?<rest>[^]+)/d) ?? split(path, /^\/\/(?<host>[^\\/]+)(?<rest>[^]+)/d);
  if (share?.host && share.rest) return nameRemoteFile(site, share.host, share.rest);
  return pathDataset(
    new Namer(site),
    'file',
    'file',
    split(path, /^file:(?:\/*(?=[a-z]:))?(?<path>[^]*)/di)?.path ?? path,
  );
}

export function nameRemoteFile(site: NamingSite, host: Part, path: Part): Dataset {
  const namer = new Namer(site);
  return pathDataset(namer, `file://${namer.host(host)}`, 'file', path);
}

export function nameHadoopFile(site: NamingSite, nameNode: Part, path: Part): Dataset {
  if (/^[a-z][a-z\d]+:\/\//i.test(flatten(path.pieces))) return nameFile(site, path);
  const { scheme, address = nameNode } = split(nameNode, /^(?:(?<scheme>\w+):\/\/)?(?<address>[^/]*)/d) ?? {};
  if (scheme && !/hdfs$/i.test(flatten(scheme.pieces))) return nameFile(site, joinPath(nameNode, path));
  const namer = new Namer(site);
  return pathDataset(namer, `hdfs://${namer.authority(address, undefined)}`, 'hdfs', path);
}

export function nameObject(site: NamingSite, scheme: string, bucket: Part, key: Part): Dataset {
  const namer = new Namer(site);
  // Jobs put the start of the key into the bucket setting, and the services accept it.
  const { name = bucket, folder } = split(bucket, /^(?:\w+:\/\/)?(?<name>[^/]*)(?:\/(?<folder>[^]*))?/d) ?? {};
  return pathDataset(
    namer,
    `${scheme}://${namer.host(name, 'bucket')}`,
    scheme,
    asKey(folder ? joinPath(withPieces(key, folder.pieces), key) : key),
  );
}

export function nameAzureBlob(
  site: NamingSite,
  scheme: 'wasbs' | 'abfss',
  account: Part,
  container: Part,
  path: Part,
): Dataset {
  const namer = new Namer(site);
  const namespace = `${scheme}://${namer.host(container, 'container')}@${namer.host(account, 'storage account')}.dfs.core.windows.net`;
  return pathDataset(namer, namespace, 'azure', asKey(path));
}

export function nameEndpoint(site: NamingSite, url: Part): Dataset {
  const namer = new Namer(site);
  namer.checkCredentials(url);
  const parts = split(
    url,
    /^(?:(?<scheme>https?):\/\/)?(?:[^/?#]*@|[^/?#:]*:(?![\d\uE002]+(?:[/?#]|$))[^?#]*@)?(?<address>\uE002(?![.:])|[^/?#]*)(?<path>[^?#;]*)/di,
  );
  const scheme = flatten(parts?.scheme?.pieces ?? text('http')).toLowerCase();
  const authority = namer
    .authority(parts?.address ?? url, undefined)
    .replace(scheme === 'https' ? /:443$/ : /:80$/, '');
  const pieces = normalisePath([...text('/'), ...(parts?.path?.pieces ?? [])]);
  const namespace = `${scheme}://${authority}`;
  // Unlike a folder, the start of a URL's path already says which service it is.
  return namer.dataset(
    { namespace, name: redact(namer.text(url, pieces)), kind: 'endpoint', system: 'http' },
    withPieces(url, pieces),
  );
}

/** Forward slashes, none doubled or trailing, and no `.` segments. */
export function normalisePath(path: Piece[]): Piece[] {
  const pieces = mapText(trim(path), (each) => each.replaceAll('\\', '/'));
  const result: Piece[] = [];
  let offset = 0;
  for (const found of flatten(pieces).matchAll(/^(?:\.\/+)+|\/\.?(?=\/)|(?<=[^/:])\/\.?$/g)) {
    result.push(...slice(pieces, offset, found.index));
    offset = found.index + found[0].length;
  }
  return [...result, ...slice(pieces, offset)];
}

function asKey(path: Part): Part {
  return split(path, /^\/*(?<key>[^]*)/d)?.key ?? path;
}

function pathDataset(namer: Namer, namespace: string, system: string, path: Part): Dataset {
  const normal = withPieces(path, normalisePath(path.pieces));
  const name = redact(namer.text(normal));
  return namer.dataset({ namespace, name, kind: 'file', system }, lastSegment(normal));
}
