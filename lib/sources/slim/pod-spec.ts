import type { ContainerManifest, PodSpecManifest } from '../../model/kubernetes/manifest';
import { mapProbeTypes, probeKey, type Probe } from '../../model/probe/probe';
import type { ContainerSpec, PodSpec, PodTraits } from '../../model/kubernetes/records';

const DEFAULT_GRACE_SECONDS = 30;

function slimContainer(container: ContainerManifest, role: ContainerSpec['role']): ContainerSpec {
  const { requests, limits } = container.resources ?? {};
  return {
    name: container.name,
    role,
    image: container.image ?? '',
    ports: (container.ports ?? [])
      .filter(({ protocol }) => (protocol ?? 'TCP') === 'TCP')
      .map(({ name, containerPort }) => ({
        name: name ?? null,
        port: Number(containerPort),
      })),
    resources: {
      cpuRequest: requests?.cpu?.toString() ?? null,
      cpuLimit: limits?.cpu?.toString() ?? null,
      memoryRequest: requests?.memory?.toString() ?? null,
      memoryLimit: limits?.memory?.toString() ?? null,
    },
    probes: mapProbeTypes((type) => (container[probeKey(type)] as Probe | undefined) ?? null),
    meshed: false,
  };
}

export function isSidecar(initContainer: ContainerManifest): boolean {
  return initContainer.restartPolicy === 'Always';
}

export function allContainers(spec: PodSpecManifest): ContainerManifest[] {
  return [...spec.containers, ...(spec.initContainers ?? [])];
}

export function slimPodSpec(spec: PodSpecManifest, traits: PodTraits | null): PodSpec {
  const inits = (spec.initContainers ?? []).filter((container) => !isSidecar(container));
  const memoryLimit = spec.resources?.limits?.memory?.toString();
  const cpuLimit = spec.resources?.limits?.cpu?.toString();
  return {
    containers: [
      ...spec.containers.map((container) => slimContainer(container, 'app')),
      ...(spec.initContainers ?? []).filter(isSidecar).map((container) => slimContainer(container, 'sidecar')),
    ],
    ...(inits.length > 0 && { initContainers: inits.map((container) => slimContainer(container, 'init')) }),
    ...(memoryLimit && { memoryLimit }),
    ...(cpuLimit && { cpuLimit }),
    graceSeconds: spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
    traits,
  };
}
