import { pushRequestSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const POST = route(async ({ engine, person, request }) =>
  (await engine.git()).push(person, await readBody(request, pushRequestSchema)),
);
