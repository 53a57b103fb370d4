import * as oauth from 'oauth4webapi';
import { objectOf } from '../model/json';

/** How to get a short-lived token, as `auth` in OpenLineage's settings says. */
export interface Login {
  tokenEndpoint: string;
  grantType: string;
  parameters: Record<string, string>;
  client?: { id: string; secret: string; isInBody: boolean };
  /** The answer's keys that may hold the token, and the one with its life in seconds. */
  tokenFields: string[];
  expiresInField: string;
  /** A token is renewed this long before it ends. */
  refreshBufferSeconds: number;
}

type PostForm = (headers: Record<string, string>, form: string) => Promise<{ status: number; body: string }>;

/** The token endpoint's refusal. The message holds no secret of ours, but may hold its words. */
export class LoginRefused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Fetches tokens, and keeps each until it is about to end or is rejected. */
export class Tokens {
  private current?: Promise<{ token: string; renewAt: number }>;

  constructor(
    private readonly login: Login,
    private readonly post: PostForm,
  ) {}

  async get(rejected?: string): Promise<string> {
    const asked = this.current;
    const held = await asked?.catch(() => undefined);
    if (held && held.token !== rejected && Date.now() < held.renewAt) return held.token;
    // Of several requests that find the token spent, only the first fetches another.
    if (this.current === asked || !this.current) this.current = this.fetch();
    return (await this.current).token;
  }

  private async fetch(): Promise<{ token: string; renewAt: number }> {
    const { tokenEndpoint, grantType, parameters, client, tokenFields, expiresInField, refreshBufferSeconds } =
      this.login;
    const response = await oauth.genericTokenEndpointRequest(
      { issuer: tokenEndpoint, token_endpoint: tokenEndpoint },
      { client_id: client?.id ?? 'none' },
      client?.isInBody ? oauth.ClientSecretPost(client.secret) : basicLogin(client),
      grantType,
      parameters,
      {
        [oauth.allowInsecureRequests]: true,
        // Our own client has the proxy, the CA and the timeout, and follows no redirect.
        [oauth.customFetch]: async (_, { headers, body }) => {
          const answer = await this.post(headers, String(body));
          return new Response(answer.body || null, { status: answer.status });
        },
      },
    );
    const answer = Object.entries(objectOf(await response.json().catch(() => undefined)));
    const folded = (key: string): string => key.toLowerCase().replaceAll('_', '');
    const valueOf = (field: string): unknown => answer.find(([key]) => folded(key) === folded(field))?.[1];
    if (!response.ok)
      throw new LoginRefused(`HTTP ${response.status} ${valueOf('error') ?? ''}`.trim(), response.status);
    const token = tokenFields.map(valueOf).find((each) => typeof each === 'string' && /^[ -~]+$/.test(each));
    if (!token) throw new LoginRefused(`its answer has no ${tokenFields.join(' or ')}`, response.status);
    const life = Number(valueOf(expiresInField)) || Infinity;
    return { token: String(token), renewAt: Date.now() + 1000 * Math.max(life - refreshBufferSeconds, life / 2) };
  }
}

/** The library's own would also escape `-`, `_` and `.`, which OpenLineage's clients leave and some servers need. */
function basicLogin(client: Login['client']): oauth.ClientAuth {
  const escaped = (text: string): string => new URLSearchParams({ '': text }).toString().slice(1);
  return (_server, _client, _form, headers) => {
    if (client) headers.set('authorization', `Basic ${btoa(`${escaped(client.id)}:${escaped(client.secret)}`)}`);
  };
}
