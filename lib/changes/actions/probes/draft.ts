import type { ProbesStep } from '../../../history/stored-change';
import { revisionOf } from '../../../inventory/identity';
import type { Risk } from '../../../model/api/change';
import type { Destination, FieldEdit } from '../../../model/kubernetes/destination';
import { ProbedeckError } from '../../../model/api/errors';
import { listOf } from '../../../model/text/format';
import { limitViolations, validateWithin, withTwins } from '../../../model/probe/limits';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { whyMisplaced } from '../../../model/masking/placeholder-places';
import {
  HANDLER_TYPES,
  pickProbes,
  typesIn,
  type Probes,
  type ProbeType,
  type SomeProbes,
} from '../../../model/probe/probe';
import { applyEdits, changedTypes, hasTaken, type ProbeEdits } from '../../../model/probe/probe-edit';
import type { ContainerEdit } from '../../../model/api/requests';
import { unmaskProbe } from '../../../model/masking/unmasking';
import type { WorkloadContainer } from '../../../model/kubernetes/workload';
import { heldAt, holds, patchFields, undoWrites } from '../../../owners/field-patch';
import { probesAt, probesWhenOn, writesFor } from '../../../owners/strategies';
import type { Draft } from '../action';
import type { PatchTarget } from '../../planning/target';

export interface ProbesDraft extends Draft<ProbeType> {
  /** The probes that it touches. */
  before: SomeProbes;
  /** What those become in the patched object. */
  afterIn(patched: Manifest): SomeProbes;
  risks: Risk[];
}

type Drafter = (target: PatchTarget) => ProbesDraft;

/** The edited probes, still masked. Throws for one that is not valid, or that its owner would not honour. */
export function checkedEdits({ limits }: Pick<Destination, 'limits'>, probes: Probes, edits: ProbeEdits): SomeProbes {
  const wanted = applyEdits(probes, withTwins(limits, edits));
  for (const type of typesIn(wanted)) {
    const probe = wanted[type] ?? null;
    const [breach] = limitViolations(limits[type], probes[type], probe);
    if (breach) throw new ProbedeckError('locked', breach.message, { problems: [breach] });
    const problems = probe ? validateWithin(limits[type], type, probe) : [];
    if (problems.length === 0) continue;
    const list = problems.map(({ field, message }) => `${field || 'it'} ${message}`).join('; ');
    throw new ProbedeckError('invalid-probe', `The ${type} probe is not valid: ${list}.`, { problems });
  }
  return wanted;
}

export function draftEdit(container: WorkloadContainer, destination: Destination, request: ContainerEdit): Drafter {
  const { probes: edits, baseRevision } = request;
  const live = container.spec.probes;
  return ({ ref, manifest }) => {
    const present = probesAt(destination, manifest, live);
    // What an operator's resource holds is shown only once the operator has passed it on.
    const shown = destination.operator ? live : present;
    if (baseRevision !== undefined && baseRevision !== revisionOf(container.workload.ref.uid, shown)) {
      // An earlier item of its batch may have edited a key of a chart that both workloads use.
      if (!destination.operator && changedTypes(shown, applyEdits(shown, edits)).length === 0)
        throw new ProbedeckError('conflict', 'Another change has given the probes these values since you loaded them.');
      const message = `Someone changed this container's probes since you loaded them. Review their change, then try again.`;
      throw new ProbedeckError('conflict', message);
    }
    const base = probesWhenOn(destination, manifest, live);
    const wanted = checkedEdits(destination, base, edits);
    for (const type of typesIn(wanted)) wanted[type] &&= unmaskProbe(wanted[type], shown);
    const misplaced = baseRevision === undefined && whyMisplaced(edits, shown);
    if (misplaced) {
      throw new ProbedeckError(
        'conflict',
        `${misplaced} Read the container again, and send its revision as baseRevision.`,
      );
    }
    const named = (type: ProbeType): string[] => Object.keys(edits[type] ?? {});
    const changed = changedTypes(present, wanted);
    // To ask an operator's resource for the values that are live is to make them last.
    const types = typesIn(wanted).filter(
      (type) => changed.includes(type) || (destination.operator && named(type).length > 0),
    );

    const before = pickProbes(present, types);
    const unseen = baseRevision !== undefined && !hasTaken(shown, { before: wanted, after: before });
    const message = `${ref.kind} ${ref.name} already has other values for this probe, which have not reached the workload yet. This change overwrites them.`;
    return {
      before,
      writes: types.flatMap((type) =>
        writesFor(destination, manifest, type, { before: base[type], after: wanted[type] ?? null, named: named(type) }),
      ),
      afterIn(patched) {
        const probes = probesAt(destination, patched, live);
        return Object.fromEntries(types.map((type) => [type, wanted[type] && (probes[type] ?? {})]));
      },
      risks: unseen && destination.operator ? [{ code: 'pending-changes', message }] : [],
    };
  };
}

export function draftUndo({ before, after, edits: all }: ProbesStep, { partlyReverted = false } = {}): Drafter {
  return ({ manifest }) => {
    const edits = all.filter((edit) => !partlyReverted || !holds(manifest, edit.path, edit.before));
    const writes = undoWrites(manifest, edits);
    const { result } = patchFields(manifest, writes);
    // To take away only the handler of a probe that was added to since would leave the workload invalid.
    const leavesNoHandler = ({ part, path }: FieldEdit): boolean =>
      !before[part] &&
      HANDLER_TYPES.some((handler) => handler === path.at(-1)) &&
      heldAt(result, path.slice(0, -1)) !== null;
    const edited = edits
      .filter((edit) => !holds(manifest, edit.path, edit.after) || leavesNoHandler(edit))
      .map(({ part }) => part);
    if (edited.length > 0) {
      const message = `The ${listOf([...new Set(edited)])} probe was edited after this change, and an undo would overwrite that. Edit the probe instead.`;
      throw new ProbedeckError('conflict', message);
    }
    return { writes, before: after, afterIn: () => before, risks: [] };
  };
}
