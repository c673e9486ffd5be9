import { exportQuerySchema } from '@/lib/model/api/requests';
import { readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, id, request }) =>
  engine.exports.ofChange(person, id, readQuery(request, exportQuerySchema)),
);
