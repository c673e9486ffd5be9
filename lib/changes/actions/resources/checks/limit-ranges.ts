import { valueAt } from '../../../../model/collections/json';
import type { Manifest } from '../../../../model/kubernetes/manifest';
import { amountOf } from '../../../../model/kubernetes/quantity';
import type { ResourceName } from '../../../../model/kubernetes/resources';
import type { Objection, Resize } from './check';
import { RESOURCE_LABELS, RESOURCE_NAMES, type Amounts, type LimitRule, type SizedPod } from './sized-pod';

export function rulesOf(limitRange: Manifest): LimitRule[] {
  return (valueAt(limitRange, ['spec', 'limits']) as LimitRule[] | undefined) ?? [];
}

function quantityIn(rule: LimitRule, key: string, name: ResourceName): string {
  return String(valueAt(rule, [key, name]));
}

/** What the rule demands and the amounts do not meet. */
function breachOf(rule: LimitRule, name: ResourceName, { requests, limits }: Amounts): string | null {
  const [request, limit, label] = [requests[name], limits[name], RESOURCE_LABELS[name]];
  const [min, max, ratio] = ['min', 'max', 'maxLimitRequestRatio'].map((key) => amountOf(valueAt(rule, [key, name])));
  if (max && (limit ?? Infinity) > max) return `a ${label} limit of at most ${quantityIn(rule, 'max', name)}`;
  if (min && (request ?? 0) < min) return `a ${label} request of at least ${quantityIn(rule, 'min', name)}`;
  if (ratio && (limit ?? Infinity) / (request ?? 0) > ratio + 1e-9)
    return `a ${label} limit of at most ${ratio} times the request`;
  const byDefault = amountOf(valueAt(rule, ['default', name]));
  return limit === byDefault && request && limit && request > limit
    ? `a ${label} request within its default limit of ${quantityIn(rule, 'default', name)}`
    : null;
}

/** A LimitRange judges pods, so the dry run of their template does not meet it. */
export function checkLimitRanges({ container, before, after }: Resize, limitRanges: Manifest[]): Objection[] {
  return limitRanges.flatMap((limitRange) =>
    rulesOf(limitRange).flatMap((rule) =>
      RESOURCE_NAMES.flatMap((name): Objection[] => {
        const amountsOf = ({ containers, total }: SizedPod): Amounts | undefined =>
          ({ Container: containers.get(container), Pod: total })[String(rule.type)];
        const [old, next] = [amountsOf(before), amountsOf(after)];
        const changed = old?.requests[name] !== next?.requests[name] || old?.limits[name] !== next?.limits[name];
        const breach = changed && next && breachOf(rule, name, next);
        if (!breach) return [];
        const message = `LimitRange ${limitRange.metadata.name} would reject the new pods: it requires ${breach} for each ${String(rule.type).toLowerCase()}. Stay within that, or change the LimitRange first.`;
        const quantity = quantityIn(rule, 'max', name);
        const max = (rule.type === 'Container' && amountOf(quantity)) || 0;
        const hasRoom = max > (old?.limits[name] ?? Infinity) && max < (next.limits[name] ?? 0);
        return [{ code: 'rejected', message, ...(hasRoom && { most: { name, quantity } }) }];
      }),
    ),
  );
}
