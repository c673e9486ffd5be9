import { valueAt } from '../../../../model/collections/json';
import type { Manifest, PodSpecManifest } from '../../../../model/kubernetes/manifest';
import { amountOf } from '../../../../model/kubernetes/quantity';
import type { ResourceName } from '../../../../model/kubernetes/resources';
import { listOf, listSome } from '../../../../model/text/format';
import type { Objection, Resize } from './check';
import { meets, type Requirement } from './requirements';
import { formatAmount, RESOURCE_LABELS, RESOURCE_NAMES, type SizedPod } from './sized-pod';

type Term = Partial<Record<'matchExpressions' | 'matchFields', (Requirement & { key: string })[]>>;
type Taint = Partial<Record<'key' | 'value' | 'effect', string>>;
type Toleration = Taint & { operator?: string };

const REQUIRED_TERMS = [
  'affinity',
  'nodeAffinity',
  'requiredDuringSchedulingIgnoredDuringExecution',
  'nodeSelectorTerms',
];
const MAX_NAMED = 3;

function tolerates({ key, operator, value, effect }: Toleration, taint: Taint): boolean {
  const sameValue = operator === 'Exists' || (value ?? '') === (taint.value ?? '');
  return (!key || key === taint.key) && (!effect || effect === taint.effect) && sameValue;
}

/** Taints that only tell a node's present condition are left out, since they pass. */
function isEligible(node: Manifest, spec: PodSpecManifest): boolean {
  const { name, labels } = node.metadata;
  if (spec.nodeName) return spec.nodeName === name;
  const terms = valueAt(spec, REQUIRED_TERMS) as Term[] | undefined;
  const fitsTerm = ({ matchExpressions = [], matchFields = [] }: Term): boolean =>
    matchExpressions.every((each) => meets(labels?.[each.key], each)) && matchFields.every((each) => meets(name, each));
  const taints = ((valueAt(node, ['spec', 'taints']) as Taint[] | undefined) ?? []).filter(
    ({ key, effect }) => effect !== 'PreferNoSchedule' && !key?.startsWith('node.kubernetes.io/'),
  );
  const tolerations = (spec.tolerations as Toleration[] | undefined) ?? [];
  return (
    Object.entries(spec.nodeSelector ?? {}).every(([key, value]) => labels?.[key] === value) &&
    (terms?.some(fitsTerm) ?? true) &&
    taints.every((taint) => tolerations.some((toleration) => tolerates(toleration, taint)))
  );
}

function allocatable(node: Manifest, name: ResourceName): number {
  return amountOf(valueAt(node, ['status', 'allocatable', name])) ?? Infinity;
}

function holds(node: Manifest, { total }: SizedPod): boolean {
  return RESOURCE_NAMES.every((name) => (total.requests[name] ?? 0) <= allocatable(node, name));
}

function reachesLimit(node: Manifest, { total }: SizedPod): boolean {
  return (total.limits.memory ?? 0) <= allocatable(node, 'memory');
}

/** Whether this one node answers the question, so that no more need be read. */
export function settlesFit({ workload, after }: Resize, node: Manifest): boolean {
  return (
    workload.kind !== 'DaemonSet' && isEligible(node, after.spec) && holds(node, after) && reachesLimit(node, after)
  );
}

/** Whether a node is large enough. What other pods have taken of it is not counted. */
export function checkNodes({ workload, before, after }: Resize, nodes: Manifest[]): Objection[] {
  const eligible = nodes.filter((node) => isEligible(node, after.spec));
  const tooSmall = eligible.filter((node) => !holds(node, after));
  const wanted = listOf(
    RESOURCE_NAMES.flatMap((name) => {
      const amount = after.total.requests[name];
      return amount ? `${formatAmount(name, amount)} of ${RESOURCE_LABELS[name]}` : [];
    }),
  );
  if (eligible.length === 0) return [];
  if (tooSmall.length === eligible.length) {
    const message = `No node that this pod may run on is large enough for its requests of ${wanted}. New pods will stay Pending until one is added.`;
    return [{ code: 'no-room', message }];
  }
  const lost = tooSmall.filter((node) => holds(node, before)).map(({ metadata }) => metadata.name);
  if (workload.kind === 'DaemonSet' && lost.length > 0) {
    const message = `Requests of ${wanted} do not fit on ${listSome(lost, MAX_NAMED)}, so the pods there will stay Pending.`;
    return [{ code: 'no-room', message }];
  }
  const limit = after.total.limits.memory;
  if (!limit || limit === before.total.limits.memory || eligible.some((node) => reachesLimit(node, after))) return [];
  const message = `No node that this pod may run on has ${formatAmount('memory', limit)} of memory, so the node would run out before the pod reaches its limit.`;
  return [{ code: 'no-room', message }];
}
