import type { AssessedContainer } from '../../changes/lookup';
import type { Container, ContainerDetail, FailureCount, LastTermination } from '../../model/api/container';
import { isoTime } from '../../model/text/format';
import { maskProbes } from '../../model/masking/masking';
import { isActive, type ObjectRef } from '../../model/kubernetes/records';
import { groupBy } from '../../model/collections/some';
import { probeOwnerOf, type Replica } from '../../model/kubernetes/workload';

import { endingOf, lifetimeOf } from '../../triage/symptoms/ending';
import { failuresOf, lastOf, totalOf } from '../../triage/symptoms/events';

export function lastTerminationOf(replica: Replica): LastTermination | null {
  const termination = replica.status?.termination;
  if (!termination) return null;
  const { finishedAt, exitCode, reason } = termination;
  return {
    at: finishedAt === null ? null : isoTime(finishedAt),
    lifetimeSeconds: lifetimeOf(termination),
    exitCode,
    reason,
    ending: endingOf(replica, termination),
  };
}

/** A pod that is being deleted ends too, but that is no restart. */
export function lastEnded(replicas: Replica[]): Replica | undefined {
  const endedAt = ({ status }: Replica): number => status?.termination?.finishedAt ?? 0;
  return replicas
    .filter(({ pod, status }) => status?.termination && !pod.deleting)
    .sort((a, b) => endedAt(b) - endedAt(a))[0];
}

export function countFailures(replicas: Replica[]): FailureCount[] {
  const failures = replicas.flatMap((replica) => failuresOf(replica));
  return groupBy(failures, ({ signal }) => `${signal.probe} ${signal.kind}`)
    .map((events) => {
      const { probe, kind } = events[0].signal;
      return { probe, kind, count: totalOf(events), lastAt: isoTime(lastOf(events)) };
    })
    .sort((a, b) => b.count - a.count);
}

export function viewOwner({ apiVersion, kind, name }: ObjectRef): ContainerDetail['owners'][number] {
  return { apiVersion, kind, name };
}

/** A container as the routes serve it, masked. */
export function viewContainer({ container, assessment }: AssessedContainer): Container {
  const { id, revision, workload, spec, replicas, control } = container;
  const active = replicas.filter(({ pod }) => isActive(pod));
  const ended = lastEnded(replicas);
  return {
    id,
    revision,
    namespace: workload.ref.namespace,
    workload: { kind: workload.ref.kind, name: workload.ref.name },
    file: workload.ref.file ?? null,
    name: spec.name,
    role: spec.role,
    image: spec.image,
    probes: maskProbes(spec.probes),
    pods: {
      total: active.length,
      ready: active.filter(({ status }) => status?.ready).length,
      outdated: active.filter(({ outdated }) => outdated).length,
    },
    restarts: replicas.reduce((total, { status }) => total + (status?.restarts ?? 0), 0),
    lastTermination: ended ? lastTerminationOf(ended) : null,
    failures: countFailures(active),
    trouble: assessment?.trouble ?? null,
    verdict: assessment?.verdict ?? null,
    locked: control.locked,
    probeOwner: probeOwnerOf(container),
  };
}
