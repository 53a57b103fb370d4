import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { expect, onTestFinished, test } from 'vitest';
import { EXAMPLE, run } from '../cli/run';
import { startCollector } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';

const SECRET = 's3cret: +%/-_.';

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A real authorization server, which knows one client. */
async function startProvider(method: string) {
  const client = { client_id: 'etl-lineage', client_secret: SECRET, token_endpoint_auth_method: method };
  const provider = new Provider('http://127.0.0.1', {
    clients: [{ ...client, grant_types: ['client_credentials'], redirect_uris: [], response_types: [] }],
    features: { clientCredentials: { enabled: true } },
    scopes: ['lineage'],
    ttl: { ClientCredentials: 600 },
  });
  const findToken = (header = '') => provider.ClientCredentials.find(header.replace('Bearer ', ''));
  return { tokenEndpoint: `${await serve(provider.callback())}/token`, findToken };
}

function emit(url: string, auth: object) {
  const folder = temporaryFolder({ 'ol.yml': JSON.stringify({ transport: { type: 'http', url, auth } }) });
  const args = ['emit', EXAMPLE, '--job', 'Load*', '--target', 'generic', '--retries', '0'];
  return run(folder, args, { OPENLINEAGE_CONFIG: 'ol.yml' });
}

test.each(['client_secret_basic', 'client_secret_post'])('OAuth2 by %s renews a withdrawn token', async (method) => {
  const { tokenEndpoint, findToken } = await startProvider(method);
  const accepted: string[] = [];
  const { url } = await startCollector(async ({ headers }, response) => {
    const token = await findToken(headers.authorization);
    if (token?.scope === 'lineage' && accepted.push(token.jti) === 3) await token.destroy();
    response.writeHead(token ? 201 : 401).end();
  });
  const auth = { type: 'oauth2', tokenEndpoint, clientId: 'etl-lineage', clientSecret: SECRET, scope: 'lineage' };
  expect((await emit(url, { ...auth, clientAuthMethod: method })).status).toBe(0);
  expect([accepted.length, new Set(accepted).size]).toEqual([4, 2]);

  const { status, stderr } = await emit(url, { ...auth, clientAuthMethod: method, clientSecret: 'hunter22' });
  expect([status, accepted.length]).toEqual([1, 4]);
  expect(stderr).toMatch(/the login at 127\S+ failed: HTTP 401 invalid_client[^]*Kept 4 events/);
  expect(stderr).not.toContain('hunter22');
});

test('a key is exchanged for a JWT, which is never shown', async () => {
  const forms: string[] = [];
  const tokenEndpoint = await serve(async (request, response) => {
    forms.push(await text(request));
    response.end(JSON.stringify({ Token: 'aaa.bbb.ccc', expiresIn: 3600 }));
  });
  const { url, received } = await startCollector(({ headers }, response) =>
    response.writeHead(422).end(headers.authorization),
  );
  const { stderr } = await emit(url, { type: 'jwt', api_key: 'k3y', token_endpoint: tokenEndpoint });
  expect(forms.map((form) => Object.fromEntries(new URLSearchParams(form)))).toEqual([
    { grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', response_type: 'token', apikey: 'k3y' },
  ]);
  expect(received.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill('Bearer aaa.bbb.ccc'));
  expect(stderr).toContain('HTTP 422: Bearer •••');
});
