import { triageQuerySchema } from '@/lib/model/requests';
import { readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, request }) =>
  deck.triage.page(person, readQuery(request, triageQuerySchema)),
);
