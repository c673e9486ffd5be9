import { describeHandler } from './describe-probe';
import { capitalise, listOf } from './format';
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
  if (value === null) return "the pod's";
  return field.endsWith('Seconds') ? `${value} s` : String(value);
}

function describeOne(type: ProbeType, before: Probe | null, after: Probe | null): string {
  if (!after) return `remove the ${type} probe`;
  if (!before && !handlerTypeOf(after)) return `turn the ${type} probe on`;
  if (!before) return `add a ${type} probe (${describeHandler(after)})`;
  const parts = NUMBER_FIELDS.filter((field) => shown(before, field) !== shown(after, field)).map(
    (field) => `${FIELD_LABELS[field]} ${shown(before, field)} → ${shown(after, field)}`,
  );
  if (!sameHandler(before, after)) {
    const [from, to] = [describeHandler(before), describeHandler(after)];
    parts.unshift(from === to ? 'handler settings' : `${from} → ${to}`);
  }
  return `${type} ${parts.join(', ') || 'settings'}`;
}

/** "Liveness timeout 1 s → 3 s" */
export function describeChange(before: SomeProbes, after: SomeProbes): string {
  const parts = changedTypes(before, after).map((type) => describeOne(type, before[type] ?? null, after[type] ?? null));
  return capitalise(parts.join('; ')) || `Keep the ${listOf(typesIn(after))} probe as it is`;
}
