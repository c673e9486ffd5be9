import { changeQuerySchema, changeRequestSchema } from '@/lib/model/requests';
import { readBody, readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, request }) =>
  deck.changes.list(person, readQuery(request, changeQuerySchema)),
);

export const POST = route(async ({ deck, person, request }) =>
  deck.changes.submit(person, await readBody(request, changeRequestSchema)),
);
