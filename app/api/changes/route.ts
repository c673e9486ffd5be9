import { changeQuerySchema, changeRequestSchema } from '@/lib/model/api/requests';
import { readBody, readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, request }) =>
  engine.changes.list(person, readQuery(request, changeQuerySchema)),
);

export const POST = route(async ({ engine, person, request }) =>
  engine.changes.submit(person, await readBody(request, changeRequestSchema)),
);
