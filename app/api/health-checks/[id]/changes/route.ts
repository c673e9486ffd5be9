import { checkChangeRequestSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const POST = route(async ({ engine, person, request, id }) =>
  engine.healthChecks.submit(person, id, await readBody(request, checkChangeRequestSchema)),
);
