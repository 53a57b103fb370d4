import { flatten, mapText, slice, text, trim } from '../java/pieces';
import type { Piece } from '../java/value';
import type { Dataset } from '../model/dataset';
import { redact } from '../talend/secrets';
import { joinLocation } from './location';
import { Namer, silenced, type NamingSite } from './namer';
import { causeOf, isBlank, joinPath, lastSegment, split, withPieces, type Part } from './part';
import { statedFolder, statedServer } from './stated';

/** Names of what has a path: files, objects and HTTP endpoints. */

/** A local file, or whatever the path's own scheme or server says that it is. */
export function nameFile(site: NamingSite, path: Part): Dataset {
  const stated = statedFolder(site, path);
  if (!stated) return nameFileAsWritten(site, path);
  const namer = new Namer(site);
  const { kind, system, ...written } = nameFileAsWritten(silenced(site), path);
  const physical = written.physical ?? { namespace: written.namespace, name: written.name };
  const rest = withPieces(path, normalisePath(stated.rest));
  const name = joinLocation(stated.location, redact(namer.text(rest)));
  namer.spelling.root = stated.place;
  const last = isBlank(rest) ? withPieces(path, name.name) : lastSegment(rest);
  return namer.dataset({ ...name, kind, system, physical }, last);
}

function nameFileAsWritten(site: NamingSite, path: Part): Dataset {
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
  const namer = new Namer(site);
  namer.spelling.root = causeOf(withPieces(path, trim(path.pieces).slice(0, 1)));
  return pathDataset(namer, 'file', 'file', split(path, /^file:(?:\/*(?=[a-z]:))?(?<path>[^]*)/di)?.path ?? path);
}

export function nameRemoteFile(site: NamingSite, host: Part, path: Part): Dataset {
  return onServer(site, host, (namer) => `file://${namer.host(host)}`, 'file', path);
}

export function nameHadoopFile(site: NamingSite, nameNode: Part, path: Part): Dataset {
  if (/^[a-z][a-z\d]+:\/\//i.test(flatten(path.pieces))) return nameFile(site, path);
  const { scheme, address = nameNode } = split(nameNode, /^(?:(?<scheme>\w+):\/\/)?(?<address>[^/]*)/d) ?? {};
  if (scheme && !/hdfs$/i.test(flatten(scheme.pieces))) return nameFile(site, joinPath(nameNode, path));
  return onServer(site, address, (namer) => `hdfs://${namer.authority(address, undefined)}`, 'hdfs', path);
}

export function nameObject(site: NamingSite, scheme: string, bucket: Part, key: Part): Dataset {
  // Jobs put the start of the key into the bucket setting, and the services accept it.
  const { name = bucket, folder } = split(bucket, /^(?:\w+:\/\/)?(?<name>[^/]*)(?:\/(?<folder>[^]*))?/d) ?? {};
  return onServer(
    site,
    name,
    (namer) => `${scheme}://${namer.host(name, 'bucket')}`,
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
  const namespace = (namer: Namer): string =>
    `${scheme}://${namer.host(container, 'container')}@${namer.host(account, 'storage account')}.dfs.core.windows.net`;
  return onServer(site, account, namespace, 'azure', asKey(path));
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

/** A path in the namespace that its host gives, or in the one that is stated beside the host. */
function onServer(
  site: NamingSite,
  host: Part,
  namespaceOf: (namer: Namer) => string,
  system: string,
  path: Part,
): Dataset {
  const namer = new Namer(site);
  const stated = statedServer(site, host, []);
  if (!stated) return pathDataset(namer, namespaceOf(namer), system, path);
  namer.spelling.root = stated.place;
  return pathDataset(namer, stated.namespace, system, path, namespaceOf(new Namer(silenced(site))));
}

function pathDataset(namer: Namer, namespace: string, system: string, path: Part, actual = namespace): Dataset {
  const normal = withPieces(path, normalisePath(path.pieces));
  const name = redact(namer.text(normal));
  const physical = actual === namespace ? undefined : { namespace: actual, name };
  return namer.dataset({ namespace, name, kind: 'file', system, physical }, lastSegment(normal));
}
