import { measurementRequestSchema } from '@/lib/model/api/requests';
import { readBody } from '@/lib/http/input';
import { route } from '@/server/route';

export const GET = route(({ engine, person }) => engine.measurements.list(person));

export const POST = route(async ({ engine, person, request }) =>
  engine.measurements.start(person, await readBody(request, measurementRequestSchema)),
);
