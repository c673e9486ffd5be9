import { batchExportSchema, exportQuerySchema } from '@/lib/model/requests';
import { readBody, readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const POST = route(async ({ deck, person, request }) =>
  deck.exports.ofAction(person, await readBody(request, batchExportSchema), readQuery(request, exportQuerySchema)),
);
