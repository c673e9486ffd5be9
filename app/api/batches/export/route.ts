import { batchExportSchema, exportQuerySchema } from '@/lib/model/api/requests';
import { readBody, readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const POST = route(async ({ engine, person, request }) =>
  engine.exports.ofAction(person, await readBody(request, batchExportSchema), readQuery(request, exportQuerySchema)),
);
