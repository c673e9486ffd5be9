import { route } from '@/lib/server/http/route';

export const GET = route(({ deck, person, id }) => deck.healthChecks.get(person, id));
