import { route } from '@/server/route';

export const GET = route(({ engine, person, id }) => engine.containers.get(person, id));
