import { valueAt } from '../../../../model/collections/json';
import type { Manifest } from '../../../../model/kubernetes/manifest';
import { amountOf } from '../../../../model/kubernetes/quantity';
import type { ResourceList, ResourceName } from '../../../../model/kubernetes/resources';
import type { Objection, Resize } from './check';
import { meets, type Requirement } from './requirements';
import { formatAmount, RESOURCE_NAMES, type SizedPod } from './sized-pod';

type Scope = Requirement & { scopeName: string };

const KEYS = RESOURCE_NAMES.flatMap((name): [key: string, ResourceList, ResourceName][] => [
  [name, 'requests', name],
  [`requests.${name}`, 'requests', name],
  [`limits.${name}`, 'limits', name],
]);

function covers(quota: Manifest, { spec, qos }: SizedPod): boolean {
  const named = (valueAt(quota, ['spec', 'scopes']) as string[] | undefined) ?? [];
  const selected = (valueAt(quota, ['spec', 'scopeSelector', 'matchExpressions']) as Scope[] | undefined) ?? [];
  const terminating = typeof spec.activeDeadlineSeconds === 'number';
  return [...named.map((scopeName) => ({ scopeName, operator: 'Exists' })), ...selected].every(
    (scope) =>
      ({
        Terminating: terminating,
        NotTerminating: !terminating,
        BestEffort: qos === 'BestEffort',
        NotBestEffort: qos !== 'BestEffort',
        PriorityClass: meets(spec.priorityClassName as string | undefined, scope),
      })[scope.scopeName],
  );
}

/** Room in a quota can be freed, so a lack of it is a risk and no refusal. */
export function checkQuotas({ workload, rollout, before, after }: Resize, quotas: Manifest[]): Objection[] {
  const pods = rollout?.replicas ?? 1;
  // Its controller creates a new pod before it deletes an old one, unless some may be unavailable.
  const surges = workload.kind === 'Deployment' && rollout?.mode === 'rolling' && !rollout.allAtOnce;
  return quotas
    .filter((quota) => pods > 0 && covers(quota, after))
    .flatMap((quota) =>
      KEYS.flatMap(([key, list, name]): Objection[] => {
        const hard = amountOf(valueAt(quota, ['spec', 'hard', key]));
        const counted = covers(quota, before) ? (before.total[list][name] ?? 0) : 0;
        const next = after.total[list][name];
        if (hard === null || next === counted) return [];
        const lead = `ResourceQuota ${quota.metadata.name}`;
        if (next === null) {
          const removed = before.total[list][name] !== null;
          return removed
            ? [{ code: 'rejected', message: `${lead} would reject the new pods: it requires ${key}.` }]
            : [];
        }
        const free = hard - (amountOf(valueAt(quota, ['status', 'used', key])) ?? 0);
        const growth = pods * (next - counted);
        const exceeds = (needed: number): boolean => next > counted && needed - free > 1e-9;
        const left = `${lead} has ${formatAmount(name, Math.max(0, free))} of ${key} left`;
        if (exceeds(growth)) {
          const message = `${left}, and this change needs ${formatAmount(name, growth)} more. New pods will be rejected once it is used up.`;
          return [{ code: 'no-room', message }];
        }
        if (!surges || !exceeds(growth + counted)) return [];
        const message = `${left}. The rollout needs ${formatAmount(name, growth + counted)} while a new pod runs beside an old one, so it may stall.`;
        return [{ code: 'no-room', message }];
      }),
    );
}
