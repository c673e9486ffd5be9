import { exportQuerySchema } from '@/lib/model/requests';
import { readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id, request }) =>
  deck.exports.ofChange(person, id, readQuery(request, exportQuerySchema)),
);
