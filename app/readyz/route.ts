import { getRuntime } from '@/server/runtime';

export function GET(): Response {
  const { synced } = getRuntime().engines.home.sourceStatus();
  return synced ? new Response('ok\n') : new Response('the first sync is not complete yet\n', { status: 503 });
}
