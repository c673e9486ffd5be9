import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.tuning.get(person, id));
