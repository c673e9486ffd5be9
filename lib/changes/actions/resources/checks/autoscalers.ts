import { valueAt } from '../../../../model/collections/json';
import type { Manifest } from '../../../../model/kubernetes/manifest';
import type { ResourceName } from '../../../../model/kubernetes/resources';
import { listOf } from '../../../../model/text/format';
import type { Objection, Resize } from './check';
import { RESOURCE_LABELS, RESOURCE_NAMES } from './sized-pod';

type ResourceMetric = { name?: string; container?: string; target?: { type?: string } };
type Metric = { resource?: ResourceMetric; containerResource?: ResourceMetric };
type ContainerPolicy = {
  containerName?: string;
  mode?: string;
  controlledResources?: string[];
  controlledValues?: string;
};

function scales(autoscaler: Manifest, key: string, { workload }: Resize): boolean {
  const target = valueAt(autoscaler, ['spec', key]) as { kind?: string; name?: string } | undefined;
  return target?.kind === workload.kind && target.name === workload.name;
}

function amountsOf({ container, before, after }: Resize, list: 'requests' | 'limits', name: ResourceName): number[] {
  return [before, after].map(({ containers }) => containers.get(container)?.[list][name] ?? 0);
}

function usesUtilization(autoscaler: Manifest, name: ResourceName, container: string): boolean {
  const metrics = valueAt(autoscaler, ['spec', 'metrics']) as Metric[] | undefined;
  // With no metrics, as in autoscaling/v1, it scales on CPU utilization.
  if (!metrics?.length) return name === 'cpu';
  return metrics
    .map(({ resource, containerResource }) => resource ?? containerResource)
    .some(
      (metric) =>
        metric?.name === name && metric.target?.type === 'Utilization' && (metric.container ?? container) === container,
    );
}

/** Utilization is usage divided by the request, so a new request changes the number of replicas. */
export function checkHorizontalAutoscalers(resize: Resize, autoscalers: Manifest[]): Objection[] {
  return autoscalers
    .filter((autoscaler) => scales(autoscaler, 'scaleTargetRef', resize))
    .flatMap((autoscaler) =>
      RESOURCE_NAMES.flatMap((name): Objection[] => {
        const [old = 0, next = 0] = amountsOf(resize, 'requests', name);
        if (old === next || !usesUtilization(autoscaler, name, resize.container)) return [];
        const effect =
          (old === 0 && 'It could not work without a request, and may now start to scale') ||
          (next === 0 && 'It cannot work without a request') ||
          (next > old ? 'With a higher request it may remove replicas' : 'With a lower request it may add replicas');
        const message = `HorizontalPodAutoscaler ${autoscaler.metadata.name} scales on ${RESOURCE_LABELS[name]} use as a share of the request. ${effect}.`;
        return [{ code: 'autoscaler', message }];
      }),
    );
}

/** In every mode but Off, it sets the resources of each pod as the pod is created. */
export function checkVerticalAutoscalers(resize: Resize, autoscalers: Manifest[]): Objection[] {
  return autoscalers
    .filter((autoscaler) => scales(autoscaler, 'targetRef', resize))
    .flatMap((autoscaler): Objection[] => {
      const policies = valueAt(autoscaler, ['spec', 'resourcePolicy', 'containerPolicies']) as
        ContainerPolicy[] | undefined;
      const policyOf = (name: string): ContainerPolicy | undefined =>
        policies?.find((each) => each.containerName === name);
      const { mode, controlledResources, controlledValues } = policyOf(resize.container) ?? policyOf('*') ?? {};
      if (mode === 'Off' || valueAt(autoscaler, ['spec', 'updatePolicy', 'updateMode']) === 'Off') return [];
      const lists = controlledValues === 'RequestsOnly' ? (['requests'] as const) : (['requests', 'limits'] as const);
      const overridden = RESOURCE_NAMES.filter(
        (name) =>
          (controlledResources?.includes(name) ?? true) &&
          lists.some((list) => new Set(amountsOf(resize, list, name)).size > 1),
      );
      if (overridden.length === 0) return [];
      const what = `${listOf(overridden.map((name) => RESOURCE_LABELS[name]))} ${listOf(lists)}`;
      const message = `VerticalPodAutoscaler ${autoscaler.metadata.name} sets this container's ${what} in each new pod, so the pods may not get these values. Raise its minAllowed instead.`;
      return [{ code: 'autoscaler', message }];
    });
}
