import { isActive } from '../model/records';
import type { Trouble, Verdict } from '../model/verdict';
import type { WorkloadContainer } from '../model/workload';
import { crash } from './causes/crash';
import { hang } from './causes/hang';
import { oom } from './causes/oom';
import { timeout } from './causes/timeout';
import { unknown } from './causes/unknown';
import { gatherEvidence, type CauseRule, type Evidence } from './evidence';

/** The first that fits wins, so a cause stands before those that its symptoms could be taken for. */
const CAUSES: CauseRule[] = [oom, crash, hang, timeout];

export interface Assessment {
  trouble: Trouble;
  /** Orders Triage: the higher, the worse. */
  harm: number;
  verdict: Verdict;
  evidence: Evidence;
}

const HARM: Record<Trouble | 'restarted-once', number> = {
  restarting: 5,
  unready: 4,
  flapping: 3,
  'restarted-once': 2,
  unchecked: 1,
};

/** Coarse on purpose: a list that reorders at every restart moves the button from under the pointer. */
function harmOf({ container, symptoms }: Evidence): number {
  const [{ trouble }] = symptoms;
  const recovered = symptoms.every(({ replica: { status } }) => status?.restarts === 1 && status.ready);
  const affected = new Set(symptoms.map(({ replica }) => replica)).size;
  const share = affected / container.replicas.filter(({ pod }) => isActive(pod)).length;
  return (
    HARM[trouble === 'restarting' && recovered ? 'restarted-once' : trouble] * 100 +
    Math.ceil(share * 4) * 10 +
    Math.min(9, Math.floor(Math.log2(affected)))
  );
}

function diagnose(evidence: Evidence): Verdict {
  let diagnosis = null;
  for (const rule of CAUSES) diagnosis ??= rule(evidence);
  return { alternatives: [], remedy: null, ...(diagnosis ?? unknown(evidence)) };
}

/** Null for a container with nothing wrong. */
export function assess(container: WorkloadContainer, now: number): Assessment | null {
  const evidence = gatherEvidence(container, now);
  return (
    evidence && { trouble: evidence.symptoms[0].trouble, harm: harmOf(evidence), verdict: diagnose(evidence), evidence }
  );
}
