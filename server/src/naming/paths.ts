import { flatten, mapText, slice, text, trim, type Piece } from '../java/value';
import type { Dataset } from '../model/dataset';
import { redact } from '../talend/secrets';
import { joinLocation } from './location';
import { causeOf, isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from './name-part';
import { DatasetNamer, withoutReports, type NamingContext } from './namer';
import { statedFolder, statedServer } from './stated-names';

/** Names a file. It is local unless its path says otherwise, as `s3://bucket/key` and `\\server\share` do. */
export function nameFile(naming: NamingContext, path: NamePart): Dataset {
  const stated = statedFolder(naming, path);
  if (!stated) return nameFileAsWritten(naming, path);
  const namer = new DatasetNamer(naming);
  const { kind, system, ...written } = nameFileAsWritten(withoutReports(naming), path);
  const physical = written.physical ?? { namespace: written.namespace, name: written.name };
  const rest = withPieces(path, normalisePath(stated.rest));
  const name = joinLocation(stated.location, redact(namer.text(rest)));
  namer.spelling.root = stated.place;
  const last = isBlank(rest) ? withPieces(path, name.name) : lastSegment(rest);
  return namer.dataset({ ...name, kind, system, physical }, last);
}

/** `user:key@` is dropped. About half of AWS's secret keys hold a slash. */
const URL_PARTS =
  /^(?<scheme>[a-z][a-z\d]+):\/\/(?:(?![a-z]:)[^/:@]*:(?![\d\uE002]+\/)[^]*@)?(?<authority>[^/]*)(?<rest>[^]*)/di;

function nameFileAsWritten(naming: NamingContext, path: NamePart): Dataset {
  const { scheme, authority = path, rest = path } = split(path, URL_PARTS) ?? {};
  const kind = flatten(scheme?.pieces ?? []).toLowerCase();
  if (/^https?$/.test(kind)) return nameEndpoint(naming, path);
  if (kind) new DatasetNamer(naming).checkCredentials(path);
  if (/^(?:s3[an]?|gs)$/.test(kind)) return nameObject(naming, kind.slice(0, 2), authority, rest);
  if (kind === 'hdfs') return nameHadoopFile(naming, authority, rest);
  if (/^(?:abfs|wasb)s?$/.test(kind)) {
    const { container = authority, account = authority } =
      split(authority, /^(?<container>[^@]*)@(?<account>[^.]*)/d) ?? {};
    return nameAzureBlob(naming, kind.startsWith('abfs') ? 'abfss' : 'wasbs', account, container, rest);
  }
  if (kind && !isBlank(authority) && !/^[a-z]:$/i.test(flatten(authority.pieces))) {
    return nameRemoteFile(naming, split(authority, /^(?:.*@)?(?<host>[^:]*)/d)?.host ?? authority, rest);
  }
  const share =
    split(path, /^\\{2}(?<host>[^\\/.?][^\\/]*)(?<rest>[\\/][^]*)/d) ??
    split(path, /^\/\/(?<host>[^\\/]+)(?<rest>[\\/][^]*)/d);
  if (share?.host && share.rest) return nameRemoteFile(naming, share.host, share.rest);
  const namer = new DatasetNamer(naming);
  namer.spelling.root = causeOf(withPieces(path, trim(path.pieces).slice(0, 1)));
  return pathDataset(namer, 'file', 'file', split(path, /^file:(?:\/*(?=[a-z]:))?(?<path>[^]*)/di)?.path ?? path);
}

export function nameRemoteFile(naming: NamingContext, host: NamePart, path: NamePart): Dataset {
  return onServer(naming, host, (namer) => `file://${namer.host(host)}`, 'file', path);
}

export function nameHadoopFile(naming: NamingContext, nameNode: NamePart, path: NamePart): Dataset {
  if (/^[a-z][a-z\d]+:\/\//i.test(flatten(path.pieces))) return nameFile(naming, path);
  const { scheme, address = nameNode } = split(nameNode, /^(?:(?<scheme>\w+):\/\/)?(?<address>[^/]*)/d) ?? {};
  if (scheme && !/hdfs$/i.test(flatten(scheme.pieces))) return nameFile(naming, joinPath(nameNode, path));
  return onServer(naming, address, (namer) => `hdfs://${namer.authority(address, undefined)}`, 'hdfs', path);
}

export function nameObject(naming: NamingContext, scheme: string, bucket: NamePart, key: NamePart): Dataset {
  // Some jobs write `bucket/folder` in the bucket setting, and the services accept it.
  const { name = bucket, folder } = split(bucket, /^(?:\w+:\/\/)?(?<name>[^/]*)(?:\/(?<folder>[^]*))?/d) ?? {};
  const path = asKey(folder ? joinPath(withPieces(key, folder.pieces), key) : key);
  return onServer(naming, name, (namer) => `${scheme}://${namer.host(name, 'bucket')}`, scheme, path);
}

export function nameAzureBlob(
  naming: NamingContext,
  scheme: 'wasbs' | 'abfss',
  account: NamePart,
  container: NamePart,
  path: NamePart,
): Dataset {
  const namespace = (namer: DatasetNamer): string =>
    `${scheme}://${namer.host(container, 'container')}@${namer.host(account, 'storage account')}.dfs.core.windows.net`;
  return onServer(naming, account, namespace, 'azure', asKey(path));
}

export function nameEndpoint(naming: NamingContext, url: NamePart): Dataset {
  const namer = new DatasetNamer(naming);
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
  // Whether a part of the path is a secret may show in the host, as in `hooks.slack.com`.
  const name = redact(namespace + namer.text(url, pieces)).replace(/^\w+:\/\/[^/]*/, '');
  // The whole path counts as the name's last part, because `/api/orders/*` already says which service it is.
  return namer.dataset({ namespace, name, kind: 'endpoint', system: 'http' }, withPieces(url, pieces));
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

function asKey(path: NamePart): NamePart {
  return split(path, /^\/*(?<key>[^]*)/d)?.key ?? path;
}

/** Names a file on a server. The namespace comes from the host, or from the `ol_dataset` variable beside the host's. */
function onServer(
  naming: NamingContext,
  host: NamePart,
  namespaceOf: (namer: DatasetNamer) => string,
  system: string,
  path: NamePart,
): Dataset {
  const namer = new DatasetNamer(naming);
  const stated = statedServer(naming, host, []);
  if (!stated) return pathDataset(namer, namespaceOf(namer), system, path);
  namer.spelling.root = stated.place;
  return pathDataset(namer, stated.namespace, system, path, namespaceOf(new DatasetNamer(withoutReports(naming))));
}

function pathDataset(
  namer: DatasetNamer,
  namespace: string,
  system: string,
  path: NamePart,
  actual = namespace,
): Dataset {
  const normal = withPieces(path, normalisePath(path.pieces));
  const name = redact(namer.text(normal));
  const physical = actual === namespace ? undefined : { namespace: actual, name };
  return namer.dataset({ namespace, name, kind: 'file', system, physical }, lastSegment(normal));
}
