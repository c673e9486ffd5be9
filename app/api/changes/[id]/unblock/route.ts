import { unblockRequestSchema } from '@/lib/model/requests';
import { readBody } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id }) => deck.changes.mayUnblock(person, id));

export const POST = route(async ({ deck, person, id, request }) =>
  deck.changes.unblock(person, id, await readBody(request, unblockRequestSchema)),
);
