import http from 'node:http';
import https from 'node:https';
import { checkServerIdentity, rootCertificates, type PeerCertificate } from 'node:tls';
import { gzipSync } from 'node:zlib';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { version } from '../../../package.json';
import { LoginRefused, Tokens, type Login } from './login';

export interface HttpOptions {
  /** Sent as a bearer token, or as it is in the header `apiKeyHeader`. */
  apiKey?: string;
  apiKeyHeader?: string;
  /** In place of a key. */
  login?: Login;
  headers?: Record<string, string>;
  /** For one request. 30 seconds by default. */
  timeoutMs?: number;
  /** A proxy's URL. By default `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` decide. False leaves it to the editor. */
  proxy?: string | false;
  /** Certificates in PEM form, trusted besides the usual ones. */
  ca?: string;
  /** A client certificate and its key, in PEM form. */
  cert?: string;
  key?: string;
  /** False accepts any certificate. */
  verify?: boolean;
  gzip?: boolean;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** Its start, if it is long. It may repeat secrets: `quote` it. */
  body: string;
}

/** The request got no answer. The message is fit to show. */
export class NoAnswer extends Error {
  constructor(
    message: string,
    /** Whether asking again may help. */
    readonly isPassing: boolean,
  ) {
    super(message);
  }
}

const DEFAULT_TIMEOUT_MS = 30_000;
const READ_LIMIT = 65_536;
const QUOTE_LIMIT = 300;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OWN_HEADERS = /^(?:host|connection|content-length|content-encoding|transfer-encoding)$/i;
/** Hiding a shorter value, such as a tenant's number, would only garble the message. */
const SHORTEST_SECRET = 6;

/** Talks to one server. It follows no redirect, so a key never reaches another. */
export class HttpClient {
  private readonly url: URL;
  private readonly headers: Record<string, string>;
  private readonly proxy?: URL;
  private readonly agent?: http.Agent;
  private readonly secrets: string[];
  private readonly tokens?: Tokens;

  /** Throws, without repeating any value, if a key, a header or the proxy is malformed. */
  constructor(
    url: string,
    private readonly options: HttpOptions,
  ) {
    this.url = new URL(url);
    this.headers = headersOf(options);
    this.proxy = proxyFor(this.url, options.proxy);
    // Only a tunnel is used again: some proxies close a plain connection after each answer without saying so.
    const keepAlive = this.url.protocol === 'https:';
    const ProxyAgent = keepAlive ? HttpsProxyAgent : HttpProxyAgent;
    this.agent = this.proxy && new ProxyAgent(this.proxy, { ...tlsOptions({ ca: options.ca }), keepAlive });
    this.secrets = secretsOf(this.url, this.proxy, options);
    this.tokens = options.login && new Tokens(options.login, (headers, form) => this.postForm(headers, form));
  }

  /** Throws `NoAnswer`. */
  post(json: string): Promise<Answer> {
    const { gzip } = this.options;
    const body = gzip ? gzipSync(json, { level: 3 }) : Buffer.from(json);
    const headers = { 'content-type': 'application/json', ...(gzip && { 'content-encoding': 'gzip' }) };
    return this.withToken((login) => this.request('POST', this.url, { ...headers, ...login }, READ_LIMIT, body));
  }

  /** Sends no body to a path of the same server. Throws `NoAnswer`. */
  ask(method: string, pathname: string, query: Record<string, string>, limit: number): Promise<Answer> {
    const url = new URL(this.url);
    url.pathname = pathname;
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    return this.withToken((login) => this.request(method, url, { accept: 'application/json', ...login }, limit));
  }

  /** Someone else's words, on one line and without our secrets. */
  quote(text: string): string {
    const line = this.secrets
      .reduce((rest, secret) => rest.replaceAll(secret, '•••'), text)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .replace(/\.$/, '');
    return line.length > QUOTE_LIMIT ? `${line.slice(0, QUOTE_LIMIT)}…` : line;
  }

  /** For messages: a fault may be the proxy's own. */
  get via(): string {
    return this.proxy ? ` (through the proxy ${this.proxy.host})` : '';
  }

  close(): void {
    this.agent?.destroy();
  }

