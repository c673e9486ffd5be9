import type { StoredStep } from '../history/stored-change';
import type { Risk } from '../model/change';
import { ProbedeckError } from '../model/errors';
import { maskProbes } from '../model/masking';
import { pickProbes, typesIn, type SomeProbes } from '../model/probe';
import { changedTypes } from '../model/probe-edit';
import type { ObjectRef } from '../model/records';
import type { WorkloadContainer } from '../model/workload';
import { guardedPatch, readablePatch, type PatchOperation } from '../owners/probe-patch';
import { describeReach } from '../owners/reach';
import type { Writer } from '../sources/source';
import type { Assessment } from '../triage/assess';
import type { Intent } from './intent';
import { kubectlCommand } from './kubectl-command';
import { quietSecondsFor } from './quiet-period';
import { risksOf } from './risks';
import { readTarget, targetIn, type Target } from './target';

export interface Known {
  container: WorkloadContainer;
  assessment: Assessment | null;
}

export interface StepRequest {
  target: ObjectRef;
  container: string;
  intent: Intent;
  /** What the cache knows of the container. An undo may reach outside the namespaces that are watched. */
  known: Known | undefined;
  /** An earlier change to the container that is not proved yet. Its fresh pods only look well. */
  unproved: StoredStep | undefined;
  kubectlFlags: string[];
}

export interface PlannedStep {
  step: StoredStep;
  operations: PatchOperation[];
  risks: Risk[];
  warnings: string[];
}

function onlyChanged({ container }: Target, probes: SomeProbes): SomeProbes {
  const types = changedTypes(container.probes, probes);
  if (types.length === 0)
    throw new ProbedeckError('no-change', 'The probes are set that way already: nothing to change.');
  return pickProbes({ ...container.probes, ...probes }, types);
}

/** Works a step out against the live object, and has the API server try it. Changes nothing. */
export async function planStep(writer: Writer, request: StepRequest): Promise<PlannedStep> {
  const target = await readTarget(writer, request.target, request.container);
  const { adapter, manifest, record, container } = target;
  const wanted = onlyChanged(target, request.intent(target));

  const dryRun = await writer.patch(record.ref, guardedPatch(adapter, manifest, container, wanted), { dryRun: true });
  // The server fills in defaults, so an edit that reads as a change may turn out to be none.
  const tried = targetIn(dryRun.manifest, record.ref, container.name);
  const after = onlyChanged(target, pickProbes(tried.container.probes, typesIn(wanted)));
  const before = pickProbes(container.probes, typesIn(after));

  const patch = readablePatch(adapter, container, maskProbes(before), maskProbes(after, before));
  const assessment = request.known?.assessment ?? null;
  return {
    step: {
      target: record.ref,
      container: container.name,
      before,
      after,
      state: 'previewed',
      reach: describeReach(record.rollout),
      command: kubectlCommand(request.kubectlFlags, record.ref, patch),
      generation: tried.record.generation,
      causeBefore: assessment?.verdict.cause ?? request.unproved?.causeBefore ?? null,
      quietSeconds: quietSecondsFor(assessment, tried.container.probes, request.unproved),
      watch: null,
    },
    operations: guardedPatch(adapter, manifest, container, after),
    risks: risksOf(record, request.known?.container.workload.pods ?? [], {
      container: container.name,
      types: typesIn(after),
    }),
    warnings: dryRun.warnings,
  };
}
