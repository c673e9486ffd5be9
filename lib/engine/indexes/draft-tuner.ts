import type { ContainerLookup } from '../../changes/lookup';
import type { Tuning } from '../../model/api/tuning';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Evidence } from '../../model/probe/evidence';
import { PROBE_TYPES, sameHandler, type Probes } from '../../model/probe/probe';
import { hasProbes, tune } from '../../tuning/tune';

/** Tunes a container as if it had other probes. Its evidence is read once, and only if it is needed. */
export function draftTuner(
  container: WorkloadContainer,
  lookup: Pick<ContainerLookup, 'evidenceOf'>,
): (probes: Probes) => Tuning | null {
  let evidence: Evidence | undefined;
  return (probes) => {
    const draft = { ...container, spec: { ...container.spec, probes } };
    // What was measured of one call says nothing of another.
    const callsOther = PROBE_TYPES.some((type) => {
      const [before, after] = [container.spec.probes[type], probes[type]];
      return before && after && !sameHandler(before, after);
    });
    if (container.replicas.length === 0 || callsOther || !hasProbes(draft)) return null;
    evidence ??= lookup.evidenceOf(container);
    return tune(draft, evidence, null);
  };
}
