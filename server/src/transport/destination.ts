import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ServerRequest } from '../model/requests';
import { endpointOf } from './address';
import { CLIENT_FILE, isDisabled, isRepositoryFolder, readClientConfig } from './client-config';
import { readCertificates } from './client-transport';
import type { HttpOptions } from './http';
import type { SendOptions } from './send';

/**
 * Where and how to send, from the request and then from OpenLineage's own settings. Undefined when those switch sending
 * off. `projects` are the paths being read, whose files must not choose the address.
 */
export function destinationOf(
  request: ServerRequest,
  projects: string[],
  tell: (line: string) => void,
): SendOptions | undefined {
  const configured = isDisabled(process.env) ? undefined : configuredOptions(request, projects, tell);
  if (!configured) return undefined;
  if (request.apiKeyHeader && !configured.apiKey)
    throw new Error('--api-key-header needs a key in OPENLINEAGE_API_KEY.');
  return {
    ...configured,
    target: request.target,
    endpoint: request.endpoint ?? configured.endpoint,
    apiKeyHeader: request.apiKeyHeader,
    headers: { ...configured.headers, ...Object.fromEntries((request.header ?? []).map(parseHeader)) },
    timeoutMs: request.timeout === undefined ? configured.timeoutMs : request.timeout * 1000,
    retries: request.retries ?? configured.retries,
    proxy: request.proxy,
    ca: request.caFile === undefined ? configured.ca : readCertificates(request.caFile),
  };
}

function configuredOptions(
  { url }: ServerRequest,
  projects: string[],
  tell: (line: string) => void,
): SendOptions | undefined {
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
    return { ...options, url, endpoint: undefined, apiKey: options.login ? undefined : (apiKey ?? options.apiKey) };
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

/** For reading a catalog that the user named. OpenLineage's settings apply only if they name the same server. */
export function readingOptions(
  url: string,
  { apiKeyHeader, proxy, caFile }: ServerRequest,
  projects: string[],
): HttpOptions {
  const configured = configuredOptions({ url }, projects, () => undefined);
  return { ...configured, apiKeyHeader, proxy, ca: caFile === undefined ? configured?.ca : readCertificates(caFile) };
}
