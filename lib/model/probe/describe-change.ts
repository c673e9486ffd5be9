import { describeHandler } from './describe-probe';
import { capitalise, listOf } from '../text/format';
import { headerNames, headersNamed } from './headers';
import { sameJson } from '../collections/json';
import {
  DEFAULT_TIMING,
  handlerTypeOf,
  NUMBER_FIELDS,
  sameHandler,
  typesIn,
  type NumberField,
  type Probe,
  type ProbeType,
  type SomeProbes,
} from './probe';
import { changedTypes } from './probe-edit';

export const FIELD_LABELS: Record<NumberField, string> = {
  initialDelaySeconds: 'initial delay',
  periodSeconds: 'period',
  timeoutSeconds: 'timeout',
  failureThreshold: 'failure threshold',
  successThreshold: 'success threshold',
  terminationGracePeriodSeconds: 'grace period',
};

function shown(probe: Probe, field: NumberField): string {
  // To Kubernetes, 0 means the default.
  const value = probe[field] || (field === 'terminationGracePeriodSeconds' ? null : DEFAULT_TIMING[field]);
  if (value === null) return "the pod's value";
  return field.endsWith('Seconds') ? `${value} s` : String(value);
}

/** By name, and never with a value. */
function headerChanges({ httpGet: from }: Probe, { httpGet: to }: Probe): string[] {
  if (!from || !to) return [];
  const [before, after] = [from.httpHeaders ?? [], to.httpHeaders ?? []];
  const changes = headerNames([...after, ...before]).flatMap((name) => {
    const [old, next] = [headersNamed(before, name), headersNamed(after, name)];
    if (sameJson(old, next)) return [];
    if (old.length === 0) return `header ${name} added`;
    return `header ${name} ${next.length === 0 ? 'removed' : 'changed'}`;
  });
  return changes.length > 0 || sameJson(before, after) ? changes : ['headers reordered'];
}

function handlerChanges(before: Probe, after: Probe): string[] {
  if (sameHandler(before, after)) return [];
  const [from, to] = [describeHandler(before), describeHandler(after)];
  const changes = [...(from === to ? [] : [`${from} → ${to}`]), ...headerChanges(before, after)];
  return changes.length > 0 ? changes : ['handler settings'];
}

function describeOne(type: ProbeType, before: Probe | null, after: Probe | null): string {
  if (!after) return `remove the ${type} probe`;
  if (!before && !handlerTypeOf(after)) return `turn the ${type} probe on`;
  if (!before) return `add a ${type} probe (${describeHandler(after)})`;
  const numbers = NUMBER_FIELDS.filter((field) => shown(before, field) !== shown(after, field)).map(
    (field) => `${FIELD_LABELS[field]} ${shown(before, field)} → ${shown(after, field)}`,
  );
  return `${type} ${[...handlerChanges(before, after), ...numbers].join(', ') || 'settings'}`;
}

/** "Liveness timeout 1 s → 3 s" */
export function describeChange(before: SomeProbes, after: SomeProbes): string {
  const parts = changedTypes(before, after).map((type) => describeOne(type, before[type] ?? null, after[type] ?? null));
  return capitalise(parts.join('; ')) || `Keep the ${listOf(typesIn(after))} probe as it is`;
}
