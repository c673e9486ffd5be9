import { route } from '@/server/route';

export const POST = route(({ engine, person, id }) => engine.measurements.stop(person, id));
