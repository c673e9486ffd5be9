import { findingQuerySchema } from '@/lib/model/requests';
import { readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(async ({ deck, person, request }) => {
  const query = readQuery(request, findingQuerySchema);
  return (await deck.audit.whenCaughtUp()).findings(person, query);
});
