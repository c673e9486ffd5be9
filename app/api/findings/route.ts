import { findingQuerySchema } from '@/lib/model/api/requests';
import { readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(async ({ engine, person, request }) => {
  const query = readQuery(request, findingQuerySchema);
  return (await engine.audit.whenCaughtUp()).findings(person, query);
});
