import type { HealthCheckStep } from '../../history/stored-change';
import type { CheckStep } from '../../model/api/change';
import { ProbedeckError } from '../../model/api/errors';
import type { CheckChangeRequest } from '../../model/api/requests';
import { mapStrings } from '../../model/collections/json';
import { formatLocation } from '../../model/files/location';
import { fieldsIn, type CheckEdit, type CheckField, type CheckSettings } from '../../model/health-check/health-check';
import { validateCheckEdit } from '../../model/health-check/limits';
import { checkId, checkRef, settingsIn, type StoredCheck } from '../../model/health-check/target';
import { CHECK_LABELS, describeCheckEdit } from '../../model/health-check/text';
import { maskText } from '../../model/masking/masking';
import { listOf } from '../../model/text/format';
import { holds, undoWrites } from '../../owners/field-patch';
import { hashOf } from '../request-hash';
import type { Action, Draft, DraftedStep, DryRun, PlannedStep, StepRequest } from './action';

type CheckRequest = StepRequest<Draft<CheckField>>;

export function checkRevision(uid: string, settings: CheckSettings): string {
  return hashOf([uid, settings]).slice(0, 20);
}

export function checkRequest(check: StoredCheck, { settings: edit, baseRevision }: CheckChangeRequest): CheckRequest {
  return {
    target: checkRef(check),
    destinationId: check.uid,
    known: undefined,
    draft({ manifest }) {
      const settings = settingsIn(manifest);
      if (baseRevision !== undefined && baseRevision !== checkRevision(check.uid, settings)) {
        const message = 'Someone changed this health check since you loaded it. Review their change, then try again.';
        throw new ProbedeckError('conflict', message);
      }
      const problems = validateCheckEdit({ ...check, settings }, edit);
      if (problems.length > 0) {
        const list = problems.map(({ field, message }) => `${field} ${message}`).join('; ');
        throw new ProbedeckError('invalid-probe', `The health check is not valid: ${list}.`, { problems });
      }
      return { writes: fieldsIn(edit).map((field) => ({ part: field, path: ['spec', field], value: edit[field] })) };
    },
  };
}

function undoRequest({ target, destinationId, edits }: HealthCheckStep): CheckRequest {
  return {
    target,
    destinationId,
    known: undefined,
    draft({ manifest }) {
      const edited = edits.filter(({ path, after }) => !holds(manifest, path, after));
      if (edited.length === 0) return { writes: undoWrites(manifest, edits) };
      const fields = listOf(edited.map(({ part }) => CHECK_LABELS[part]));
      const message = `Someone edited the ${fields} after this change, and an undo would overwrite that. Edit the health check instead.`;
      throw new ProbedeckError('conflict', message);
    },
  };
}

function planStep(
  { request, edits }: DraftedStep<CheckRequest>,
  { source, patched }: DryRun,
): PlannedStep<HealthCheckStep> {
  const check = source.healthChecks().find(({ uid }) => uid === patched.ref.uid);
  const locations = new Set(edits.flatMap(({ part }) => check?.fields[part] ?? []).map(formatLocation));
  const { groups = [], loadBalancers = [] } = check?.check ?? {};
  const others = [...groups.filter((group) => group !== check?.name), ...(check?.group ? loadBalancers : [])];
  const affectsOthers = others.length > 0 && edits.some(({ part }) => part !== 'initialDelaySec');
  return {
    step: {
      action: 'health-check',
      state: 'previewed',
      target: patched.ref,
      generation: patched.record.generation,
      destinationId: request.destinationId,
      edits,
      reach: `Edits ${listOf([...locations]) || 'the file'}. Nothing changes in Google Cloud until Terraform applies it.`,
      command: '',
      takeBack: null,
    },
    risks: [],
    warnings: affectsOthers ? [`This check is also used by ${listOf(others)}.`] : [],
  };
}

function maskedEdit({ edits }: HealthCheckStep): Omit<CheckStep, 'id'> {
  const side = (name: 'before' | 'after'): CheckEdit =>
    Object.fromEntries(edits.map((edit) => [edit.part, edit[name]]));
  return mapStrings({ before: side('before'), after: side('after') }, (text) => maskText(text));
}

/** Edits the settings of a Google health check in its Terraform files. */
export const healthCheckAction: Action<HealthCheckStep, CheckRequest> = {
  plan: async (drafted, dryRun) => drafted.map((step) => planStep(step, dryRun)),
  undoRequest,
  describeNoChange: () => 'The health check already has these values: nothing to change.',
  describe: (step) => describeCheckEdit(maskedEdit(step)),
  view: (step, sourceKey) => ({
    before: {},
    after: {},
    healthCheck: { id: checkId(sourceKey, step.target), ...maskedEdit(step) },
  }),
};
