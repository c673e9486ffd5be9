import type { StoredStep } from '../history/stored-change';
import { revisionOf } from '../inventory/identity';
import { ProbedeckError } from '../model/errors';
import { listOf } from '../model/format';
import { unmaskProbe } from '../model/masking';
import { typesIn, type SomeProbes } from '../model/probe';
import { applyEdits, changedTypes } from '../model/probe-edit';
import type { ChangeRequest } from '../model/requests';
import { validateProbe } from '../model/validation';
import type { Target } from './target';

/** Given the target as it is now, says what its probes should become, or refuses. */
export type Intent = (target: Target) => SomeProbes;

export function editIntent({ probes: edits, baseRevision }: ChangeRequest): Intent {
  return ({ record, container }) => {
    if (baseRevision !== undefined && baseRevision !== revisionOf(record.ref.uid, container.probes)) {
      const message = `Someone changed this container's probes since you looked. Review their change, then try again.`;
      throw new ProbedeckError('conflict', message);
    }
    const wanted = applyEdits(container.probes, edits);
    for (const type of typesIn(wanted)) {
      const probe = wanted[type];
      if (!probe) continue;
      const problems = validateProbe(type, probe);
      if (problems.length > 0) {
        const list = problems.map(({ field, message }) => `${field || 'it'} ${message}`).join('; ');
        throw new ProbedeckError('invalid-probe', `The ${type} probe is not valid: ${list}.`, { problems });
      }
      wanted[type] = unmaskProbe(probe, container.probes);
    }
    return wanted;
  };
}

export function undoIntent({ before, after }: StoredStep): Intent {
  return ({ container }) => {
    const edited = changedTypes(container.probes, after);
    if (edited.length === 0) return before;
    const message = `The ${listOf(edited)} probe was edited after this change, and an undo would overwrite that. Edit the probe instead.`;
    throw new ProbedeckError('conflict', message);
  };
}
