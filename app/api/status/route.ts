import { route } from '@/server/route';

export const GET = route(({ engine, person }) => engine.status(person));
