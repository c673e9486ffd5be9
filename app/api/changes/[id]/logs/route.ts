import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id }) => deck.changes.savedLogs(person, id));
