import type { ReadPermission } from '../api/people';

/** The subresource of the pod that a test goes through. "portforward" reaches its loopback, and "proxy" its IP address. */
export const TEST_ROUTES = ['proxy', 'portforward', 'exec'] as const;
export type TestRoute = (typeof TEST_ROUTES)[number];

/** What it takes to see a test, or anything that rests on it. */
export const TEST_PERMISSIONS = {
  proxy: 'tests',
  portforward: 'portforward-tests',
  exec: 'exec-tests',
} as const satisfies Record<TestRoute, ReadPermission>;
