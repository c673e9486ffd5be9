import type { Engine } from '@/lib/engine/engine';
import { jsonReply } from '@/lib/http/replies';
import type { Actor } from '@/lib/model/api/people';
import { errorReply } from './error-reply';
import { getCaller, getRuntime, type Caller } from './runtime';

export interface Call extends Caller {
  /** The engine of the context that the request names. */
  engine: Engine;
  /** The caller with their permissions: the viewer of a read, and the actor of a write. */
  person: Actor;
  request: Request;
  /** The route's `[id]` segment, if it has one. */
  id: string;
}

export type Handler = (
  request: Request,
  context: { params: Promise<{ id?: string; [segment: string]: unknown }> },
) => Promise<Response>;

/** Makes an API route that is about the server, and so works whatever becomes of any cluster. */
export function serverRoute(respond: (call: Omit<Call, 'engine' | 'person'>) => unknown): Handler {
  return async (request, { params }) => {
    try {
      const result = await respond({ ...getCaller(), request, id: (await params)?.id ?? '' });
      return result instanceof Response ? result : jsonReply(result);
    } catch (error) {
      return errorReply(error, request);
    }
  };
}

/** Makes an API route that is about the source which the request names. What `respond` returns is sent as JSON. */
export function route(respond: (call: Call) => unknown): Handler {
  return serverRoute(async (call) => {
    const engine = await getRuntime().engines.of(new URL(call.request.url).searchParams.get('context'));
    return respond({ ...call, engine, person: await engine.personOf(call.identity) });
  });
}
