import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.changes.get(person, id));
