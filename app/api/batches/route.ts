import { batchQuerySchema, batchRequestSchema } from '@/lib/model/requests';
import { readBody, readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, request }) =>
  deck.batches.list(person, readQuery(request, batchQuerySchema)),
);

export const POST = route(async ({ deck, person, request }) =>
  deck.batches.submit(person, await readBody(request, batchRequestSchema)),
);
