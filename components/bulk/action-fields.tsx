import { useState, type ReactNode } from 'react';
import { FIELD_LABELS } from '@/lib/model/probe/describe-change';
import { capitalise } from '@/lib/model/text/format';
import { NUMBER_FIELDS, PROBE_TYPES, type NumberField, type ProbeType } from '@/lib/model/probe/probe';
import type { BatchAction } from '@/lib/model/api/requests';
import { validateProbe } from '@/lib/model/probe/validation';
import { useFixableRules } from '../api/batch-queries';
import { LabelledSelect, Select, TextField } from '../ui/fields';
import { LoadError } from '../ui/load-error';

interface FieldsProps {
  /** Null until the form is complete and valid. */
  onChange(action: BatchAction | null): void;
}

export function RuleChoice({ containerIds, onChange }: FieldsProps & { containerIds: string[] }): ReactNode {
  const [rule, setRule] = useState<string | null>(null);
  const { data, error, refetch } = useFixableRules(containerIds);
  const rules = data?.rules;
  if (error) return <LoadError error={error} onRetry={refetch} />;
  if (rules?.length === 0) return <p className="text-muted">No finding of the selected containers has a safe fix.</p>;
  return (
    <div className="flex *:max-w-full!">
      <Select
        label="Rule"
        none="Choose a rule"
        value={rule}
        options={rules?.map(({ id, title, containers }) => [id, `${title} (${containers})`]) ?? []}
        onChange={(chosen) => {
          setRule(chosen);
          onChange(chosen ? { type: 'fix', rule: chosen } : null);
        }}
      />
    </div>
  );
}

interface Setting {
  type: ProbeType;
  field: NumberField;
  text: string;
}

function problemOf({ type, field, text }: Setting): string | undefined {
  return validateProbe(type, { [field]: Number(text) }).find((problem) => problem.field === field)?.message;
}

export function FieldChoice({ onChange }: FieldsProps): ReactNode {
  const [setting, setSetting] = useState<Setting>({ type: 'liveness', field: 'timeoutSeconds', text: '' });
  const update = (part: Partial<Setting>): void => {
    const next = { ...setting, ...part };
    const { type, field, text } = next;
    setSetting(next);
    onChange(text.trim() && !problemOf(next) ? { type: 'set', probes: { [type]: { [field]: Number(text) } } } : null);
  };
  return (
    <div className="flex flex-wrap items-start gap-3">
      <LabelledSelect
        label="Probe"
        value={setting.type}
        options={PROBE_TYPES.map((type) => [type, capitalise(type)])}
        onChange={(type) => update({ type })}
      />
      <LabelledSelect
        label="Field"
        value={setting.field}
        options={NUMBER_FIELDS.map((field) => [field, capitalise(FIELD_LABELS[field])])}
        onChange={(field) => update({ field })}
      />
      <TextField
        label={setting.field.endsWith('Seconds') ? 'Value (s)' : 'Value'}
        inputMode="numeric"
        className="w-44"
        value={setting.text}
        problem={setting.text.trim() ? problemOf(setting) : undefined}
        onChange={(text) => update({ text })}
      />
    </div>
  );
}
