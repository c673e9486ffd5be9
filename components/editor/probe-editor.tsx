import { useMutation } from '@tanstack/react-query';
import { Trash2, Undo2 } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { describeProbe } from '@/lib/model/probe/describe-probe';
import { sameJson } from '@/lib/model/collections/json';
import { limitViolations, validateWithin } from '@/lib/model/probe/limits';
import { formatNamespace } from '@/lib/model/files/location';
import { MASKED } from '@/lib/model/masking/placeholder';
import { numbersOf, type Probe, type ProbeType } from '@/lib/model/probe/probe';
import { editBetween } from '@/lib/model/probe/probe-edit';
import { replay } from '@/lib/model/probe/replay';
import { useContainerTuning } from '../api/tuning-queries';
import { useChangeCommands } from '../changes/change-commands';
import { ExportButton } from '../export/export-button';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { FooterError } from '../ui/footer-error';
import { LockNote } from '../ui/lock-note';
import { Notice } from '../ui/notice';
import { fromDraft, toDraft } from './probe-draft';
import { ModeChoice, type EditMode } from './edit-mode';
import { EditorForm } from './editor-form';
import type { ProbeFormProps } from './form-props';
import { HandlerFields } from './handler-fields';
import { LockedHandler } from './locked-handler';
import { ObstacleNote, obstacleOf } from './obstacle';
import { OutcomeNotice } from './outcome-notice';
import { Preview } from './preview';
import { ProbeConflict } from './probe-conflict';
import { RecommendedValues } from './recommended-values';
import { startingProbe } from './starting-probe';
import { TimingFields } from './timing-fields';
import { useDryRun } from './use-dry-run';
import { WhatIf } from './what-if';

const MISSING_SECRET_MESSAGE = `A masked value that your edit uses is no longer in the probe. Type the real value in place of ${MASKED}.`;

interface ProbeEditorProps {
  /** Updated live. The editor compares it with the version that it opened with, to detect conflicts. */
  container: ContainerDetail;
  type: ProbeType;
  /** The first is the default. */
  modes: [EditMode, ...EditMode[]];
  onClose(): void;
}

