import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { startApiProxy, type SeenRequest } from './api-proxy';
import { LAB_AUTHORITY, LAB_SERVER } from './shared-lab';

type Match = (request: SeenRequest) => boolean;

const isPatchOf = (name: string, { method, path }: SeenRequest) => method === 'PATCH' && path.endsWith(`/${name}`);
export const dryRunOf =
  (name: string): Match =>
  (request) =>
    isPatchOf(name, request) && request.query.has('dryRun');
export const patchOf =
  (name: string): Match =>
  (request) =>
    isPatchOf(name, request) && !request.query.has('dryRun');
export const anEvent: Match = ({ method, path }) => method === 'POST' && path.endsWith('/events');

/** A request that has reached neither the API server nor an answer. */
async function held(response: ServerResponse) {
  const { method, url, headers } = response.req;
  const body = await text(response.req);
  const answer = (status: number, reply = '') => void response.writeHead(status).end(reply);
  /** Has the API server act on it. Resolves to a function that hands over the answer. */
  const deliver = async () => {
    const options = { method, headers: { ...headers, 'accept-encoding': 'identity' }, ca: readFileSync(LAB_AUTHORITY) };
    const reply = await new Promise<IncomingMessage>((resolve, reject) =>
      httpsRequest(LAB_SERVER + url, options, resolve)
        .on('error', reject)
        .end(body),
    );
    const said = await text(reply);
    return () => answer(reply.statusCode!, said);
  };
  return { answer, deliver, cut: () => void response.destroy(), pass: async () => (await deliver())() };
}

export type Held = Awaited<ReturnType<typeof held>>;

/** A proxy, for one test, that stops chosen requests half way, and can put the cluster's clock forward. */
export async function startGate() {
  const traps = new Map<Match, (request: Promise<Held>) => void>();
  const clock = { aheadMs: 0 };
  const proxy = await startApiProxy((request, response) => {
    if (clock.aheadMs > 0 && request.path === '/version')
      return response.writeHead(200, { date: new Date(Date.now() + clock.aheadMs).toUTCString() }).end('{}');
    const [match, spring] = [...traps].find(([each]) => each(request)) ?? [];
    if (!match || !spring) return;
    traps.delete(match);
    spring(held(response));
    return new Promise(() => {});
  });
  return {
    cluster: proxy.cluster,
    clock,
    /** The next request that matches. */
    hold: (match: Match) => new Promise<Held>((resolve) => traps.set((request) => match(request), resolve)),
    count: (match: Match) => proxy.requests.filter(match).length,
  };
}
