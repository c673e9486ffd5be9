import { unblockRequestSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.changes.mayUnblock(person, id));

export const POST = route(async ({ engine, person, id, request }) =>
  engine.changes.unblock(person, id, await readBody(request, unblockRequestSchema)),
);
