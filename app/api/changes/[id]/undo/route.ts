import { undoRequestSchema } from '@/lib/model/requests';
import { readBody } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id }) => deck.changes.mayUndo(person, id));

export const POST = route(async ({ deck, person, id, request }) =>
  deck.changes.undo(person, id, await readBody(request, undoRequestSchema)),
);
