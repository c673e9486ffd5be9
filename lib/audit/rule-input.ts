import type { WorkloadContainer } from '../model/kubernetes/workload';
import { mapProbeTypes, timingOf } from '../model/probe/probe';
import { applyEdits, type ProbeEdits } from '../model/probe/probe-edit';
import type { Observed } from './observed';
import type { RuleInput } from './rule';
import { routesTo } from './traffic';

export function inputOf(container: WorkloadContainer, observed: Observed): RuleInput {
  const { probes } = container.spec;
  const timings = mapProbeTypes((type) => timingOf(probes[type]));
  return { container, probes, timings, routes: routesTo(container), observed };
}

/** As it would be after these edits. */
export function inputAfter({ container, probes: before, observed }: RuleInput, edits: ProbeEdits): RuleInput {
  const probes = { ...before, ...applyEdits(before, edits) };
  const tuning = observed.tuningWith(probes);
  return inputOf({ ...container, spec: { ...container.spec, probes } }, { ...observed, tuning });
}
