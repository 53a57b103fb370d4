import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { RunEvent } from '../../server/src/openlineage/model';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  event: RunEvent;
}

type Answer = (received: Received, response: ServerResponse) => unknown;

/** An HTTP server on loopback, for one test, that records what is posted and answers as told. It is not Marquez. */
export async function startCollector(answer: Answer = (_, response) => response.writeHead(201).end()) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const each = { path: request.url!, headers: request.headers, event: (await json(request)) as RunEvent };
    received.push(each);
    answer(each, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received, stop };
}
