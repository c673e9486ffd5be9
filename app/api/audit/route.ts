import { auditQuerySchema } from '@/lib/model/requests';
import { readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const GET = route(async ({ deck, person, request }) => {
  const query = readQuery(request, auditQuerySchema);
  return (await deck.audit.whenCaughtUp()).overview(person, query);
});