  /** A token may be withdrawn before its end, so a rejected one is renewed once. */
  private async withToken(request: (login: Record<string, string>) => Promise<Answer>): Promise<Answer> {
    if (!this.tokens) return request({});
    const token = await this.token(this.tokens);
    const answer = await request({ authorization: `Bearer ${token}` });
    return answer.status === 401
      ? request({ authorization: `Bearer ${await this.token(this.tokens, token)}` })
      : answer;
  }

  private async token(tokens: Tokens, rejected?: string): Promise<string> {
    try {
      const token = await tokens.get(rejected);
      if (!this.secrets.includes(token)) this.secrets.unshift(token);
      return token;
    } catch (error) {
      const isPassing =
        error instanceof LoginRefused ? error.status >= 500 : error instanceof NoAnswer && error.isPassing;
      const { host } = new URL(this.options.login?.tokenEndpoint ?? '');
      throw new NoAnswer(`the login at ${host} failed: ${this.quote((error as Error).message)}`, isPassing);
    }
  }

  /** The token endpoint is another server, so it gets none of this one's headers. */
  private async postForm(headers: Record<string, string>, form: string): Promise<Answer> {
    const { login, timeoutMs, proxy, ca, verify, signal } = this.options;
    const client = new HttpClient(login?.tokenEndpoint ?? '', { timeoutMs, proxy, ca, verify, signal });
    return client.request('POST', client.url, headers, READ_LIMIT, Buffer.from(form)).finally(() => client.close());
  }

