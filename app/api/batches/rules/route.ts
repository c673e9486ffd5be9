import { selectionSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const POST = route(async ({ engine, person, request }) => {
  const { containerIds } = await readBody(request, selectionSchema);
  return (await engine.audit.whenCaughtUp()).fixableRules(person, containerIds);
});
