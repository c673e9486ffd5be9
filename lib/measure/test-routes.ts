import type { Access } from '../model/api/container';
import { ProbedeckError } from '../model/api/errors';
import type { TestRoute } from '../model/probe/test-route';
import { isHttp, isRelayed } from '../model/probe/test-endpoint';
import { listOf } from '../model/text/format';
import type { TestPlan } from './test-plan';

/** The route that a test takes, and the one that it goes on by if the first does not connect. */
export type Routes = [TestRoute, ...TestRoute[]];

const LOOPBACK =
  "Port-forwarding reaches the pod's loopback, but the kubelet calls the pod's IP address. " +
  'An app that listens on only one of them gives the kubelet a different result.';

function droppedHeaders({ headers }: TestPlan): string[] {
  return headers.filter((header) => !isRelayed(header)).map(({ name }) => name);
}

/** Best first. The proxy calls the address that the kubelet calls, but cannot send every header. */
function possibleRoutes(plan: TestPlan): Routes {
  if (plan.endpoint.scheme === 'exec') return ['exec'];
  if (!isHttp(plan.endpoint)) return ['portforward'];
  return droppedHeaders(plan).length > 0 ? ['portforward', 'proxy'] : ['proxy', 'portforward'];
}

export function chooseRoutes(plan: TestPlan, access: Record<TestRoute, Access>, asked: TestRoute | undefined): Routes {
  const possible = possibleRoutes(plan);
  if (asked && !possible.includes(asked))
    throw new ProbedeckError('cannot-test', `This test cannot go through pods/${asked}.`);
  const [first, ...rest] = (asked ? [asked] : possible).filter((route) => access[route].allowed);
  if (first) return [first, ...rest];
  const denial = access[asked ?? possible[0]];
  throw new ProbedeckError('forbidden', denial.allowed ? '' : denial.reason);
}

/** How a test by this route differs from the kubelet's own attempts. */
export function describeRoute(plan: TestPlan, route: TestRoute): string | null {
  if (route === 'exec') return null;
  if (plan.endpoint.scheme === 'TCP') return `${LOOPBACK} A TCP test shows that the port is open, and cannot time it.`;
  if (route === 'portforward') return LOOPBACK;
  // Host cannot be set: the API server passes on the one that it was called by, and gateways before it route by that.
  const dropped = droppedHeaders(plan);
  const lacks = dropped.length > 0 ? `, and does not get the probe's ${listOf(dropped)} header` : '';
  return `The app gets the API server's address as the Host header${lacks}, so it may respond differently to the kubelet.`;
}
