import { auditContainer } from '../../audit/audit';
import type { Observed } from '../../audit/observed';
import type { ContainerLookup, TuningLookup } from '../../changes/lookup';
import type { AssessedContainer } from '../../changes/lookup';
import type { Finding } from '../../model/api/audit';
import { isOpen } from '../../model/api/audit-report';
import type { FindingDiff } from '../../model/api/change';
import { DAY_MS } from '../../model/durations';
import { sumOf } from '../../model/text/format';
import { typesIn, type SomeProbes } from '../../model/probe/probe';
import { applyEdits, hasTaken } from '../../model/probe/probe-edit';
import { sameJson } from '../../model/collections/json';
import { isActive } from '../../model/kubernetes/records';
import type { Replica } from '../../model/kubernetes/workload';
import type { Assessment } from '../../triage/assess';
import { traitsOf } from '../../triage/causes/registry';
import type { TriageContext, ContainerPast } from '../../triage/context';
import { endingOf } from '../../triage/symptoms/ending';
import { killsOf, lastOf } from '../../triage/symptoms/events';
import { longestStart } from '../../triage/symptoms/start-time';
import type { Config } from '../../config/config';
import { draftTuner } from './draft-tuner';
import { countFailures } from '../views/container-view';
import { commonAssessment } from '../views/viewer-assessment';

function livenessKillOf(replica: Replica): Observed['livenessKills'] {
  const termination = replica.status?.termination;
  const killed = termination?.finishedAt && endingOf(replica, termination).by === 'liveness';
  return killed && termination.finishedAt ? [{ podUid: replica.pod.ref.uid, at: termination.finishedAt }] : [];
}

/** A pod's status has only its last kill, its events are held back and expire, and history has only what was watched. */
function killsSince(since: number, replicas: Replica[], past: ContainerPast | undefined): Observed['killsInDay'] {
  const ended = replicas.filter(({ status }) => status?.termination || status?.restarts);
  const recorded = (ended.length > 0 && past?.livenessKills(since)) || [];
  const tallies = ended.map((replica) => {
    const kills = [...livenessKillOf(replica), ...recorded.filter(({ podUid }) => podUid === replica.pod.ref.uid)];
    const times = new Set(kills.map(({ at }) => at).filter((at) => at >= since));
    const events = killsOf(replica).filter(({ signal, lastAt }) => signal.probe === 'liveness' && lastAt >= since);
    // Of an event that began earlier, only the last occurrence is known to be recent.
    const reported = sumOf(events.map(({ firstAt, count }) => (firstAt >= since ? count : 1)));
    return { count: Math.max(times.size, reported), lastAt: Math.max(lastOf(events), ...times) };
  });
  const count = sumOf(tallies.map((tally) => tally.count));
  return count > 0 ? { count, lastAt: Math.max(...tallies.map(({ lastAt }) => lastAt)) } : null;
}

/** Pods on an older template say nothing of the probes that are audited, but their starts still count. */
function observe(
  { container: { replicas }, assessment }: AssessedContainer,
  { now, past }: TriageContext,
): Omit<Observed, 'verdict' | 'tuning' | 'tuningWith'> {
  const current = replicas.filter(({ pod, outdated }) => isActive(pod) && !outdated);
  const trouble = assessment?.observation.symptoms.some(({ replica }) => !replica.outdated) ? assessment : null;
  return {
    now,
    startSeconds: longestStart(replicas, past?.longestStart() ?? null),
    failures: countFailures(current),
    livenessKills: current.flatMap(livenessKillOf),
    killsInDay: killsSince(now - DAY_MS, current, past),
    trouble: trouble && !trouble.verdict.recovered ? trouble.trouble : null,
    cause: trouble?.verdict.cause ?? null,
    traits: trouble && traitsOf(trouble.verdict.cause),
  };
}

/** A remedy is only safe to offer if it stays the same for those who may read more. */
function verdictOf(common: Assessment | null, whole: Assessment | null): Observed['verdict'] {
  if (!common) return null;
  const { remedy, actions, provisional } = common.verdict;
  const isFirst = actions[0]?.kind === 'probes' && sameJson(actions[0], whole?.verdict.actions[0]);
  return { remedy, isSafe: isFirst && !provisional && !remedy?.workaround };
}

/** A cleared finding would read as a cure, which only the verdict's remedy is. */
function ignoresVerdict({ container: { spec }, assessment }: AssessedContainer, edited: SomeProbes): boolean {
  if (!assessment) return false;
  const { remedy } = assessment.verdict;
  const cure = remedy && { before: spec.probes, after: applyEdits(spec.probes, remedy.probes) };
  return !cure || !hasTaken({ ...spec.probes, ...edited }, cure);
}

function absentFrom(others: Finding[]): (finding: Finding) => boolean {
  return (finding) =>
    isOpen(finding) && !others.some(({ rule, probe }) => rule === finding.rule && probe === finding.probe);
}

/** Audits a container when it is first asked about, and again only once its records have changed. */
export class Auditor {
  readonly #config: Config;
  readonly #index: Pick<ContainerLookup, 'contextOf' | 'evidenceOf'>;
  readonly #tunings: TuningLookup;
  readonly #findings = new WeakMap<AssessedContainer, Finding[]>();

  constructor(config: Config, index: Pick<ContainerLookup, 'contextOf' | 'evidenceOf'>, tunings: TuningLookup) {
    this.#config = config;
    this.#index = index;
    this.#tunings = tunings;
  }

  findingsOf(known: AssessedContainer): Finding[] {
    const findings = this.peek(known);
    this.#findings.set(known, findings);
    return findings;
  }

  /** Caches nothing. A finding may say how long ago something happened, which must be true when a person asks. */
  peek(known: AssessedContainer): Finding[] {
    return this.#findings.get(known) ?? this.#audit(known, {});
  }

  shift(known: AssessedContainer, probes: SomeProbes): FindingDiff {
    const [before, after] = [this.findingsOf(known), this.#audit(known, probes)];
    const cleared = ignoresVerdict(known, probes) ? [] : before.filter(absentFrom(after));
    return { added: after.filter(absentFrom(before)), cleared };
  }

  #audit(known: AssessedContainer, edited: SomeProbes): Finding[] {
    const { container } = known;
    const spec = { ...container.spec, probes: { ...container.spec.probes, ...edited } };
    // Findings are worked out once for all who may see the container, whatever else each may read.
    const assessment = this.#config.signIn ? commonAssessment(known) : known.assessment;
    const observed = observe({ container, assessment }, this.#index.contextOf(container));
    const verdict = verdictOf(assessment, known.assessment);
    const tuningWith = draftTuner(container, this.#index);
    const isAsRun = container.replicas.length > 0 && typesIn(edited).length === 0;
    const tuning = isAsRun ? this.#tunings.tuningOf(known) : tuningWith(spec.probes);
    return auditContainer({ ...container, spec }, { ...observed, verdict, tuning, tuningWith }, this.#config.audit);
  }
}
