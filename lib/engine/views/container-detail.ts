import type { ContainerDetail, EventSummary, PodSummary } from '../../model/api/container';
import { isoTime } from '../../model/text/format';
import { formatPath } from '../../model/collections/json';
import { maskText } from '../../model/masking/masking';
import { isActive } from '../../model/kubernetes/records';
import type { Replica } from '../../model/kubernetes/workload';
import type { TriageContext } from '../../triage/context';
import { longestStart } from '../../triage/symptoms/start-time';
import type { Row } from '../indexes/row';
import { lastTerminationOf, viewOwner } from './container-view';
import { secretIdsOf } from './secret-ids';

const MAX_PODS = 100;
const MAX_EVENTS = 100;

function stateOf({ pod, status }: Replica): string {
  if (pod.deleting) return 'Terminating';
  if (!isActive(pod) || !status) return pod.phase;
  if (status.state === 'running') return status.started ? 'Running' : 'Starting';
  return (status.state === 'waiting' ? status.waitingReason : status.termination?.reason) || 'Waiting';
}

function viewPod(replica: Replica, { metrics }: TriageContext): PodSummary {
  const { pod, status, outdated } = replica;
  return {
    uid: pod.ref.uid,
    name: pod.ref.name,
    node: pod.node,
    createdAt: isoTime(pod.createdAt),
    state: stateOf(replica),
    ready: status?.ready ?? false,
    outdated,
    restarts: status?.restarts ?? 0,
    lastTermination: lastTerminationOf(replica),
    metrics: metrics?.(pod.ref.uid) ?? null,
  };
}

function worstFirst(a: Replica, b: Replica): number {
  const rank = ({ pod, status, outdated }: Replica): number =>
    isActive(pod) ? 1 + Number(outdated) + 2 * Number(Boolean(status?.restarts)) + 4 * Number(!status?.ready) : 0;
  return rank(b) - rank(a);
}

function viewEvents(replicas: Replica[]): EventSummary[] {
  return replicas
    .flatMap(({ pod, events }) => events.map((event) => ({ pod, event })))
    .sort((a, b) => b.event.lastAt - a.event.lastAt || (a.event.uid < b.event.uid ? -1 : 1))
    .slice(0, MAX_EVENTS)
    .map(({ pod, event: { uid, warning, reason, message, count, firstAt, lastAt } }) => ({
      uid,
      pod: pod.ref.name,
      warning,
      reason,
      message: maskText(message, pod.secrets),
      count,
      firstAt: isoTime(firstAt),
      lastAt: isoTime(lastAt),
    }));
}

export function viewDetail(
  { view, container: { workload, spec, replicas, control } }: Row,
  context: TriageContext,
): Omit<ContainerDetail, 'findings' | 'location'> {
  const startSeconds = longestStart(replicas, context.past?.longestStart() ?? null);
  const limits = control.destination?.limits ?? {};
  return {
    ...view,
    secretIds: secretIdsOf(view.id, spec.probes),
    ports: spec.ports,
    resources: spec.resources,
    owners: workload.chain.map(({ ref }) => viewOwner(ref)),
    podList: replicas
      .toSorted(worstFirst)
      .slice(0, MAX_PODS)
      .map((replica) => viewPod(replica, context)),
    events: viewEvents(replicas),
    startSeconds,
    probePath: control.destination && formatPath(control.destination.slot.path),
    limits,
    canPatchDirectly: control.direct !== null,
  };
}
