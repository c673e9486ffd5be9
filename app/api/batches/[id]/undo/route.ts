import { confirmationSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.batches.mayUndo(person, id));

export const POST = route(async ({ engine, person, id, request }) =>
  engine.batches.undo(person, id, await readBody(request, confirmationSchema)),
);
