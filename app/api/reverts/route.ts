import { route } from '@/server/route';

export const GET = route(({ engine, person }) => engine.changes.reverts(person));
