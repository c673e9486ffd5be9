import { useMutation } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { isProbedeckError } from '@/lib/model/api/errors';
import {
  defaultOf,
  fieldsIn,
  isExpression,
  isNumberField,
  withEdit,
  type CheckEdit,
  type CheckField,
} from '@/lib/model/health-check/health-check';
import { CHECK_CHOICES, validateCheckEdit } from '@/lib/model/health-check/limits';
import { asWritten } from '@/lib/model/health-check/text';
import type { HealthCheckView } from '@/lib/model/health-check/view';
import { useChangeCommands } from '../changes/change-commands';
import { CheckDiff } from '../changes/probe-diff';
import { Conflict } from '../editor/conflict';
import { EditorForm } from '../editor/editor-form';
import { ObstacleNote, obstacleOf } from '../editor/obstacle';
import { Preview } from '../editor/preview';
import { useDryRunAt } from '../editor/use-dry-run';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { LabelledSelect, TextField } from '../ui/fields';
import { FooterError } from '../ui/footer-error';
import { Notice } from '../ui/notice';
import { rebaseCheckEdit, toCheckDraft, toCheckEdit, writtenText, type CheckDraft } from './check-draft';
import { CheckWhatIf } from './check-what-if';
import { labelOf } from './describe';

interface CheckEditorProps {
  /** Updated live. The editor compares it with the version that it opened with, to detect conflicts. */
  healthCheck: HealthCheckView;
  start: CheckEdit;
  onClose(): void;
}

export default function CheckEditor({ healthCheck, start, onClose }: CheckEditorProps): ReactNode {
  const formId = useId();
  const [refused, setRefused] = useState(false);
  const [base, setBase] = useState(healthCheck);
  const [draft, setDraft] = useState(() => toCheckDraft(start));
  const edit = toCheckEdit(base, draft);
  const problems = validateCheckEdit(base, edit);
  const settings = problems.length === 0 && fieldsIn(edit).length > 0 ? edit : null;

  const { applyToCheck } = useChangeCommands();
  const submit = useMutation({ mutationFn: () => applyToCheck(base, edit), onSuccess: onClose });
  // Our own change updates the revision too, a moment before the editor closes.
  const conflict = healthCheck.revision !== base.revision && !submit.isPending && !submit.data;
  const request = settings && !conflict ? { settings, baseRevision: base.revision } : null;
  const dryRun = useDryRunAt(`health-checks/${base.id}/changes`, request);
  const obstacle = obstacleOf({ conflict, invalid: problems.length > 0, unchanged: settings === null, dryRun });

  const continueWith = (merged: CheckDraft): void => {
    setDraft(merged);
    setBase(healthCheck);
    submit.reset();
  };

  const input = (field: CheckField): ReactNode => {
    const label = `${labelOf(field)}${field.endsWith('Sec') ? ' (s)' : ''}`;
    const value = draft[field] ?? writtenText(base, field);
    const onChange = (text: string): void => setDraft({ ...draft, [field]: text });
    const unknown = isExpression(base.settings[field]);
    const choices = CHECK_CHOICES[field];
    if (choices && !unknown) {
      const options = [['unset', 'Not set'] as const, ...choices.map((choice) => [choice, choice] as const)];
      const choose = (choice: string): void => onChange(choice === 'unset' ? '' : choice);
      return <LabelledSelect key={field} label={label} value={value || 'unset'} options={options} onChange={choose} />;
    }
    return (
      <TextField
        key={field}
        label={label}
        inputMode={isNumberField(field) ? 'numeric' : undefined}
        placeholder={String(asWritten(defaultOf(withEdit(base, edit), field)) ?? '')}
        value={value}
        problem={problems.find((problem) => problem.field === field)?.message}
        hint={unknown ? 'The file sets this with an expression.' : undefined}
        onChange={onChange}
      />
    );
  };

  const outcome = (): ReactNode => {
    if (conflict) {
      return (
        <Conflict
          key={healthCheck.revision}
          subject="this health check"
          merge={(ask) => rebaseCheckEdit(base, edit, healthCheck, ask)}
          onMerged={continueWith}
        >
          <CheckDiff label="Their change" before={base.settings} after={healthCheck.settings} />
        </Conflict>
      );
    }
    if (!settings) {
      return (
        <p className="rounded-md border border-dashed px-4 py-10 text-center text-muted">
          {problems.length > 0 ? 'Correct the marked fields' : 'Change a setting'} to see the diff.
        </p>
      );
    }
    const { error } = dryRun;
    return (
      <>
        {isProbedeckError(error, 'locked') && error.details.snippet && (
          <Notice role="status" tone="warn" icon={Lock}>
            {error.message}
          </Notice>
        )}
        <Preview dryRun={dryRun} />
      </>
    );
  };

  return (
    <Dialog
      title="Edit health check"
      description={[base.name, base.check?.type].filter(Boolean).join(' · ')}
      onClose={onClose}
      footer={
        <>
          <ObstacleNote obstacle={obstacle} refused={refused} />
          {submit.error && !conflict && <FooterError error={submit.error} />}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" form={formId} variant="primary" disabled={obstacle !== null} busy={submit.isPending}>
            Apply
          </Button>
        </>
      }
    >
      <EditorForm
        id={formId}
        obstacle={obstacle}
        onSubmit={submit.mutate}
        onRefuse={() => setRefused(true)}
        preview={outcome()}
      >
        <div className="grid grid-cols-2 items-start gap-3 sm:grid-cols-3">{fieldsIn(base.fields).map(input)}</div>
        {base.check && <CheckWhatIf before={base} after={problems.length > 0 ? base : withEdit(base, edit)} />}
      </EditorForm>
    </Dialog>
  );
}
