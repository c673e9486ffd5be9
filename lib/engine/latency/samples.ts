import { digest } from '../../inventory/identity';
import type { ContainerSpec, PodSpec } from '../../model/kubernetes/records';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import { maskProbes } from '../../model/masking/masking';
import { handlerOf, withDefaults, type ProbeType } from '../../model/probe/probe';

// A sample is the latency of one handler in one image. Timing and secrets are no part of it.

export function sampleDigest({ image, probes }: ContainerSpec, type: ProbeType): string {
  const probe = maskProbes({ [type]: probes[type] })[type];
  return digest([image, probe && handlerOf(withDefaults(probe))]);
}

export function hasSample(template: PodSpec, wanted: ContainerSpec, type: ProbeType): boolean {
  const spec = template.containers.find(({ name }) => name === wanted.name);
  return spec !== undefined && sampleDigest(spec, type) === sampleDigest(wanted, type);
}

/** A pod is judged by its template where it can be, since webhooks rewrite images and handlers. */
export function runsSample(
  { spec, injected, workload }: WorkloadContainer,
  replica: Replica,
  type: ProbeType,
): boolean {
  if (!spec.probes[type] || !replica.spec.probes[type]) return false;
  if (injected) return hasSample(replica.pod.spec, spec, type);
  if (!replica.outdated) return true;
  const template = workload.pods.find(({ record }) => record === replica.pod)?.template;
  return hasSample(template ?? replica.pod.spec, spec, type);
}
