import { testRequestSchema } from '@/lib/model/requests';
import { readBody } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id }) => deck.containers.tests(person, id));

export const POST = route(async ({ deck, person, id, request }) =>
  deck.containers.startTest(person, id, await readBody(request, testRequestSchema)),
);
