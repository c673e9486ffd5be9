import { valueAt } from '../../../../model/collections/json';
import type { ContainerManifest, PodSpecManifest } from '../../../../model/kubernetes/manifest';
import { amountOf, formatCpu, formatMemory } from '../../../../model/kubernetes/quantity';
import type { ResourceList, ResourceName } from '../../../../model/kubernetes/resources';
import { sumOf } from '../../../../model/text/format';
import { allContainers, isSidecar } from '../../../../sources/slim/pod-spec';

export const RESOURCE_NAMES = ['cpu', 'memory'] as const;
export const RESOURCE_LABELS = { cpu: 'CPU', memory: 'memory' } as const;

/** In cores and bytes. Null where nothing is set. */
export type Amounts = Record<ResourceList, Record<ResourceName, number | null>>;

/** A pod as admission would size it. */
export interface SizedPod {
  spec: PodSpecManifest;
  containers: Map<string, Amounts>;
  /** What the scheduler and a quota count. */
  total: Amounts;
  qos: 'Guaranteed' | 'Burstable' | 'BestEffort';
}

/** One entry of a LimitRange's `spec.limits`. */
export type LimitRule = Record<string, unknown>;

export function formatAmount(name: ResourceName, amount: number): string {
  return name === 'cpu' ? formatCpu(amount) : formatMemory(amount);
}

function mapAmounts(amount: (list: ResourceList, name: ResourceName) => number | null): Amounts {
  const of = (list: ResourceList): Amounts[ResourceList] => ({
    cpu: amount(list, 'cpu'),
    memory: amount(list, 'memory'),
  });
  return { requests: of('requests'), limits: of('limits') };
}

export function declaredIn({ resources }: Pick<ContainerManifest, 'resources'>): Amounts {
  return mapAmounts((list, name) => amountOf(resources?.[list]?.[name]));
}

/** The API server copies a limit to a missing request, before a LimitRange fills in what is left. */
function withDefaults(container: ContainerManifest, rules: LimitRule[]): Amounts {
  const own = declaredIn(container);
  const byDefault = (key: string, name: ResourceName): number | null =>
    rules
      .map((rule) => (rule.type === 'Container' ? amountOf(valueAt(rule, [key, name])) : null))
      .find((amount) => amount !== null) ?? null;
  return mapAmounts(
    (list, name) =>
      own[list][name] ?? own.limits[name] ?? byDefault(list === 'limits' ? 'default' : 'defaultRequest', name),
  );
}

function qosOf(all: Amounts[]): SizedPod['qos'] {
  const pairs = all.flatMap(({ requests, limits }) =>
    RESOURCE_NAMES.map((name) => ({ request: requests[name], limit: limits[name] })),
  );
  if (pairs.every(({ request, limit }) => !request && !limit)) return 'BestEffort';
  return pairs.every(({ request, limit }) => limit && request === limit) ? 'Guaranteed' : 'Burstable';
}

export function sizePod(spec: PodSpecManifest, rules: LimitRule[]): SizedPod {
  const containers = new Map(allContainers(spec).map((container) => [container.name, withDefaults(container, rules)]));
  const inits = spec.initContainers ?? [];
  // An init container runs beside the sidecars that were started before it.
  const phases = [
    [...spec.containers, ...inits.filter(isSidecar)],
    ...inits.map((init, index) => [...inits.slice(0, index).filter(isSidecar), init]),
  ];
  const own = declaredIn(spec);
  const total = mapAmounts((list, name) => {
    const sums = phases.map((running) => sumOf(running.map((each) => containers.get(each.name)?.[list][name] ?? 0)));
    // Sums of cores are rounded to millicores, to be comparable.
    return own[list][name] ?? (Math.round(Math.max(...sums) * 1000) / 1000 || own.limits[name]);
  });
  const hasOwn = RESOURCE_NAMES.some((name) => own.requests[name] ?? own.limits[name]);
  const qos = qosOf(hasOwn ? [{ requests: total.requests, limits: own.limits }] : [...containers.values()]);
  return { spec, containers, total, qos };
}
