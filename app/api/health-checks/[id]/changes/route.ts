import { checkChangeRequestSchema } from '@/lib/model/requests';
import { readBody } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const POST = route(async ({ deck, person, request, id }) =>
  deck.healthChecks.submit(person, id, await readBody(request, checkChangeRequestSchema)),
);
