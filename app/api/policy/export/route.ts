import { route } from '@/server/route';

export const GET = route(({ engine }) => engine.exports.ofPolicy());
