import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildEvents } from '../../server/src/openlineage/events';
import { readCertificates } from '../../server/src/transport/client-transport';
import type { SendOptions } from '../../server/src/transport/send';
import { EXAMPLE, run } from '../cli/run';
import { lineage } from '../openlineage/lineage-builder';
import { startCollector } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';
import { sendEvents } from './send-events';

const events = buildEvents([lineage('A')]);
const first = async (options: SendOptions) => (await sendEvents(events, { retries: 0, ...options }))[0]!;

/** Forwards to one port on loopback, for the login `etl:p@ssword`. */
async function startProxy(port: number) {
  const seen: string[] = [];
  const isKnown = (login?: string) => login === `Basic ${btoa('etl:p@ssword')}`;
  const server = createServer(({ headers, method, url = '' }, response) => {
    seen.push(`${method} ${url}`);
    if (!isKnown(headers['proxy-authorization'])) return void response.writeHead(407).end();
    const options = { host: '127.0.0.1', port, method, headers, path: new URL(url).pathname };
    response.req.pipe(request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode!))));
  });
  server.on('connect', ({ headers }, socket) => {
    seen.push(`CONNECT with ${headers.authorization ?? 'no key'}`);
    if (!isKnown(headers['proxy-authorization'])) return void socket.end('HTTP/1.1 407 Who\r\n\r\n');
    const target = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const each of [socket, target]) each.on('error', () => undefined);
    socket.pipe(target).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, as: (login: string) => `http://${login}@127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test('goes through a proxy', async () => {
  const { url, port, received } = await startCollector();
  const proxy = await startProxy(port);
  expect((await first({ url, proxy: proxy.as('etl:p%40ssword') })).status).toBe('sent');
  expect([proxy.seen[1], received.length]).toEqual([`POST ${url}/api/v1/lineage`, 2]);
  expect(await first({ url, proxy: proxy.as('etl:100%wrong') })).toMatchObject({
    status: 'denied',
    reason: expect.stringContaining('407'),
  });
});

describe.skipIf(spawnSync('openssl', ['version']).status !== 0)('a private CA', () => {
  async function startSecureCollector() {
    const cwd = temporaryFolder();
    const openssl = (args: string) => expect(spawnSync('openssl', args.split(' '), { cwd }).status).toBe(0);
    const key = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem';
    openssl(`req -x509 ${key} -out ca.pem -subj /CN=Test -addext subjectAltName=IP:127.0.0.1`);
    openssl('x509 -in ca.pem -outform der -out ca.cer');
    const tls = { key: readFileSync(`${cwd}/key.pem`), cert: readFileSync(`${cwd}/ca.pem`) };
    return { folder: cwd, ...(await startCollector(undefined, { tls })) };
  }

  test('is trusted only when given, as text or in binary form', async () => {
    const { url, folder } = await startSecureCollector();
    expect(await first({ url })).toMatchObject({ status: 'denied', reason: expect.stringContaining('not trusted') });
    for (const file of ['ca.pem', 'ca.cer']) {
      expect((await first({ url, ca: readCertificates(`${folder}/${file}`) })).status).toBe('sent');
    }
    expect(() => readCertificates(`${folder}/key.pem`)).toThrow('holds no certificate');
  });

  test('in binary form serves the reading of a catalog and of last runs too', async () => {
    const { url, folder } = await startSecureCollector();
    const check = await run(folder, ['check', EXAMPLE, '--catalog', url, '--ca-file', 'ca.cer']);
    expect(check.stderr).toContain('could not be read: HTTP 404');
    const emit = await run(folder, ['emit', EXAMPLE, '--url', url, '--last-runs-from', url, '--ca-file', 'ca.cer']);
    expect(emit.stderr).toMatch(/^(?![^]*not attached)[^]*Sent 10 of 10/);
  });

  test('works through a tunnel, which hides the key from the proxy', async () => {
    const { url, port, folder } = await startSecureCollector();
    const proxy = await startProxy(port);
    const options = { url, apiKey: 'k3y', ca: readCertificates(`${folder}/ca.pem`) };
    expect((await first({ ...options, proxy: proxy.as('etl:p%40ssword') })).status).toBe('sent');
    expect(proxy.seen[0]).toBe('CONNECT with no key');
    expect((await first({ ...options, proxy: proxy.as('etl:hunter2') })).reason).toMatch(
      /^(?!.*hunter2).*the proxy answered 407/,
    );
  });
});
