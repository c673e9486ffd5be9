import { confirmationSchema } from '@/lib/model/requests';
import { readBody } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id }) => deck.batches.mayUndo(person, id));

export const POST = route(async ({ deck, person, id, request }) =>
  deck.batches.undo(person, id, await readBody(request, confirmationSchema)),
);
