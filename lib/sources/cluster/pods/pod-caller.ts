import type { Access } from '../../../model/api/container';
import { TEST_PERMISSIONS, type TestRoute } from '../../../model/probe/test-route';
import type { PodCaller } from '../../source';
import { NEEDED_FOR, type AccessCheck } from '../access/access-reviews';
import type { ApiClient } from '../client/api-client';
import { expandCommand } from './expand-command';
import { execInPod } from './pod-exec';
import { PodProxy } from './pod-proxy';
import { forwardCall } from './port-forward';

/** A WebSocket starts as a GET, and from Kubernetes 1.35 needs "create" as well. */
const VERBS: Record<TestRoute, string[]> = { proxy: ['get'], portforward: ['create', 'get'], exec: ['create', 'get'] };
const ROUND_TRIPS = 3;

async function accessTo(check: AccessCheck, namespace: string, route: TestRoute): Promise<Access> {
  const describeDenial = (): string =>
    `A test needs permission to ${VERBS[route].join(' and ')} pods/${route} in ${namespace}.`;
  for (const verb of VERBS[route]) {
    const access = await check({ ...NEEDED_FOR[TEST_PERMISSIONS[route]], verb, namespace }, describeDenial);
    if (!access.allowed) return access;
  }
  return { allowed: true };
}

async function shortestRoundTrip(client: ApiClient): Promise<number> {
  let shortest = Infinity;
  for (let trip = 0; trip < ROUND_TRIPS; trip++) {
    const sentAt = performance.now();
    await client.checkServer();
    shortest = Math.min(shortest, performance.now() - sentAt);
  }
  return shortest / 1000;
}

export function podCallerOf(client: ApiClient, check: AccessCheck): PodCaller {
  const proxy = new PodProxy(client);
  return {
    access: ({ namespace }, route) => accessTo(check, namespace, route),
    call: (call) => proxy.call(call),
    forward: (call) => forwardCall(client, call),
    expand: (replica, command) => expandCommand(client, replica, command),
    exec: (command) => execInPod(client, command),
    roundTripSeconds: () => shortestRoundTrip(client),
  };
}
