import type { Actor } from '../../model/people';
import type { Deck } from '../deck';
import { getRuntime } from '../runtime';
import { authenticate, checkHost } from './guard';
import { errorReply, jsonReply } from './replies';

export interface Call {
  deck: Deck;
  /** Who is asking: the viewer of a read, and the actor of a write. */
  person: Actor;
  request: Request;
  /** The route's `[id]` segment, if it has one. */
  id: string;
}

type Handler = (
  request: Request,
  context: { params: Promise<{ id?: string; [segment: string]: unknown }> },
) => Promise<Response>;

/** Whoever holds the token acts as the kubeconfig's user, and sees all that the cache holds. */
function tokenHolder(deck: Deck): Actor {
  return { name: deck.sourceStatus().user ?? 'local user', canSee: () => true };
}

/** Makes an API route. It checks the caller itself, although proxy.ts has: one mistake there must open nothing. */
export function route(answer: (call: Call) => unknown): Handler {
  return async (request, { params }) => {
    try {
      const { deck, guard } = getRuntime();
      checkHost(guard, request.headers);
      authenticate(guard, request);
      const result = await answer({ deck, person: tokenHolder(deck), request, id: (await params)?.id ?? '' });
      return result instanceof Response ? result : jsonReply(result);
    } catch (error) {
      return errorReply(error);
    }
  };
}
