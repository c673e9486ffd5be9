import { changeExportSchema, exportQuerySchema } from '@/lib/model/api/requests';
import { readBody, readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const POST = route(async ({ engine, person, request }) =>
  engine.exports.ofEdit(person, await readBody(request, changeExportSchema), readQuery(request, exportQuerySchema)),
);
