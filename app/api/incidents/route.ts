import { route } from '@/server/route';

export const GET = route(({ engine, person }) => engine.triage.incidents(person));
