import { route } from '@/lib/server/http/route';
import { getRuntime } from '@/lib/server/runtime';

export const GET = route(() => getRuntime().decks.list());