  private async request(
    method: string,
    url: URL,
    headers: Record<string, string>,
    limit: number,
    body?: Buffer,
  ): Promise<Answer> {
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = this.options;
    const request = (url.protocol === 'https:' ? https : http).request(url, {
      method,
      headers: { ...headers, ...(body && { 'content-length': String(body.length) }), ...this.headers },
      agent: this.agent,
      ...tlsOptions(this.options),
      // In a tunnel to an IP address, the agent would check the certificate against "localhost".
      ...(this.agent && {
        checkServerIdentity: (_: string, peer: PeerCertificate) =>
          checkServerIdentity(url.hostname.replace(/^\[|\]$/g, ''), peer),
      }),
    });
    let stop: (error: Error) => void = () => undefined;
    const answered = new Promise<http.IncomingMessage>((resolve, reject) => {
      // A request that still waits for its tunnel does not report being destroyed.
      stop = (error) => {
        reject(error);
        request.destroy();
      };
      request.on('response', resolve).on('error', reject);
      request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (statusCode !== 200) reject(new NoAnswer(`the proxy answered ${statusCode}`, statusCode >= 500));
      });
      request.end(body);
    });
    const cancel = (): void => stop(new NoAnswer('cancelled', false));
    const timer = setTimeout(() => stop(new NoAnswer(`timed out after ${timeoutMs / 1000} s`, true)), timeoutMs);
    signal?.addEventListener('abort', cancel);
    try {
      const response = await answered;
      return { status: response.statusCode ?? 0, headers: response.headers, body: await startOf(response, limit) };
    } catch (error) {
      throw this.explain(error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  private explain(error: unknown): NoAnswer {
    const { via } = this;
    if (error instanceof NoAnswer) return new NoAnswer(error.message + via, error.isPassing);
    const { code = '', message } = (error instanceof AggregateError ? error.errors[0] : error) as NodeJS.ErrnoException;
    const known = FAULTS.find(({ codes }) => codes.test(code));
    const cause = known?.cause(this.quote(message)) ?? this.quote(message);
    return new NoAnswer(cause + via, known?.isPassing ?? true);
  }
}

const FAULTS: { codes: RegExp; isPassing: boolean; cause: (message: string) => string }[] = [
  { codes: /^ECONNREFUSED$/, isPassing: true, cause: () => 'the connection was refused' },
  { codes: /^(?:ECONNRESET|EPIPE)$/, isPassing: true, cause: () => 'the connection was broken off' },
  { codes: /^ENOTFOUND$/, isPassing: false, cause: () => 'the host is not known' },
  {
    codes: /SELF_SIGNED|^UNABLE_TO_(?:VERIFY|GET)/,
    isPassing: false,
    cause: () => 'its certificate is not trusted. If a private CA issued it, give that CA file',
  },
  { codes: /^ERR_SSL_.*CERT/, isPassing: false, cause: () => 'it wants a valid client certificate' },
  { codes: /CERT/, isPassing: false, cause: (message) => `a certificate was not accepted (${message})` },
  {
    codes: /^(?:EPROTO|ERR_SSL_|ERR_OSSL_)/,
    isPassing: false,
    cause: () => 'no TLS connection could be made. Check that the server speaks https, and any client certificate',
  },
  { codes: /^HPE_/, isPassing: false, cause: () => 'the answer was not HTTP' },
];

/** The JSON object in an answer's body. One with no keys if there is none. */
export function objectIn(body: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(body)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

/** Trims the key, and refuses one that no header can hold. */
export function checkedApiKey(apiKey: string | undefined): string | undefined {
  const key = apiKey?.trim();
  if (key && !/^[ -~]+$/.test(key)) throw new Error('The API key holds a line break or a character outside ASCII.');
  return key || undefined;
}

function headersOf({ apiKey, apiKeyHeader, headers = {} }: HttpOptions): Record<string, string> {
  const key = checkedApiKey(apiKey);
  const entries: [string, string][] = [['user-agent', `talend-lineage/${version}`]];
  if (key)
    entries.push(apiKeyHeader ? [apiKeyHeader, key] : ['authorization', `Bearer ${key.replace(/^Bearer +/, '')}`]);
  return Object.fromEntries(
    [...entries, ...Object.entries(headers)].map(([name, value]) => {
      if (!HEADER_NAME.test(name.trim())) throw new Error("A header's name holds a space or another odd character.");
      if (OWN_HEADERS.test(name.trim())) throw new Error(`The header ${name} cannot be set.`);
      if (!/^[\t -~]*$/.test(value.trim())) {
        throw new Error(`The header ${name} holds a line break or a character outside ASCII.`);
      }
      return [name.trim().toLowerCase(), value.trim()];
    }),
  );
}

function proxyFor(url: URL, given: HttpOptions['proxy']): URL | undefined {
  // A company's proxy would take this name for itself.
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
  const address = given ?? (isLocal ? '' : getProxyForUrl(url.href));
  if (!address) return undefined;
  const withScheme = address.includes('://') ? address : `http://${address}`;
  // A password may hold a % that starts no escape.
  const escaped = withScheme.replace(/%(?![\da-f]{2})/gi, '%25');
  if (/^https?:\/\//i.test(escaped) && URL.canParse(escaped)) return new URL(escaped);
  throw new Error("The proxy's address is not an HTTP one. It should look like http://proxy.example.com:3128.");
}

function tlsOptions({ ca, cert, key, verify }: HttpOptions): https.AgentOptions {
  return {
    ...(ca && { ca: [...rootCertificates, ca] }),
    ...(cert && { cert, key: key ?? cert }),
    ...(verify === false && { rejectUnauthorized: false }),
  };
}

/** Servers repeat what they were sent, in any encoding. Longest first, so that no part of one is left. */
function secretsOf(
  url: URL,
  proxy: URL | undefined,
  { apiKey = '', headers = {}, login: auth }: HttpOptions,
): string[] {
  const login = proxy?.password ? decodeURIComponent(`${proxy.username}:${proxy.password}`) : '';
  const values = [...url.searchParams.values(), ...Object.values(headers), ...login.split(':'), btoaUtf8(login)];
  const parts = [apiKey, auth?.client?.secret ?? '', auth?.parameters.apikey ?? '', ...values].flatMap((value) => [
    value.trim(),
    value.trim().replace(/^\w+ +/, ''),
  ]);
  return [apiKey.trim(), ...parts.filter((part) => part.length >= SHORTEST_SECRET)]
    .filter(Boolean)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      return [secret, encodeURIComponent(secret), inJson, inJson.replaceAll('/', '\\/')];
    })
    .sort((a, b) => b.length - a.length);
}

function btoaUtf8(text: string): string {
  return Buffer.from(text).toString('base64');
}

/** The status has already said whether the event was taken, so a body that breaks off is no failure. */
async function startOf(response: http.IncomingMessage, limit: number): Promise<string> {
  let text = '';
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      text += chunk;
      if (text.length > limit) break;
    }
    return text;
  } catch {
    return '';
  }
}
