import { firstBreach } from '../model/limits';
import { isActive } from '../model/records';
import type { Trouble, Verdict } from '../model/verdict';
import type { WorkloadContainer } from '../model/workload';
import { appUnhealthy } from './causes/app-unhealthy';
import { authRequired } from './causes/auth-required';
import { boundToLocalhost } from './causes/bound-to-localhost';
import { crash } from './causes/crash';
import { execBroken } from './causes/exec-broken';
import { grpcUnimplemented } from './causes/grpc-unimplemented';
import { hang } from './causes/hang';
import { network } from './causes/network';
import { nodePressure } from './causes/node-pressure';
import { oom } from './causes/oom';
import { slowStart } from './causes/slow-start';
import { timeout } from './causes/timeout';
import { tlsMismatch } from './causes/tls-mismatch';
import { unknown } from './causes/unknown';
import { wrongPath } from './causes/wrong-path';
import { wrongPort } from './causes/wrong-port';
import type { Context } from './context';
import { gatherEvidence, type CauseRule, type Diagnosis, type Evidence } from './evidence';
import { observations } from './observations';
import { suspectRollout } from './rollout';

/** The first that fits wins, so a cause stands before those that its symptoms could be taken for. */
const CAUSES: CauseRule[] = [
  oom,
  crash,
  execBroken,
  grpcUnimplemented,
  tlsMismatch,
  boundToLocalhost,
  wrongPort,
  wrongPath,
  authRequired,
  nodePressure,
  network,
  hang,
  timeout,
  slowStart,
  appUnhealthy,
];

const MOST_ALTERNATIVES = 3;

export interface Assessment {
  trouble: Trouble;
  /** Orders Triage: the higher, the worse. */
  harm: number;
  verdict: Verdict;
  evidence: Evidence;
}

const SEVERITY: Record<Trouble | 'restarted-once', number> = {
  restarting: 5,
  unready: 4,
  flapping: 3,
  'restarted-once': 2,
  unchecked: 1,
};

/**
 * Three digits: the kind of trouble, the share of replicas that have it, and how many those are.
 * Coarse on purpose: a list that reorders at every restart moves the button from under the pointer.
 */
function harmOf({ container, symptoms }: Evidence): number {
  const [{ trouble }] = symptoms;
  const recovered = symptoms.every(({ replica: { status } }) => status?.restarts === 1 && status.ready);
  const severity = SEVERITY[trouble === 'restarting' && recovered ? 'restarted-once' : trouble];
  const affected = new Set(symptoms.map(({ replica }) => replica)).size;
  const quarters = Math.ceil((4 * affected) / container.replicas.filter(({ pod }) => isActive(pod)).length);
  return severity * 100 + quarters * 10 + Math.min(9, Math.floor(Math.log2(affected)));
}

function diagnose(evidence: Evidence): Diagnosis {
  for (const rule of CAUSES) {
    const diagnosis = rule(evidence);
    if (diagnosis) return diagnosis;
  }
  return unknown(evidence);
}

function toVerdict(evidence: Evidence): Verdict {
  const {
    cause,
    confidence,
    summary,
    because = [],
    alternatives = [],
    advice = null,
    remedy: wanted = null,
  } = diagnose(evidence);
  const { spec, control } = evidence.container;
  const breach = wanted && firstBreach(control.destination?.limits ?? {}, spec.probes, wanted.probes);
  const remedy = breach ? null : wanted;
  const leftBehind = !remedy && evidence.symptoms.every(({ replica }) => replica.outdated);
  return {
    cause,
    confidence,
    alternatives: alternatives.slice(0, MOST_ALTERNATIVES),
    summary,
    evidence: observations(evidence, cause, because),
    advice: leftBehind
      ? 'Only pods on an older template have this: see that the rollout reaches them.'
      : breach
        ? `"${wanted.label}" would fit, but its owner cannot take that. ${breach}`
        : advice,
    rollout: cause === 'node-pressure' ? null : suspectRollout(evidence),
    remedy,
  };
}

/** Null for a container with nothing wrong. */
export function assess(container: WorkloadContainer, context: Context): Assessment | null {
  const evidence = gatherEvidence(container, context);
  if (!evidence) return null;
  return { trouble: evidence.symptoms[0].trouble, harm: harmOf(evidence), verdict: toVerdict(evidence), evidence };
}
