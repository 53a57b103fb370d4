import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { closest, distance } from 'fastest-levenshtein';
import { decode } from '../workspace/files/decode';
import { endpointOf } from './address';
import type { SendOptions } from './send';

export type Section = Record<string, unknown>;

const HTTP_TYPES = ['http', 'async_http'];
/** As the Python and Java clients spell them. Case and underscores are ignored. */
const HTTP_KEYS = [
  ...['type', 'url', 'endpoint', 'auth', 'timeout', 'timeoutInMillis', 'verify', 'compression', 'retry'],
  ...['custom_headers', 'headers', 'urlParams', 'sslContext', 'name', 'priority'],
];
const SSL_KEYS = ['caCertPath', 'clientCertPath', 'clientKeyPath'];
const TOKEN_KEYS = ['type', 'tokenEndpoint', 'tokenFields', 'expiresInField', 'tokenRefreshBuffer'];
const AUTH_KEYS: Record<string, string[]> = {
  apikey: ['type', 'apiKey'],
  jwt: [...TOKEN_KEYS, 'apiKey', 'grantType', 'responseType'],
  oauth2: [...TOKEN_KEYS, 'clientId', 'clientSecret', 'scope', 'clientAuthMethod'],
};

/** A wrong key or value. The key leads to its line. */
export class KeyFault extends Error {
  constructor(
    readonly key: string,
    message: string,
  ) {
    super(message);
  }
}

export type Warn = (message: string, key: string) => void;

