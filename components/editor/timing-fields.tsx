import type { ReactNode } from 'react';
import { FIELD_LABELS } from '@/lib/model/describe-change';
import { capitalise } from '@/lib/model/format';
import { DEFAULT_TIMING, NUMBER_FIELDS, type ProbeType } from '@/lib/model/probe';
import { TextField } from '../ui/fields';
import type { FormProps } from './form-props';

export function TimingFields({ type, draft, problemOf, onChange }: FormProps & { type: ProbeType }): ReactNode {
  // Each type has one field that Kubernetes does not let it set.
  const fixed = type === 'readiness' ? 'terminationGracePeriodSeconds' : 'successThreshold';
  return (
    <div className="grid grid-cols-2 items-start gap-3 border-t pt-3 sm:grid-cols-3">
      {NUMBER_FIELDS.filter((field) => field !== fixed).map((field) => {
        const fallback = field === 'terminationGracePeriodSeconds' ? null : DEFAULT_TIMING[field];
        return (
          <TextField
            key={field}
            label={`${capitalise(FIELD_LABELS[field])}${field.endsWith('Seconds') ? ' (s)' : ''}`}
            inputMode="numeric"
            placeholder={String(fallback ?? "the pod's")}
            value={draft[field]}
            problem={problemOf(field)}
            hint={fallback && /^0+$/.test(draft[field]) ? `Kubernetes reads 0 as its default, ${fallback}.` : undefined}
            onChange={(value) => onChange({ [field]: value })}
          />
        );
      })}
    </div>
  );
}
