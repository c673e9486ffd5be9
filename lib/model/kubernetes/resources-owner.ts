import { groupOf } from './records';
import type { WorkloadContainer } from './workload';

/** Why a container's requests and limits are not patched, and where to change them. Null where its template holds them. */
export function whyResourcesLocked({ workload, injected, control }: WorkloadContainer): string | null {
  const [{ ref, record }, ...above] = workload.templateChain;
  if (injected) {
    return `This container is not in the template of ${ref.kind} ${ref.name}: something adds it to each pod, usually an admission webhook. Change its resources in that injector's settings.`;
  }
  const { operator, target } = control.destination ?? {};
  // An owner in the core group, such as a ConfigMap, is there for garbage collection and reconciles nothing.
  const owner = operator ? target : above.find((link) => groupOf(link.ref) !== '')?.ref;
  if (owner) {
    const field = operator?.resourcesField ? `, in ${operator.resourcesField}` : '';
    return `${owner.kind} ${owner.name} sets this container's resources. Change them there${field}.`;
  }
  if (ref.kind === 'Pod') return "This pod has no template. Change its resources in the pod's manifest.";
  if (record?.type !== 'workload') return `${ref.kind} ${ref.name} creates these pods. Change their resources there.`;
  return ref.kind === 'Job'
    ? `The pod template of ${ref.kind} ${ref.name} cannot be patched. Change the resources in the manifest that created it.`
    : null;
}
