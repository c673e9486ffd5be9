import { whyEditIsRejected } from '../audit/edit-rejection';
import { TUNING_RISKS, type Headrooms, type Recommendation, type Tuning } from '../model/api/tuning';
import { offersRollback, type Verdict } from '../model/api/verdict';
import { DAY_MS } from '../model/durations';
import { probeOwnerOf, type WorkloadContainer } from '../model/kubernetes/workload';
import { maskProbes } from '../model/masking/masking';
import { describeChange } from '../model/probe/describe-change';
import type { Evidence } from '../model/probe/evidence';
import { PROBE_TYPES, type Probes } from '../model/probe/probe';
import { applyEdits, combineEdits } from '../model/probe/probe-edit';
import { replay } from '../model/probe/replay';
import { countResponses, responsesIn } from '../model/probe/responses';
import { formatAge } from '../model/text/format';
import type { Advice, TuningInput } from './advice';
import { isTimingCause } from './disturbance';
import { hangAdvice } from './hang-headroom';
import { responseAdvice } from './response-headroom';
import { stallAdvice } from './stall-headroom';
import { startAdvice } from './start-headroom';

type AllAdvice = Record<keyof Headrooms, Advice | null>;
type Judgement = Pick<Tuning, 'risk' | 'summary' | 'nextStep' | 'recommended'>;

/** In this order, since a longer timeout changes what a stall needs, and both change what is left for a start. */
const ADVISERS = [responseAdvice, stallAdvice, hangAdvice, startAdvice];

export function hasProbes({ spec }: WorkloadContainer): boolean {
  return spec.role !== 'init' && PROBE_TYPES.some((type) => spec.probes[type]);
}

/** Each adviser sees the probes as the earlier ones left them. */
function recommend(input: TuningInput, advisers = ADVISERS): Recommendation | null {
  const { evidence, probes: before } = input;
  const taken: Required<Pick<Advice, 'headroom' | 'change'>>[] = [];
  let probes: Probes = before;
  for (const adviser of advisers) {
    const { headroom, change } = adviser({ ...input, probes }) ?? {};
    if (!headroom || !change) continue;
    taken.push({ headroom, change });
    probes = { ...probes, ...applyEdits(probes, change.edits) };
  }
  if (taken.length === 0) return null;
  const isHasty = taken.some(({ headroom }) => headroom.risk === 'lax') && evidence.watchedSeconds * 1000 < DAY_MS;
  return {
    probes: combineEdits(taken.map(({ change }) => change.edits)),
    label: describeChange(before, probes),
    effect: replay(evidence, before, probes)?.summary ?? 'The probe passes where it came close to failing.',
    reasoning: taken.map(({ change }) => change.reasoning).join(' '),
    workaround: false,
    caution: isHasty
      ? `This makes a probe stricter after only ${formatAge(evidence.watchedSeconds * 1000)} of evidence, which may miss a daily peak.`
      : null,
  };
}

/** Triage has looked at more than timing, so its word holds for as long as it has a verdict. */
function byVerdict(input: TuningInput, verdict: Verdict, { stall }: AllAdvice): Judgement {
  const { cause, summary, remedy, recovered } = verdict;
  if (isTimingCause(cause) && remedy)
    return { risk: 'tight', summary, nextStep: null, recommended: { ...remedy, caution: null } };
  // Triage leaves it to Tune to say whether the stalls that a probe has absorbed came too close.
  if (
    cause === 'timeout' &&
    !offersRollback(verdict) &&
    stall?.change &&
    input.evidence.stalls.every(({ atMost }) => atMost !== null)
  )
    return {
      risk: 'tight',
      summary: stall.headroom.summary,
      nextStep: null,
      recommended: recommend(input, [stallAdvice]),
    };
  const nextStep = `See its verdict in Triage. It is tuned again once ${recovered ? 'that has expired' : 'it is healthy'}.`;
  return { risk: 'unknown', summary, nextStep, recommended: null };
}

function byHeadroom(input: TuningInput, advice: AllAdvice): Judgement {
  // Neither an untimed start nor a TCP probe's blindness to a hang is put right by more evidence.
  const deciding = [advice.response, advice.stall, advice.start, advice.hang]
    .filter((each) => each !== null)
    .filter((each) => each.headroom.risk !== 'unknown' || each === advice.response || each === advice.stall)
    .sort((a, b) => TUNING_RISKS.indexOf(a.headroom.risk) - TUNING_RISKS.indexOf(b.headroom.risk));
  const [worst] = deciding;
  if (!worst)
    return { risk: 'unknown', summary: 'A setting is not a plain number.', nextStep: null, recommended: null };
  const { risk, summary } = worst.headroom;
  const recommended = risk === 'tight' || risk === 'lax' ? recommend(input) : null;
  const rejection = recommended && whyEditIsRejected(input.container, recommended.probes);
  if (rejection)
    return { risk, summary, nextStep: `No change is recommended, because ${rejection}.`, recommended: null };
  return { risk, summary, nextStep: worst.nextStep ?? null, recommended };
}

/** For a container that has probes. */
export function tune(container: WorkloadContainer, evidence: Evidence, verdict: Verdict | null): Tuning {
  const { id, revision, workload, spec, control, replicas } = container;
  const input = { container, evidence, probes: maskProbes(spec.probes) };
  const advice = {
    response: responseAdvice(input),
    start: startAdvice(input),
    stall: stallAdvice(input),
    hang: hangAdvice(input),
  };
  const judgement = verdict ? byVerdict(input, verdict, advice) : byHeadroom(input, advice);
  return {
    containerId: id,
    revision,
    namespace: workload.ref.namespace,
    workload: { kind: workload.ref.kind, name: workload.ref.name },
    name: spec.name,
    ...judgement,
    ...(replicas.length === 0 && judgement.risk === 'unknown' && !verdict && { nextStep: 'It has no pod to measure.' }),
    hasPods: replicas.length > 0,
    inTriage: verdict !== null,
    headroom: {
      response: advice.response?.headroom ?? null,
      start: advice.start?.headroom ?? null,
      stall: advice.stall?.headroom ?? null,
      hang: advice.hang?.headroom ?? null,
    },
    evidence: {
      watchedSeconds: evidence.watchedSeconds,
      responses: countResponses(responsesIn(evidence.latency)),
      starts: evidence.starts.length,
      stalls: evidence.stalls.length,
    },
    locked: control.locked,
    probeOwner: probeOwnerOf(container),
  };
}
