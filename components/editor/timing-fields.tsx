import type { ReactNode } from 'react';
import { FIELD_LABELS } from '@/lib/model/probe/describe-change';
import { capitalise } from '@/lib/model/text/format';
import type { ProbeLimits } from '@/lib/model/probe/limits';
import { DEFAULT_TIMING, NUMBER_FIELDS, type NumberField, type ProbeType } from '@/lib/model/probe/probe';
import { TextField } from '../ui/fields';
import type { ProbeFormProps } from './form-props';

interface TimingFieldsProps extends ProbeFormProps {
  type: ProbeType;
  limits: ProbeLimits;
}

export function TimingFields({ type, limits, draft, problemOf, onChange }: TimingFieldsProps): ReactNode {
  // Each type has one field that Kubernetes does not let it set.
  const fixed = type === 'readiness' ? 'terminationGracePeriodSeconds' : 'successThreshold';
  const locks: Partial<Record<NumberField, string>> = {
    periodSeconds: limits.period,
    successThreshold: limits.successThreshold,
    terminationGracePeriodSeconds: limits.gracePeriod,
  };
  return (
    <div className="grid grid-cols-2 items-start gap-3 border-t pt-3 sm:grid-cols-3">
      {NUMBER_FIELDS.filter((field) => field !== fixed).map((field) => {
        const fallback = field === 'terminationGracePeriodSeconds' ? null : DEFAULT_TIMING[field];
        const lock = locks[field];
        const unknown = limits.expressions?.includes(draft[field])
          ? 'This is an expression, so its value is unknown.'
          : undefined;
        const zero =
          fallback && /^0+$/.test(draft[field]) ? `Kubernetes treats 0 as the default, ${fallback}.` : undefined;
        return (
          <TextField
            key={field}
            label={`${capitalise(FIELD_LABELS[field])}${field.endsWith('Seconds') ? ' (s)' : ''}`}
            inputMode="numeric"
            placeholder={String(fallback ?? "pod's value")}
            value={draft[field]}
            problem={problemOf(field)}
            disabled={lock !== undefined}
            hint={lock ?? zero ?? unknown}
            onChange={(value) => onChange({ [field]: value })}
          />
        );
      })}
    </div>
  );
}