export function isSection(value: unknown): value is Section {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * The `transport` of an OpenLineage client's configuration, as our options. `simple` is what `OPENLINEAGE_URL` gives,
 * which a composite transport includes. Throws errors that quote no value.
 */
export function readTransport(
  transport: Section,
  simple: Section | undefined,
  warn: Warn,
): { options?: SendOptions; isDisabled?: boolean } {
  const type = text(transport, 'type')?.toLowerCase() ?? '';
  if (type === 'noop') return { isDisabled: true };
  if (HTTP_TYPES.includes(type)) {
    return { options: readHttp(type === 'async_http' ? { ...simple, ...transport } : transport, warn) };
  }
  if (type !== 'composite') {
    throw new KeyFault(
      'type',
      'its transport is not of type http. For files, the console or Kafka, use "export --out" or "--jsonl"',
    );
  }
  const parts = [...Object.values(Object(transport.transports) as Section), simple].filter(isSection);
  const [only, other] = parts.filter((part) => HTTP_TYPES.includes(text(part, 'type') ?? ''));
  if (!only || other) throw new Error('its composite transport must hold exactly one of type http');
  if (parts.length > 1) warn('Of the composite transport, only the part of type http is used.', 'transports');
  return { options: readHttp(only, warn) };
}

/** A certificate file as PEM text. Windows exports certificates in binary form. */
export function readCertificates(file: string): string {
  const bytes = readBytes(file);
  const pem = decode(bytes);
  try {
    if (!pem.includes('-----BEGIN')) return new X509Certificate(bytes).toString();
    new X509Certificate(pem);
    return pem;
  } catch {
    throw new Error(`"${file}" holds no certificate.`);
  }
}

/** Other clients know more keys than we do. A user must not believe that one of those applies. */
export function reportUnused(given: Section, where: string, known: string[], warn: Warn): void {
  for (const key of Object.keys(given).filter((each) => !known.map(folded).includes(folded(each)))) {
    // A slip in the syntax can turn a secret into a key.
    const shown = /^[a-z_-]{1,24}$/i.test(key) ? `The key "${key}"` : 'One of the keys';
    const nearest = closest(key, known);
    const advice = distance(key, nearest) <= 3 ? `Did you mean "${nearest}"?` : `Those that are: ${known.join(', ')}.`;
    warn(`${shown} of ${where} is not used. ${advice}`, key);
  }
}

function readHttp(transport: Section, warn: Warn): SendOptions {
  reportUnused(transport, 'the transport', HTTP_KEYS, warn);
  const ssl = section(transport, 'sslContext');
  reportUnused(ssl, 'sslContext', SSL_KEYS, warn);
  const verify = text(transport, 'verify') ?? 'true';
  const isSwitch = /^(?:true|yes|on|1|false|no|off|0)$/i.test(verify);
  const isUnverified = /^(?:false|no|off|0)$/i.test(verify) && !text(ssl, 'caCertPath');
  if (isUnverified) warn("The server's certificate is not checked, because verify is false.", 'verify');
  const [caFile, certFile, keyFile] = SSL_KEYS.map((key) => text(ssl, key));
  const trusted = caFile ?? (isSwitch ? undefined : verify);
  const compression = text(transport, 'compression')?.toLowerCase();
  if (compression && compression !== 'gzip') throw new KeyFault('compression', 'compression can only be gzip');
  const retry = section(transport, 'retry');
  reportUnused(retry, 'retry', ['total', 'backoff_factor'], warn);
  return {
    ...addressOf(transport),
    ...readAuth(section(transport, 'auth'), warn),
    headers: texts({ ...section(transport, 'headers'), ...section(transport, 'custom_headers') }),
    timeoutMs: number(transport, 'timeoutInMillis') || (number(transport, 'timeout') ?? 0) * 1000 || undefined,
    retries: number(retry, 'total'),
    backoffMs: (number(retry, 'backoff_factor') ?? 0) * 1000 || undefined,
    gzip: compression === 'gzip',
    verify: !isUnverified,
    ca: trusted && readCertificates(trusted),
    cert: certFile && readCertificates(certFile),
    key: keyFile && decode(readBytes(keyFile)),
  };
}

/** An endpoint is resolved as a link in a web page is, like the Python client's. Without one, see `endpointOf`. */
function addressOf(transport: Section): Pick<SendOptions, 'url' | 'endpoint'> {
  const [address, endpoint] = [text(transport, 'url'), text(transport, 'endpoint')];
  if (!address) throw new Error('its transport has no url');
  const base = new URL(endpointOf({ url: address, endpoint: '' }).url);
  if (!/\/(?:[?#]|$)/.test(address.replace('://', ''))) base.pathname = base.pathname.slice(0, -1);
  if (endpoint && !URL.canParse(endpoint, base.href)) throw new KeyFault('endpoint', 'endpoint is no path');
  const url = endpoint ? new URL(endpoint, base) : base;
  for (const [name, value] of Object.entries(texts(section(transport, 'urlParams')))) url.searchParams.set(name, value);
  if (!endpoint) return { url: url.href };
  const { pathname } = url;
  url.pathname = '/';
  return { url: url.href, endpoint: pathname };
}

function readAuth(auth: Section, warn: Warn): Pick<SendOptions, 'apiKey' | 'login'> {
  if (!text(auth, 'type') && !text(auth, 'apiKey') && !text(auth, 'clientId')) return {};
  const type = folded(text(auth, 'type') ?? '');
  const known = Object.hasOwn(AUTH_KEYS, type) && AUTH_KEYS[type];
  if (!known) throw new KeyFault('auth', 'auth needs the type api_key, jwt or oauth2');
  reportUnused(auth, 'auth', known, warn);
  const required = (key: string): string => {
    const value = text(auth, key);
    if (!value) throw new KeyFault('auth', `auth has no ${key}`);
    return value;
  };
  if (type === 'apikey') return { apiKey: required('apiKey') };

  const tokenEndpoint = required('tokenEndpoint');
  if (!/^https?:\/\/[^/@]+(?:\/|$)/i.test(tokenEndpoint) || !URL.canParse(tokenEndpoint))
    throw new KeyFault('tokenEndpoint', 'tokenEndpoint should be an HTTP address, without a password');
  const fields = valueAt(auth, 'tokenFields') ?? (type === 'jwt' ? ['token', 'access_token'] : 'access_token');
  const shared = {
    tokenEndpoint,
    tokenFields: [fields].flat().map(String),
    expiresInField: text(auth, 'expiresInField') ?? 'expires_in',
    refreshBufferSeconds: number(auth, 'tokenRefreshBuffer') ?? 120,
  };
  if (type === 'jwt') {
    const grantType = text(auth, 'grantType') ?? 'urn:ietf:params:oauth:grant-type:jwt-bearer';
    const parameters = { response_type: text(auth, 'responseType') ?? 'token', apikey: required('apiKey') };
    return { login: { ...shared, grantType, parameters } };
  }
  const [scope, method = 'client_secret_basic'] = [text(auth, 'scope'), text(auth, 'clientAuthMethod')];
  if (!/^client_secret_(?:basic|post)$/.test(method))
    throw new KeyFault('clientAuthMethod', 'clientAuthMethod should be client_secret_basic or client_secret_post');
  const client = { id: required('clientId'), secret: required('clientSecret'), isInBody: method.endsWith('post') };
  return { login: { ...shared, grantType: 'client_credentials', parameters: scope ? { scope } : {}, client } };
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    // People paste the certificate or its key where the path belongs.
    const shown = file.includes('-----BEGIN') ? 'the certificate; give the path of its file' : `"${file}"`;
    throw new Error(`Could not read ${shown} (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function valueAt(parent: Section, key: string): unknown {
  const value = parent[key] ?? Object.entries(parent).find(([name]) => folded(name) === folded(key))?.[1];
  return value === null || (typeof value === 'string' && /^(?:null|~|\s*)$/.test(value)) ? undefined : value;
}

function section(parent: Section, key: string): Section {
  const value = valueAt(parent, key) ?? {};
  if (!isSection(value)) throw new KeyFault(key, `${key} should hold keys with values`);
  return value;
}

function text(parent: Section, key: string): string | undefined {
  const value = valueAt(parent, key);
  if (typeof value === 'object') throw new KeyFault(key, `${key} should be one value`);
  return value === undefined ? undefined : String(value).trim();
}

function texts(parent: Section): Record<string, string> {
  return Object.fromEntries(Object.keys(parent).map((key) => [key, text(parent, key) ?? '']));
}

function number(parent: Section, key: string): number | undefined {
  const value = text(parent, key);
  if (value !== undefined && !/^\d{1,6}(?:\.\d+)?$/.test(value))
    throw new KeyFault(key, `${key} should be a number, such as 5`);
  return value === undefined ? undefined : Number(value);
}

/** OpenLineage's clients spell one key as `apiKey`, `api_key` and `api-key`. */
export function folded(key: string): string {
  return key.toLowerCase().replace(/[_-]/g, '');
}
