import { route } from '@/lib/server/http/route';

export const POST = route(({ deck, person, id }) => deck.batches.stop(person, id));
