import { sumOf } from '../../../../model/text/format';
import { isSidecar } from '../../../../sources/slim/pod-spec';
import type { Objection, Resize } from './check';
import { declaredIn, formatAmount, RESOURCE_LABELS, RESOURCE_NAMES } from './sized-pod';

const QOS_ORDER = ['BestEffort', 'Burstable', 'Guaranteed'];

export function checkQos({ before, after }: Resize): Objection[] {
  if (before.qos === after.qos) return [];
  const lead = `The pod's QoS class changes from ${before.qos} to ${after.qos}`;
  return QOS_ORDER.indexOf(after.qos) < QOS_ORDER.indexOf(before.qos)
    ? [{ code: 'lower-qos', message: `${lead}, so a node that runs out of memory is more likely to kill it.` }]
    : [{ code: 'warning', message: `${lead}.` }];
}

/** The API server checks a built-in template against the pod's own limits, but not a custom resource's. */
export function checkPodLimits({ container, before, after }: Resize): Objection[] {
  const { spec, containers } = after;
  const running = [...spec.containers, ...(spec.initContainers ?? []).filter(isSidecar)].map(({ name }) => name);
  return RESOURCE_NAMES.flatMap((name): Objection[] => {
    const [podLimit, limit] = [declaredIn(spec).limits[name], containers.get(container)?.limits[name]];
    if (!podLimit || !limit || limit <= (before.containers.get(container)?.limits[name] ?? 0)) return [];
    const lead = `The pod's own ${RESOURCE_LABELS[name]} limit is ${formatAmount(name, podLimit)}`;
    if (limit > podLimit) {
      const message = `${lead}, and no container's may be higher. Raise spec.resources.limits.${name} of the pod first.`;
      return [{ code: 'rejected', message }];
    }
    const shared = sumOf(running.map((each) => containers.get(each)?.limits[name] ?? Infinity)) > podLimit;
    const message = `${lead}. The other containers share it, so this one may not get ${formatAmount(name, limit)}.`;
    return shared && running.includes(container) ? [{ code: 'warning', message }] : [];
  });
}
