import { batchQuerySchema, batchRequestSchema } from '@/lib/model/api/requests';
import { readBody, readQuery } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person, request }) =>
  engine.batches.list(person, readQuery(request, batchQuerySchema)),
);

export const POST = route(async ({ engine, person, request }) =>
  engine.batches.submit(person, await readBody(request, batchRequestSchema)),
);
