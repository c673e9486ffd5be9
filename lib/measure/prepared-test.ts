import { ProbedeckError, type ErrorDetails } from '../model/api/errors';
import type { TestRequest } from '../model/api/requests';
import { canonicalJson, sameJson } from '../model/collections/json';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { ProbeType } from '../model/probe/probe';
import { maskEndpoint } from '../model/probe/test-endpoint';
import { shellQuote } from '../model/text/shell';
import type { TestRun } from './run-test';
import type { TestPlan } from './test-plan';

/** A test that this person may run. */
export interface PreparedTest extends Pick<TestRun, 'plan' | 'routes' | 'caller' | 'command'> {
  container: WorkloadContainer;
  probe: ProbeType;
}

/** Null unless the test runs a command. */
export function execOf({ replica, endpoint }: TestPlan): ErrorDetails['exec'] | null {
  const shown = maskEndpoint(endpoint);
  if (shown.scheme !== 'exec') return null;
  const command = shown.command.map(shellQuote).join(' ');
  return { pod: replica.pod.ref.name, command, holdsSecret: !sameJson(shown, endpoint) };
}

export function requireConfirmation(plan: TestPlan, { confirm }: TestRequest): void {
  const exec = execOf(plan);
  if (!exec || confirm) return;
  const message = `This test runs the probe's command in ${exec.pod}. Send it again with "confirm": true.`;
  throw new ProbedeckError('confirmation-required', message, { exec });
}

/** The same for requests that would do the same. */
export function keyOf({ probe, plan, routes }: PreparedTest): string {
  return canonicalJson([probe, plan.replica.pod.ref.uid, plan.endpoint, routes]);
}
