import { groupOf, type ObjectRef } from '../model/records';
import type { WorkloadContainer } from '../model/workload';
import { adapterFor } from './registry';

function named(ref: ObjectRef): string {
  const group = groupOf(ref);
  return `${ref.kind} ${ref.name}${group ? ` (${group})` : ''}`;
}

/** Why a patch to this container's probes cannot work or would not last, and where to change them. Null if it can. */
export function lockOf({ workload, injected }: WorkloadContainer): string | null {
  const { ref, record, chain, pods } = workload;
  const adapter = adapterFor(ref);
  const top = chain.at(-1) ?? ref;
  const pod = pods[0]?.record;

  if (ref.kind === 'Pod' && pod?.isStatic) {
    return `This is a static pod. Change the probe in its manifest on node ${pod.node}, usually in /etc/kubernetes/manifests.`;
  }
  if (ref.kind === 'Pod') {
    return "A pod's probes cannot be changed, and this pod has no owner. Change its manifest, and create it again.";
  }
  if (injected) {
    return `This container is not in the template of ${ref.kind} ${ref.name}: something adds it to each pod, usually an admission webhook. Change the probe in that injector's settings.`;
  }
  // An owner in the core group, such as a ConfigMap, is there for garbage collection and reconciles nothing.
  if (top !== ref && groupOf(top) !== '') {
    return `${named(top)} owns this ${ref.kind}, and would put its own probe back. Change the probe in that ${top.kind}.`;
  }
  if (!adapter) return `${named(ref)} makes these pods. Change the probe in that ${ref.kind}.`;
  if (!record) return `${ref.kind} ${ref.name} makes these pods, and it is gone or may not be read.`;
  return adapter.lock?.(ref) ?? null;
}
