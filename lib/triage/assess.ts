import type { IncidentRoot } from '../model/api/incident';
import { WHOLE_VIEW, type Viewer } from '../model/api/people';
import { isActive } from '../model/kubernetes/records';
import type { Trouble, Verdict } from '../model/api/verdict';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { TriageContext } from './context';
import type { Fact } from './facts/fact';
import { gatherFacts } from './facts/gather';
import { rank } from './rank';
import { observe, type Observation } from './symptoms/observation';
import { verdictOf } from './verdict';

export interface Assessment {
  observation: Observation;
  context: TriageContext;
  trouble: Trouble;
  /** Orders Triage: the higher, the worse. */
  harm: number;
  verdict: Verdict;
  /** What it fails because of. Several are equally likely. */
  suspects: IncidentRoot[];
  /** What was weighed for and against its cause. */
  weighedFacts: Fact[];
}

const SEVERITY: Record<Trouble | 'restarted-once' | 'recovered', number> = {
  restarting: 5,
  unready: 4,
  flapping: 3,
  'restarted-once': 2,
  unchecked: 1,
  recovered: 0,
};

/**
 * Three digits: the kind of trouble, the share of replicas that have it, and how many those are.
 * Coarse on purpose: a list that reorders at every restart moves the button from under the pointer.
 */
function harmOf({ container, symptoms, trouble, recovered }: Observation): number {
  const once =
    trouble === 'restarting' && symptoms.every(({ replica: { status } }) => status?.restarts === 1 && status.ready);
  const severity = SEVERITY[recovered ? 'recovered' : once ? 'restarted-once' : trouble];
  const affected = Math.max(1, new Set(symptoms.map(({ replica }) => replica)).size);
  const pods = Math.max(affected, container.replicas.filter(({ pod }) => isActive(pod)).length);
  return severity * 100 + Math.ceil((4 * affected) / pods) * 10 + Math.min(9, Math.floor(Math.log2(affected)));
}

/** From nothing but what the viewer may read. */
export function diagnose(observation: Observation, context: TriageContext, viewer: Viewer): Assessment {
  const facts = gatherFacts(observation, context, viewer);
  const ranking = rank(facts);
  const { hypothesis } = ranking.lead;
  return {
    observation,
    context,
    trouble: observation.trouble,
    harm: harmOf(observation),
    verdict: verdictOf(facts, ranking, context),
    suspects: hypothesis.suspects ?? [],
    weighedFacts: [...hypothesis.for, ...(hypothesis.against ?? [])],
  };
}

/** Null for a container with nothing wrong. */
export function assess(container: WorkloadContainer, context: TriageContext, viewer = WHOLE_VIEW): Assessment | null {
  const observation = observe(container, context);
  return observation && diagnose(observation, context, viewer);
}
