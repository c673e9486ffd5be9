import { serverRoute } from '@/lib/server/http/route';
import { getRuntime } from '@/lib/server/runtime';

export const GET = serverRoute(() => getRuntime().decks.list());
