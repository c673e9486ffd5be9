import { isMeshProxy } from '../model/kubernetes/mesh';
import type { ContainerSpec, ContainerTraits, PodTraits } from '../model/kubernetes/records';
import type { WorkloadContainer } from '../model/kubernetes/workload';

// What the rest of its pod says about a container.

/** The other containers of its pod, but for a mesh's proxy. */
export function siblingsOf({ workload, spec }: WorkloadContainer): ContainerSpec[] {
  return workload.podSpec.containers.filter((other) => other.name !== spec.name && !isMeshProxy(other));
}

/** The one that carries the findings about its pod as a whole. */
export function isMain({ workload, spec }: WorkloadContainer): boolean {
  return workload.podSpec.containers.find((candidate) => !isMeshProxy(candidate))?.name === spec.name;
}

/** As its workload has it, which differs from `spec` while an edit is being audited. */
export function declaredSpec({ workload, spec }: WorkloadContainer): ContainerSpec {
  return workload.podSpec.containers.find(({ name }) => name === spec.name) ?? spec;
}

/** What the present observations were made of. */
export function specsAsRun(container: WorkloadContainer): ContainerSpec[] {
  const { replicas } = container;
  return replicas.length > 0
    ? replicas.flatMap(({ outdated, spec }) => (outdated ? [] : spec))
    : [declaredSpec(container)];
}

export function containerTraitsOf({ workload, spec }: WorkloadContainer): ContainerTraits | undefined {
  return workload.podSpec.traits?.containers.find(({ name }) => name === spec.name);
}

/** It is meant to finish, as a Job's pod is. */
export function runsToCompletion({ workload: { ref, podSpec } }: WorkloadContainer): boolean {
  return ['Job', 'CronJob'].includes(ref.kind) || ['Never', 'OnFailure'].includes(podSpec.traits?.restartPolicy ?? '');
}

/** The mesh whose proxy accepts a TCP probe's connection, whether or not the app would. */
export function tcpInterceptor({ workload, replicas }: WorkloadContainer): PodTraits['interceptedBy'] {
  const replica = replicas.find(({ outdated }) => !outdated);
  const runs = (proxy: string): boolean =>
    (replica?.pod.spec ?? workload.podSpec).containers.some(({ name }) => name === proxy);
  if (runs('linkerd-proxy')) return 'Linkerd';
  const asked = workload.podSpec.traits?.interceptedBy ?? null;
  if (!replica) return asked;
  if (!runs('istio-proxy') || replica.spec.meshed) return null;
  // Rewriting can be off for a whole mesh, and then only a TCP probe that was left as it is shows it.
  return Object.values(replica.spec.probes).some((probe) => probe?.tcpSocket) ? 'Istio' : asked;
}
