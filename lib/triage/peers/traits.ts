import { groupOf, isActive, type ObjectRef } from '../../model/kubernetes/records';
import { killWindow } from '../../model/probe/timing';
import type { ResponseKind } from '../symptoms/probe-response';
import { startupTook } from '../symptoms/attempts';
import { lastOf, SLACK_SECONDS } from '../symptoms/events';
import { neverPassed, type Failure } from '../symptoms/failure';
import { healthyReplicas, type Observation } from '../symptoms/observation';
import type { Outage } from './outages';

// What makes one container's trouble comparable with another's.

/** The responses that an unhealthy node can cause. A 404 is not one. */
const OF_A_NODE: ResponseKind[] = ['timeout', 'refused', 'closed', 'unreachable', 'error', 'hidden'];
const OF_A_DEPENDENCY: ResponseKind[] = ['timeout', 'refused', 'closed', 'unavailable', 'negative', 'hidden'];

/** Probes take a while to notice that a callee has gone, and an app takes a while to notice that it is back. */
export const NOTICE_MS = 2 * 60_000;

export function peerKey(ref: ObjectRef): string {
  return `${ref.namespace}/${groupOf(ref)}/${ref.kind}/${ref.name}`;
}

export function mayComeFromDependency({ response: { kind, status = 500 } }: Failure): boolean {
  return OF_A_DEPENDENCY.includes(kind) && status >= 500;
}

export function mayComeFromNode({ failures, symptoms }: Observation): boolean {
  return failures.length > 0
    ? failures.every(({ response }) => OF_A_NODE.includes(response.kind))
    : symptoms.length > 0 &&
        symptoms.every(({ ending, probe }) => probe ?? ['node', 'unknown'].includes(ending?.by ?? ''));
}

export function mayComeFromOutside(observation: Observation): boolean {
  const { failures, symptoms } = observation;
  const exits = symptoms[0]?.ending?.by === 'exit';
  return exits || mayComeFromNode(observation) || (failures.length > 0 && failures.every(mayComeFromDependency));
}

/** Whether the probe that fails now has passed in this pod, in this instance or in one before. */
export function passedOnce({ secondsHealthy }: Observation, failure: Failure): boolean {
  const { replica, timing } = failure;
  // A pod's readiness tells whether its only instance ever passed, however late the first event came.
  if (replica.status?.restarts === 0) return !neverPassed(failure);
  const start = startupTook(replica, replica.pod.createdAt) + killWindow(timing, 'hang').latest;
  return !neverPassed(failure) || secondsHealthy > start + SLACK_SECONDS;
}

/** A container that fails well after its callee's outage has a fault of its own. */
export function lastFailedDuring({ trouble, symptoms, failures }: Observation, outage: Outage, now: number): boolean {
  if (symptoms[0]?.obstacle) return false;
  const last = Math.max(
    // Events are held back, so a container that is still unready counts as failing now.
    symptoms.some((symptom) => symptom.trouble === 'unready') ? now : 0,
    lastOf(failures.map(({ latest }) => latest)),
    ...symptoms.map(({ replica }) => (trouble === 'restarting' && replica.status?.termination?.finishedAt) || 0),
  );
  return last > outage.since - NOTICE_MS && last < outage.until + NOTICE_MS;
}

/** The one node that a container fails on while its replicas elsewhere are fine, if there is such a node. */
export function confinedTo(observation: Observation, now: number): string | null {
  const { symptoms, container } = observation;
  const node = symptoms[0]?.replica.pod.node;
  if (!node || !mayComeFromNode(observation) || symptoms.some(({ replica }) => replica.pod.node !== node)) return null;
  return healthyReplicas(container, now).some(({ pod }) => pod.node !== node) ? node : null;
}

/** No healthy pod is left to serve its callers. */
export function affectsEveryPod({ container, symptoms }: Observation): boolean {
  const troubled = new Set(symptoms.map(({ replica }) => replica));
  return container.replicas.every((replica) => troubled.has(replica) || !isActive(replica.pod) || !replica.pod.ready);
}
