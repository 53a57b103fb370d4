import { distance } from 'fastest-levenshtein';
import { conventionsOf, schemeOf } from './conventions';

export interface Address {
  /** The store's usual scheme, whichever synonym was written. */
  family: string;
  host: string;
  /** The port, which is the default if none was written, or else a SQL Server instance. */
  port: string;
}

export interface Likeness {
  /** `spelling` is another scheme, case or omitted default port. With `other-host`, nothing suggests one server. */
  kind: 'spelling' | 'port' | 'short-host' | 'misspelt-host' | 'unknown-host' | 'other-host';
  /** Completes "They differ in …". */
  reason: string;
}

export function addressOf(namespace: string): Address {
  const [convention] = conventionsOf(namespace);
  const [, host = '', port] = /\/\/([^:/,]*)(?:[:/]([^,]+))?/.exec(namespace.toLowerCase()) ?? [];
  return {
    family: convention?.scheme ?? schemeOf(namespace),
    // dbt and Spark keep a Redshift cluster's whole address.
    host: host.replace(/^([^.]+)\.[^.]+\.([^.]+)\.redshift\.amazonaws\.com$/, '$1.$2'),
    port: port ?? String(convention?.port ?? ''),
  };
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost(?:\.localdomain)?|127(?:\.\d+){3}|0\.0\.0\.0|host\.docker\.internal)$/.test(host);
}

/** How two namespaces that may be one server differ. Undefined if they are of different kinds of store. */
export function compareNamespaces(first: string, second: string): Likeness | undefined {
  const [a, b] = [addressOf(first), addressOf(second)];
  if (a.family !== b.family) return undefined;
  if (a.host === b.host) {
    if (a.port !== b.port && a.port && b.port) return { kind: 'port', reason: 'the port' };
    return { kind: 'spelling', reason: 'how the same server is written' };
  }
  if ([a, b].some(({ host }) => host.startsWith('unresolved.'))) {
    return { kind: 'unknown-host', reason: 'the host, which the job leaves open' };
  }
  if (a.port === b.port || !a.port || !b.port) {
    const [short = '', long = ''] = [a.host, b.host].sort((x, y) => x.length - y.length);
    if (isLoopback(short) && isLoopback(long)) return { kind: 'short-host', reason: 'two names for the local machine' };
    if (!short.includes('.') && long.startsWith(`${short}.`))
      return { kind: 'short-host', reason: "the host's domain" };
    if (isSlip(short, long)) return { kind: 'misspelt-host', reason: 'the host, which looks misspelt' };
  }
  const isSnowflake = a.family === 'snowflake' && a.host.includes('.') !== b.host.includes('.');
  const reason = isSnowflake
    ? "Snowflake's two forms of an account"
    : 'the host (if that is another environment, choose its context instead)';
  return { kind: 'other-host', reason };
}

/** Whether one letter is dropped, added or swapped, as in a typo. `server1` and `server2` are no typo. */
function isSlip(short: string, long: string): boolean {
  if (short.length < 6 || short.replace(/\D/g, '') !== long.replace(/\D/g, '')) return false;
  if (long.length === short.length + 1) return distance(short, long) === 1 && !long.startsWith(short);
  const at = [...short].findIndex((letter, index) => letter !== long[index]);
  return long === short.slice(0, at) + short.charAt(at + 1) + short.charAt(at) + short.slice(at + 2);
}