export function ProbeEditor({ container, type, modes, onClose }: ProbeEditorProps): ReactNode {
  const formId = useId();
  const [refused, setRefused] = useState(false);
  const [base, setBase] = useState(container);
  const original = base.probes[type];
  const [draft, setDraft] = useState(() => toDraft(original ?? startingProbe(container, type)));
  const [removing, setRemoving] = useState(false);
  const [keeping, setKeeping] = useState(false);
  const [mode, setMode] = useState(modes[0]);
  const limits = (mode !== 'direct' && base.limits[type]) || {};
  const subject = { ...base, direct: mode === 'direct' || undefined };

  const typed = fromDraft(draft, original, { keepHandler: limits.handler !== undefined });
  const wanted = removing ? null : typed;
  const problems = [
    ...limitViolations(limits, original, wanted),
    ...(wanted ? validateWithin(limits, type, wanted) : []),
  ];
  if (JSON.stringify(wanted).includes(MASKED)) problems.push({ field: '', message: MISSING_SECRET_MESSAGE });
  const unchanged = sameJson(original, wanted);
  const edit = unchanged ? keeping && numbersOf(original) : editBetween(original, wanted);
  const edits = problems.length > 0 || edit === false ? null : { [type]: edit };

  const after =
    problems.length > 0 ? base.probes : { ...base.probes, [type]: wanted, [limits.twin?.type ?? type]: wanted };
  const evidence = useContainerTuning(base.id).data?.evidence;
  const replayed = evidence ? replay(evidence, base.probes, after) : null;

  const { apply } = useChangeCommands();
  const submit = useMutation({
    mutationFn: () => apply(subject, { probes: edits ?? {} }),
    onSuccess: (change) => change && onClose(),
  });
  // Our own change updates the revision too, a moment before the editor closes.
  const conflict = container.revision !== base.revision && !submit.isPending && !submit.data;
  const request = { containerId: base.id, baseRevision: base.revision, probes: edits ?? {}, direct: subject.direct };
  const dryRun = useDryRun(subject, conflict ? null : edits);
  const obstacle = obstacleOf({ conflict, invalid: problems.length > 0, unchanged: edits === null, dryRun });
  const ready = obstacle === null;

  const form: ProbeFormProps = {
    draft,
    problemOf: (field) => problems.find((problem) => problem.field === field)?.message,
    onChange: (fields) => setDraft({ ...draft, ...fields }),
  };
  const continueWith = (merged: Probe | null): void => {
    const kept = merged ?? container.probes[type];
    // The merge kept their removal of the probe, so there is nothing to edit.
    if (!kept) return onClose();
    setDraft(toDraft(kept));
    setRemoving(merged === null);
    setBase(container);
    submit.reset();
  };
  const outcome = (): ReactNode => {
    if (conflict)
      return <ProbeConflict type={type} base={base} mine={wanted} theirs={container} onMerged={continueWith} />;
    if (edits) return <Preview dryRun={dryRun} />;
    const refusal = problems.find(({ field }) => field === '');
    if (refusal) return <Notice tone="warn">{refusal.message}</Notice>;
    const hint = problems.length > 0 ? 'Correct the marked fields' : 'Change a setting';
    const keepable = unchanged && original && mode === 'owner' && base.canPatchDirectly;
    return (
      <div className="flex flex-col items-center gap-3 rounded-md border border-dashed px-4 py-10 text-center text-muted">
        <p>
          {hint} to see {mode === 'snippet' ? 'the snippet' : 'the diff and a dry run'}.
        </p>
        {keepable && (
          <Button small onClick={() => setKeeping(true)}>
            Save these values in the {base.probeOwner?.kind}
          </Button>
        )}
      </div>
    );
  };

  return (
    <Dialog
      title={`${original ? 'Edit' : 'Add'} ${type} probe`}
      description={`Container ${base.name} of ${base.workload.kind} ${base.workload.name} in ${formatNamespace(base)}`}
      onClose={onClose}
      footer={
        <>
          {mode !== 'snippet' && <ObstacleNote obstacle={obstacle} refused={refused} />}
          {submit.error && !conflict && <FooterError error={submit.error} />}
          {limits.removal && !removing && (
            <div className="mr-auto">
              <LockNote>{limits.removal}</LockNote>
            </div>
          )}
          {((original && !limits.removal) || removing) && (
            <Button
              variant="quiet"
              icon={removing ? Undo2 : Trash2}
              className="mr-auto"
              onClick={() => setRemoving(!removing)}
            >
              {removing ? 'Keep probe' : 'Remove probe'}
            </Button>
          )}
          {mode !== 'snippet' && (
            <ExportButton
              disabled={!ready}
              subject={{
                path: 'changes',
                body: request,
                git: { edit: request },
                description: `${base.workload.kind} ${base.workload.name} in ${base.namespace}: ${dryRun.change?.summary}`,
              }}
            />
          )}
          <Button onClick={onClose}>{mode === 'snippet' ? 'Close' : 'Cancel'}</Button>
          {mode !== 'snippet' && (
            <Button
              type="submit"
              form={formId}
              variant={removing || replayed?.loop ? 'danger' : 'primary'}
              disabled={!ready}
              busy={submit.isPending}
            >
              Apply
            </Button>
          )}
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
        <ModeChoice container={base} modes={modes} value={mode} onChange={setMode} />
        {!removing && limits.handler && <LockedHandler probe={original} reason={limits.handler} />}
        {!removing && !limits.handler && <HandlerFields {...form} ports={base.ports} />}
        {!removing && <TimingFields {...form} type={type} limits={limits} />}
        {limits.twin && <p className="text-xs text-muted">{limits.twin.reason}</p>}
        {JSON.stringify(wanted).includes('[masked:') && (
          <p className="text-xs text-muted">
            Leave a [masked:…] value as it is to keep the secret, or replace it to set a new one.
          </p>
        )}
        {removing && (
          <Notice tone="warn">
            The {type} probe will be removed. {describeProbe(type, null, false)}
          </Notice>
        )}
        {!removing && (
          <RecommendedValues container={base} type={type} typed={typed} onTake={(probe) => setDraft(toDraft(probe))} />
        )}
        <OutcomeNotice type={type} before={base.probes} after={after} replayed={replayed} />
        {!replayed?.loop && <WhatIf container={base} type={type} after={after} />}
      </EditorForm>
    </Dialog>
  );
}
