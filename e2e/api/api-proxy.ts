import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Agent, request as httpsRequest } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from '../../scripts/test-cleanup';
import { LAB_AUTHORITY, LAB_SERVER } from './shared-lab';

export interface SeenRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  authorization: string | undefined;
}

/** Runs before a request is passed on. It may hold the request up, or answer it in the API server's place. */
type Interceptor = (request: SeenRequest, response: ServerResponse) => unknown;

export interface ProxyOptions {
  /** Passes the API server's reply on, and may spoil it. */
  relay?(request: SeenRequest, reply: IncomingMessage, response: ServerResponse): void;
}

function passOn(_: SeenRequest, reply: IncomingMessage, response: ServerResponse): void {
  response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
  pipeline(reply, response, () => {});
}

/** Stands before the lab's API server for one test, to see what is asked of it and to cause what the lab cannot. */
export async function startApiProxy(intercept: Interceptor = () => {}, { relay = passOn }: ProxyOptions = {}) {
  const requests: SeenRequest[] = [];
  const agent = new Agent({ ca: readFileSync(LAB_AUTHORITY), keepAlive: true });
  const server = createServer(async (request, response) => {
    const { method = 'GET', headers } = request;
    const url = new URL(LAB_SERVER + request.url);
    const seen = { method, path: url.pathname, query: url.searchParams, authorization: headers.authorization };
    requests.push(seen);
    await intercept(seen, response);
    if (response.headersSent) return;
    const upstream = httpsRequest(url, { method, headers, agent }, (reply) => relay(seen, reply, response));
    request.pipe(upstream.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    agent.destroy();
  });
  return {
    requests,
    /** For a kubeconfig. */
    cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
    /** The lists of one resource so far, each page apart. */
    listsOf: (plural: string) =>
      requests.filter(({ path, query }) => path.endsWith(`/${plural}`) && query.has('limit')),
  };
}
