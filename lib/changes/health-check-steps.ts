import type { StoredStep } from '../history/stored-change';
import type { CheckStep } from '../model/api/change';
import { ProbedeckError } from '../model/api/errors';
import { listOf } from '../model/text/format';
import { fieldsIn, type CheckEdit, type CheckSettings } from '../model/health-check/health-check';
import { validateCheckEdit } from '../model/health-check/limits';
import { checkFieldOf, checkRef, settingsIn, type StoredCheck } from '../model/health-check/target';
import { CHECK_LABELS } from '../model/health-check/text';
import { mapStrings } from '../model/collections/json';
import { maskText } from '../model/masking/masking';
import type { CheckChangeRequest } from '../model/api/requests';
import { holds, undoWrites, type FieldWrite } from '../owners/field-patch';
import type { Draft, Intent } from './intent';
import type { Step } from './plan';
import { hashOf } from './request-hash';

export function checkRevision(uid: string, settings: CheckSettings): string {
  return hashOf([uid, settings]).slice(0, 20);
}

function draftOf(writes: FieldWrite[]): Draft {
  return { writes, before: {}, afterIn: () => ({}), risks: [] };
}

function editIntent(known: StoredCheck, { settings: edit, baseRevision }: CheckChangeRequest): Intent {
  return ({ manifest }) => {
    const settings = settingsIn(manifest);
    if (baseRevision !== undefined && baseRevision !== checkRevision(known.uid, settings)) {
      const message = 'Someone changed this health check since you looked. Review their change, then try again.';
      throw new ProbedeckError('conflict', message);
    }
    const problems = validateCheckEdit({ ...known, settings }, edit);
    if (problems.length > 0) {
      const list = problems.map(({ field, message }) => `${field} ${message}`).join('; ');
      throw new ProbedeckError('invalid-probe', `The health check is not valid: ${list}.`, { problems });
    }
    // Autohealing is to a VM what liveness is to a container.
    return draftOf(fieldsIn(edit).map((field) => ({ probe: 'liveness', path: ['spec', field], value: edit[field] })));
  };
}

export function checkEditStep(known: StoredCheck, request: CheckChangeRequest): Step {
  const target = checkRef(known);
  const place = { target, workload: target, container: '', site: known.uid, operator: null };
  return { ...place, known: undefined, destination: undefined, intent: editIntent(known, request) };
}

export function checkUndoIntent({ edits }: StoredStep): Intent {
  return ({ manifest }) => {
    const edited = edits.filter(({ path, after }) => !holds(manifest, path, after));
    if (edited.length === 0) return draftOf(undoWrites(manifest, edits));
    const fields = listOf(edited.map((edit) => CHECK_LABELS[checkFieldOf(edit)]));
    const message = `Someone edited the ${fields} after this change, and an undo would overwrite that. Edit the health check instead.`;
    throw new ProbedeckError('conflict', message);
  };
}

/** Masked. */
export function checkEditsOf({ edits }: StoredStep): Omit<CheckStep, 'id'> {
  const side = (name: 'before' | 'after'): CheckEdit =>
    Object.fromEntries(edits.map((edit) => [checkFieldOf(edit), edit[name]]));
  return mapStrings({ before: side('before'), after: side('after') }, (text) => maskText(text));
}
