import { undoRequestSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.changes.mayUndo(person, id));

export const POST = route(async ({ engine, person, id, request }) =>
  engine.changes.undo(person, id, await readBody(request, undoRequestSchema)),
);
