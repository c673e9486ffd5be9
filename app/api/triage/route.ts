import { triageQuerySchema } from '@/lib/model/api/requests';
import { readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, request }) =>
  engine.triage.page(person, readQuery(request, triageQuerySchema)),
);
