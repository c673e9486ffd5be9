import { firstViolation, validateWithin } from '../model/probe/limits';
import { typesIn } from '../model/probe/probe';
import { applyEdit, type ProbeEdits } from '../model/probe/probe-edit';
import { probeEdits } from '../model/api/requests';
import type { WorkloadContainer } from '../model/kubernetes/workload';

/** Why a change with these edits would be refused for what it holds, as a clause. Null if it would not. */
export function whyEditIsRejected({ spec, control }: WorkloadContainer, edits: ProbeEdits): string | null {
  const limits = control.destination?.limits ?? {};
  const breach = firstViolation(limits, spec.probes, edits);
  if (breach) return `the owner would ignore it (${breach.replace(/\.$/, '')})`;
  const [problem] = typesIn(edits).flatMap((type) => {
    const probe = applyEdit(spec.probes[type], edits[type] ?? null);
    return probe ? validateWithin(limits[type], type, probe) : [];
  });
  if (problem) return `it would not be valid (${problem.field || 'it'} ${problem.message})`;
  return probeEdits.safeParse(edits).success ? null : 'its handler has a field that Probedeck does not know';
}
