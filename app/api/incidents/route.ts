import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person }) => deck.triage.incidents(person));
