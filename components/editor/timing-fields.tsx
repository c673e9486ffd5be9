import type { ReactNode } from 'react';
import { FIELD_LABELS } from '@/lib/model/describe-change';
import { capitalise } from '@/lib/model/format';
import { DEFAULT_TIMING, NUMBER_FIELDS, type ProbeType } from '@/lib/model/probe';
import { TextField } from '../ui/fields';
import type { FormProps } from './form-props';

interface TimingFieldsProps extends FormProps {
  type: ProbeType;
  /** Why the grace period cannot be set, if it cannot. */
  noGracePeriod: string | undefined;
}

export function TimingFields({ type, noGracePeriod, draft, problemOf, onChange }: TimingFieldsProps): ReactNode {
  // Each type has one field that Kubernetes does not let it set.
  const fixed = type === 'readiness' ? 'terminationGracePeriodSeconds' : 'successThreshold';
  return (
    <div className="grid grid-cols-2 items-start gap-3 border-t pt-3 sm:grid-cols-3">
      {NUMBER_FIELDS.filter((field) => field !== fixed).map((field) => {
        const fallback = field === 'terminationGracePeriodSeconds' ? null : DEFAULT_TIMING[field];
        const lock = field === 'terminationGracePeriodSeconds' ? noGracePeriod : undefined;
        const zero =
          fallback && /^0+$/.test(draft[field]) ? `Kubernetes reads 0 as its default, ${fallback}.` : undefined;
        return (
          <TextField
            key={field}
            label={`${capitalise(FIELD_LABELS[field])}${field.endsWith('Seconds') ? ' (s)' : ''}`}
            inputMode="numeric"
            placeholder={String(fallback ?? "the pod's")}
            value={draft[field]}
            problem={problemOf(field)}
            disabled={lock !== undefined}
            hint={lock ?? zero}
            onChange={(value) => onChange({ [field]: value })}
          />
        );
      })}
    </div>
  );
}
