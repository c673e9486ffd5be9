import { changeExportSchema, exportQuerySchema } from '@/lib/model/requests';
import { readBody, readQuery } from '@/lib/server/http/input';
import { route } from '@/lib/server/http/route';

export const POST = route(async ({ deck, person, request }) =>
  deck.exports.ofEdit(person, await readBody(request, changeExportSchema), readQuery(request, exportQuerySchema)),
);
