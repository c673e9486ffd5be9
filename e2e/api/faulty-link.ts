import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { startApiProxy, type SeenRequest } from './api-proxy';

/** What a fault does while it lasts. */
export interface Fault {
  /** Before a request is passed on. Returns whether it answered the request, or held it up. */
  intercept?(request: SeenRequest, response: ServerResponse, lifted: Promise<void>): boolean | Promise<boolean>;
  /** Takes each chunk of a watch, and returns whether it dealt with it. */
  spoil?(chunk: Buffer, response: ServerResponse): boolean;
  /** What becomes of the connections that are open when it begins. */
  open?: 'cut' | 'silenced' | 'kept';
  /** The requests that it concerns, if not all. */
  only?(request: SeenRequest): boolean;
}

export const isWatch = ({ query }: SeenRequest) => query.has('watch');
export const isList = ({ query }: SeenRequest) => query.has('limit') && !query.has('labelSelector');
export const isOf = (plural: string) => (request: SeenRequest) => request.path.endsWith(`/${plural}`);

/** So that a handful of objects make a list of several pages. */
const PAGES_SMALLER_BY = 250;

/** A proxy before the lab's API server, on which faults begin and end. */
export async function startFaultyLink() {
  const faults = new Map<Fault, { lifted: Promise<void>; hit(request: SeenRequest): void }>();
  const watches = new Map<ServerResponse, SeenRequest>();
  const sockets = new Set<Socket>();
  const silenced = new WeakSet<Socket>();
  const clock = { aheadMs: 0 };
  const date = () => new Date(Date.now() + clock.aheadMs).toUTCString();
  const faultsOn = (request: SeenRequest) => [...faults].filter(([{ only }]) => only?.(request) ?? true);

  async function intercept(request: SeenRequest, response: ServerResponse) {
    sockets.add(response.socket!);
    if (isWatch(request))
      watches.set(
        response.on('close', () => watches.delete(response)),
        request,
      );
    response.setHeader('date', date());
    // A page on a dead connection is waited for longer than a test can.
    if (silenced.has(response.socket!) && !isList(request)) await new Promise(() => {});
    if (isList(request))
      request.query.set('limit', `${Math.ceil(Number(request.query.get('limit')) / PAGES_SMALLER_BY)}`);
    for (const [fault, { lifted, hit }] of faultsOn(request)) {
      const outcome = fault.intercept?.(request, response, lifted);
      if (outcome) hit(request);
      await outcome;
      if (response.headersSent) return;
    }
  }

  function relay(request: SeenRequest, reply: IncomingMessage, response: ServerResponse) {
    const { socket } = response;
    if (!socket || socket.destroyed) return void reply.destroy();
    const isDead = () => silenced.has(socket) && !isList(request);
    if (isDead()) return void reply.destroy();
    response.writeHead(reply.statusCode!, { ...reply.headers, date: date() }).flushHeaders();
    response.on('close', () => reply.destroy());
    reply.on('data', (chunk: Buffer) => {
      if (isDead() || response.writableEnded) return;
      const spoiler = isWatch(request) && faultsOn(request).find(([{ spoil }]) => spoil?.(chunk, response));
      if (!spoiler) return void response.write(chunk);
      spoiler[1].hit(request);
      reply.removeAllListeners('data').removeAllListeners('end');
    });
    reply.on('end', () => isDead() || response.end());
    reply.on('error', () => isDead() || response.destroy());
  }

  const proxy = await startApiProxy(intercept, { relay });

  function begin(fault: Fault) {
    const hits: (SeenRequest & { at: number })[] = [];
    let release: () => void;
    const lifted = new Promise<void>((resolve) => (release = resolve));
    faults.set(fault, { lifted, hit: (request) => hits.push({ ...request, at: performance.now() }) });
    const concerned = [...watches]
      .filter(([, request]) => fault.only?.(request) ?? true)
      .flatMap(([{ socket }]) => socket ?? []);
    const { open = 'cut' } = fault;
    if (open === 'cut') for (const socket of concerned) if (!silenced.has(socket)) socket.destroy();
    if (open === 'silenced') for (const socket of fault.only ? concerned : sockets) silenced.add(socket);
    return {
      /** The requests that it has met. */
      hits,
      beganAt: performance.now(),
      lift() {
        faults.delete(fault);
        release();
      },
    };
  }

  return { ...proxy, clock, begin, watched: () => [...watches.values()] };
}
