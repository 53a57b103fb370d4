import { existsSync } from 'node:fs';
import path from 'node:path';
import { endpointOf } from '../transport/address';
import { CLIENT_FILE, isDisabled, isRepositoryFolder, readClientConfig } from '../transport/client-config';
import { readCertificates } from '../transport/client-transport';
import type { SendOptions } from '../transport/send';
import type { TargetName } from '../transport/targets';
import { tell } from './output';

export interface ConnectionFlags {
  url?: string;
  target?: TargetName;
  endpoint?: string;
  apiKeyHeader?: string;
  header?: string[];
  timeout?: number;
  retries?: number;
  proxy?: string;
  caFile?: string;
}

/**
 * Where and how to send, from the flags and then from OpenLineage's own settings. Undefined when those switch sending
 * off. `projects` are the paths being read, whose files must not choose the address.
 */
export function destinationOf(flags: ConnectionFlags, projects: string[]): SendOptions | undefined {
  const configured = isDisabled(process.env) ? undefined : configuredOptions(flags, projects);
  if (!configured) return undefined;
  if (flags.apiKeyHeader && !configured.apiKey) throw new Error('--api-key-header needs a key in OPENLINEAGE_API_KEY.');
  return {
    ...configured,
    target: flags.target,
    endpoint: flags.endpoint ?? configured.endpoint,
    apiKeyHeader: flags.apiKeyHeader,
    headers: { ...configured.headers, ...Object.fromEntries((flags.header ?? []).map(parseHeader)) },
    timeoutMs: flags.timeout === undefined ? configured.timeoutMs : flags.timeout * 1000,
    retries: flags.retries ?? configured.retries,
    proxy: flags.proxy,
    ca: flags.caFile === undefined ? configured.ca : readCertificates(flags.caFile),
  };
}

function configuredOptions({ url }: ConnectionFlags, projects: string[]): SendOptions | undefined {
  const folder = process.cwd();
  const isForeign = isRepositoryFolder(
    folder,
    projects.map((each) => path.resolve(each)),
  );
  const { options, source, fault, warnings, isDisabled } = readClientConfig(
    process.env,
    isForeign ? undefined : folder,
  );
  const apiKey = process.env.OPENLINEAGE_API_KEY || undefined;

  if (url !== undefined) {
    // The configuration's key and headers were meant for its own server.
    const isSameServer = options && originOf(options.url) === originOf(url);
    if (fault) tell(`warning: ${fault}`);
    if (!isSameServer) return { url, apiKey };
    for (const warning of warnings) tell(`warning: ${warning}`);
    return { ...options, url, endpoint: undefined, apiKey: apiKey ?? options.apiKey };
  }
  if (isForeign && !process.env.OPENLINEAGE_CONFIG && existsSync(CLIENT_FILE)) {
    tell(
      `warning: ./${CLIENT_FILE} is not read, because it lies in a repository. If you trust it, set OPENLINEAGE_CONFIG to it.`,
    );
  }
  for (const warning of warnings) tell(`warning: ${warning}`);
  if (fault) throw new Error(fault);
  if (isDisabled) return undefined;
  if (!options) throw new Error(`No address is set. Give --url, OPENLINEAGE_URL or an ${CLIENT_FILE}; see --help.`);
  if (apiKey && !options.apiKey) {
    tell(`warning: OPENLINEAGE_API_KEY is not sent, because the address comes from ${source}. Give the key there.`);
  }
  return options;
}

function originOf(url: string): string {
  return new URL(endpointOf({ url }).url).origin;
}

/** The message must not repeat the header, which may hold a key. */
function parseHeader(header: string): [string, string] {
  const at = header.search(/[:=]/);
  if (at < 1) throw new Error('Write each --header as "Name: value".');
  return [header.slice(0, at), header.slice(at + 1)];
}
