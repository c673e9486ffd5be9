import { confirmationSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const POST = route(async ({ engine, person, id, request }) =>
  engine.batches.resume(person, id, await readBody(request, confirmationSchema)),
);
