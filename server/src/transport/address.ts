import { subjectOf, type AnyEvent, type TargetName } from '../model/event';
import { TARGETS } from './targets';

/** From the API's port to the web UI's: in our compose file, and in Marquez's own. */
const WEB_PORTS: Record<string, string> = { '5001': '3001', '5000': '3000' };

/**
 * The URL that takes events, from what a user typed: with or without a scheme or `/api/v1/lineage`.
 * Throws an error whose message is fit to show. It never repeats the address, which may hold a secret.
 */
export function lineageUrl(address: string): string {
  return endpointOf({ url: address, target: 'marquez' }).url;
}

export interface Address {
  /** As the user typed it. */
  url: string;
  /** By default, the one whose path the URL ends in. */
  target?: TargetName;
  /** The path below `url`, in place of the target's. */
  endpoint?: string;
}

/**
 * Where to post, and to what. A known target's path is added unless it is there. With no target, an address that has
 * a path of its own is complete, and one that ends in the host or a slash gets OpenLineage's usual path.
 */
export function endpointOf({ url: address, target, endpoint }: Address): { url: string; target: TargetName } {
  const url = parseAddress(address);
  const trimmed = url.pathname.replace(/\/+$/, '');
  const named = target ?? targetAt(trimmed);
  if (endpoint !== undefined) {
    url.pathname = `${trimmed}/${endpoint.replace(/^\/+/, '')}`;
  } else if (named !== 'generic') {
    url.pathname = withPath(trimmed, TARGETS[named].path);
  } else if (trimmed === '' || (!target && /\/(?:api\/v1)?$/.test(url.pathname))) {
    url.pathname = withPath(trimmed, TARGETS.generic.path);
  }
  return { url: url.href, target: target ?? targetAt(url.pathname) };
}

/** For messages: without the query, where some gateways take a key. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** Where Marquez's web UI usually is, given its API. It is a separate server, so this is a guess. */
export function likelyWebUrl(apiAddress: string): string {
  const url = parseAddress(apiAddress);
  url.port = WEB_PORTS[url.port] ?? url.port;
  return url.origin + basePath(url);
}

/** The page of an event's job in Marquez's web UI. */
export function jobPageUrl(webAddress: string, event: AnyEvent): string {
  const url = parseAddress(webAddress);
  const page = [event.job ? 'job' : 'dataset', subjectOf(event).namespace, marquezName(event)];
  return `${url.origin}${basePath(url)}/lineage/${page.map(encodeURIComponent).join('/')}`;
}

/** Marquez puts a job's parent in front of its name, unless it is there already. */
export function marquezName(event: AnyEvent): string {
  const { name } = subjectOf(event);
  const parent = event.run?.facets?.parent?.job.name;
  return parent && !name.startsWith(`${parent}.`) ? `${parent}.${name}` : name;
}

function targetAt(pathname: string): TargetName {
  // DataHub's path ends in Marquez's.
  const known = ['datahub', 'openmetadata', 'marquez'] as const;
  return known.find((name) => pathname.endsWith(TARGETS[name].path)) ?? 'generic';
}

/** Users give the server, or any start of the path after it. */
function withPath(base: string, path: string): string {
  const segments = path.split('/');
  const starts = segments.map((_, index) => segments.slice(0, segments.length - index).join('/'));
  const typed = starts.find((start) => base.endsWith(start)) ?? '';
  return base + path.slice(typed.length);
}

function parseAddress(address: string): URL {
  const text = address.trim();
  const withScheme = text.includes('://') ? text : `${likelyScheme(text)}://${text}`;
  if (!/^https?:\/\/[^/]/i.test(withScheme) || !URL.canParse(withScheme)) {
    throw new Error('The address is not an HTTP one. It should look like http://localhost:5001.');
  }
  const url = new URL(withScheme);
  if (url.username || url.password) {
    throw new Error('The address holds a user name or a password. Take it out, and give an API key instead.');
  }
  url.hash = '';
  return url;
}

function likelyScheme(address: string): string {
  const [authority = ''] = address.split(/[/?#]/);
  const isLocal = /^(?:localhost|127\.[\d.]+|\[::1\])$/i.test(authority);
  return isLocal || /:(?!8?443$)\d+$/.test(authority) ? 'http' : 'https';
}

function basePath(url: URL): string {
  return url.pathname.replace(/\/+$/, '').replace(/\/api\/v1(?:\/lineage)?$/, '');
}
