import { route } from '@/server/route';

export const POST = route(({ engine, person, id }) => engine.batches.stop(person, id));
