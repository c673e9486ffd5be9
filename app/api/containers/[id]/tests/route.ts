import { testRequestSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.containers.tests(person, id));

export const POST = route(async ({ engine, person, id, request }) =>
  engine.containers.startTest(person, id, await readBody(request, testRequestSchema)),
);
