import { historyQuerySchema } from '@/lib/model/api/requests';
import { readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, id, request }) =>
  engine.containers.history(person, id, readQuery(request, historyQuerySchema).range),
);
