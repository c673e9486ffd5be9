import { tuningQuerySchema } from '@/lib/model/api/requests';
import { readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, request }) =>
  engine.tuning.list(person, readQuery(request, tuningQuerySchema)),
);
