import { auditQuerySchema } from '@/lib/model/api/requests';
import { readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(async ({ engine, person, request }) => {
  const query = readQuery(request, auditQuerySchema);
  return (await engine.audit.whenCaughtUp()).overview(person, query);
});
