import { serverRoute } from '@/server/route';
import { getRuntime } from '@/server/runtime';

export const GET = serverRoute(() => getRuntime().engines.list());
