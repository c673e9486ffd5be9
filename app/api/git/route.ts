import { route } from '@/server/route';

export const GET = route(async ({ engine, person }) => (await engine.git()).states(person));
