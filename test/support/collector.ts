import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import type { RunEvent } from '../../server/src/model/event';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  event: RunEvent;
}

type Answer = (received: Received, response: ServerResponse) => unknown;

interface CollectorOptions {
  /** That of an earlier collector, to stand for its restart. */
  port?: number;
  tls?: ServerOptions;
  /** The JSON to answer a GET with. By default it is a 404. */
  read?: (path: string) => unknown;
}

/** An HTTP server on loopback, for one test, that records what is posted and answers as told. It is not Marquez. */
export async function startCollector(
  answer: Answer = (_, response) => response.writeHead(201).end(),
  { port = 0, tls, read }: CollectorOptions = {},
) {
  const received: Received[] = [];
  const listener: RequestListener = async (request, response) => {
    const { method, url: path = '', headers } = request;
    if (method === 'GET') return response.writeHead(read ? 200 : 404).end(JSON.stringify(read?.(path)));
    const body = await buffer(request);
    const each = { path, headers, event: JSON.parse(String(headers['content-encoding'] ? gunzipSync(body) : body)) };
    received.push(each);
    return answer(each, response);
  };
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(stop);
  const taken = (server.address() as AddressInfo).port;
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${taken}`,
    port: taken,
    received,
    stop,
    stopListening: () => server.close(),
  };
}
