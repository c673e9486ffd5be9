import { route } from '@/lib/server/http/route';

export const GET = route(({ deck }) => deck.exports.ofPolicy());
