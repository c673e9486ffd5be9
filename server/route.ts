import type { Actor, Identity } from '@/lib/model/api/people';
import type { Engine } from '@/lib/engine/engine';
import { getRuntime } from './runtime';
import { authenticate, checkHost } from './guard';
import { jsonReply } from '@/lib/http/replies';
import { errorReply } from './error-reply';

export interface Call {
  engine: Engine;
  /** Null for whoever holds the token. */
  identity: Identity | null;
  /** Who is asking: the viewer of a read, and the actor of a write. */
  person: Actor;
  request: Request;
  /** The route's `[id]` segment, if it has one. */
  id: string;
}

export type Handler = (
  request: Request,
  context: { params: Promise<{ id?: string; [segment: string]: unknown }> },
) => Promise<Response>;

/**
 * Makes an API route that is about the server, and so answers whatever becomes of any cluster.
 * It checks the caller itself, although proxy.ts has: one mistake there must open nothing.
 */
export function serverRoute(answer: (call: Omit<Call, 'engine' | 'person'>) => unknown): Handler {
  return async (request, { params }) => {
    try {
      const { guard } = getRuntime();
      checkHost(guard, request.headers);
      const identity = await authenticate(guard, request);
      const result = await answer({ identity, request, id: (await params)?.id ?? '' });
      return result instanceof Response ? result : jsonReply(result);
    } catch (error) {
      return errorReply(error, request);
    }
  };
}

/** Makes an API route that is about the source which the request names. */
export function route(answer: (call: Call) => unknown): Handler {
  return serverRoute(async (call) => {
    const engine = await getRuntime().engines.of(call.request);
    return answer({ ...call, engine, person: await engine.personOf(call.identity) });
  });
}
