import type { RunEvent } from '../openlineage/model';

const LINEAGE_PATH = '/api/v1/lineage';
/** From the API's port to the web UI's: in our compose file, and in Marquez's own. */
const WEB_PORTS: Record<string, string> = { '5001': '3001', '5000': '3000' };

/**
 * The URL that takes events, from what a user typed: with or without a scheme or `/api/v1/lineage`.
 * Throws an error whose message is fit to show. It never repeats the address, which may hold a secret.
 */
export function lineageUrl(address: string): string {
  const url = parseAddress(address);
  url.pathname = basePath(url) + LINEAGE_PATH;
  return url.href;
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
export function jobPageUrl(webAddress: string, { job, run }: Pick<RunEvent, 'job' | 'run'>): string {
  const url = parseAddress(webAddress);
  const parent = run.facets.parent?.job.name;
  const name = parent ? `${parent}.${job.name}` : job.name;
  return `${url.origin}${basePath(url)}/lineage/job/${encodeURIComponent(job.namespace)}/${encodeURIComponent(name)}`;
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
