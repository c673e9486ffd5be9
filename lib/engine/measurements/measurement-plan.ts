import type { AssessedContainer } from '../../changes/lookup';
import type { PreparedTest } from '../../measure/prepared-test';
import type { ProbeTester } from '../../measure/probe-tester';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import type { MeasuredCall } from '../../model/api/measurement';
import type { Actor } from '../../model/api/people';
import { PROBE_TYPES, sameHandler, type Probes, type ProbeType } from '../../model/probe/probe';
import { isDisturbed } from '../../tuning/disturbance';
import { runsSample } from '../latency/samples';

type SameProbes = MeasuredCall['probes'];

export interface ContainerPlan {
  calls: { probes: SameProbes; prepared: PreparedTest }[];
  /** Why each other call is left out. */
  refusals: ProbedeckError[];
}

function refusal(message: string): ProbedeckError {
  return new ProbedeckError('cannot-test', message);
}

/** A startup probe comes last, so that a call is tested under the name of a probe that keeps running. */
function groupByCall(probes: Probes): SameProbes[] {
  const groups: SameProbes[] = [];
  for (const type of PROBE_TYPES.toSorted((a, b) => Number(a === 'startup') - Number(b === 'startup'))) {
    const probe = probes[type];
    if (!probe) continue;
    const group = groups.find(([first]) => sameHandler(probes[first] ?? {}, probe));
    if (group) group.push(type);
    else groups.push([type]);
  }
  return groups;
}

/** Rejects where that call cannot be timed now, or not by this person. */
export async function prepareCall(
  tester: ProbeTester,
  actor: Actor,
  { container, assessment }: AssessedContainer,
  probe: ProbeType,
): Promise<PreparedTest> {
  const [replica] = container.replicas
    .filter((each) => !each.pod.deleting && each.status?.state === 'running' && runsSample(container, each, probe))
    .sort((a, b) => Number(!a.status?.ready) - Number(!b.status?.ready));
  const prepared = await tester.prepare(actor, container, replica ? [replica] : [], { probe });
  if (isDisturbed(assessment)) throw refusal('It is failing for a reason other than timing. See Triage first.');
  if (!replica) throw refusal('No running pod has its present image and probes.');
  if (prepared.plan.endpoint.scheme === 'TCP') throw refusal('A test cannot time a TCP probe.');
  return prepared;
}

/** What a measurement would send to one container. */
export async function planContainer(
  tester: ProbeTester,
  actor: Actor,
  known: AssessedContainer,
): Promise<ContainerPlan> {
  const groups = groupByCall(known.container.spec.probes);
  const plan: ContainerPlan = { calls: [], refusals: groups.length > 0 ? [] : [refusal('It has no probes.')] };
  for (const probes of groups) {
    try {
      plan.calls.push({ probes, prepared: await prepareCall(tester, actor, known, probes[0]) });
    } catch (error) {
      if (!isProbedeckError(error) || error.code === 'read-only') throw error;
      plan.refusals.push(error);
    }
  }
  return plan;
}
