import { capitalise, countOf, formatLatency, formatSeconds } from '../model/text/format';
import { firstViolation } from '../model/probe/limits';
import { isActive } from '../model/kubernetes/records';
import { CAUSE_LABELS, describeEnding, remedyAction, type Verdict } from '../model/api/verdict';
import { usualCauses } from './causes/unknown';
import type { TriageContext } from './context';
import { describeFact } from './facts/describe';
import type { Fact, Facts } from './facts/fact';
import { found } from './facts/queries';
import type { Ranking } from './rank';
import { adviceWith, offerResources } from './remedies/resources/offer';
import { asTrial } from './remedies/trial';
import { rollBack } from './remedies/roll-back';
import { lifetimeOf } from './symptoms/ending';
import { healthyReplicas, type Observation } from './symptoms/observation';

// Puts the leading hypothesis into words.

const MAX_ALTERNATIVES = 3;
const ONLY_A_GUESS = 'The log has no known error, so the quoted line is only a guess.';

function replicaSentences({ container, symptoms }: Observation, now: number): string[] {
  const active = container.replicas.filter(({ pod }) => isActive(pod)).length;
  const troubled = new Set(symptoms.map(({ replica }) => replica).filter(({ pod }) => isActive(pod))).size;
  if (active < 2 || troubled === 0) return [];
  if (troubled === active) return [`All ${active} replicas are affected.`];
  const healthy = healthyReplicas(container, now).length;
  const rest = healthy ? `, and ${healthy} ${healthy === 1 ? 'is' : 'are'} healthy` : '';
  return [`${troubled} of ${active} replicas ${troubled === 1 ? 'is' : 'are'} affected${rest}.`];
}

function counterSentences({ failures: [failure] }: Observation, { metrics }: TriageContext): string[] {
  const counters = failure && metrics?.(failure.replica.pod.ref.uid)?.probes[failure.probe];
  if (!counters) return [];
  const { passed, failed, latency } = counters;
  const mean = latency ? ` Those that passed took ${formatLatency(latency.meanSeconds)} on average.` : '';
  return [
    `The kubelet counts ${passed} passed and ${failed} failed attempts in ${failure.replica.pod.ref.name}.${mean}`,
  ];
}

function evidenceOf(facts: Facts, { lead: { hypothesis } }: Ranking, context: TriageContext): string[] {
  const { observation } = facts;
  const seen = found(facts.find('obstacle'), facts.find('failure'), facts.find('ending'));
  const weighed = found(hypothesis.for, hypothesis.against, facts.all('test').slice(0, 2));
  const sentences = [
    ...seen.flatMap(describeFact),
    ...counterSentences(observation, context),
    ...weighed.flatMap(describeFact),
    ...replicaSentences(observation, context.now),
  ];
  return [...new Set(sentences)];
}

function pastSummary(facts: Facts, { lead }: Ranking): string {
  const ending = facts.find('ending');
  const lifetime = ending && lifetimeOf(ending.data.termination);
  if (!ending)
    return `The workload has recovered. A pod was lost (${facts.find('obstacle')?.data.reason}) and has been replaced.`;
  const restarts = countOf(ending.subject?.status?.restarts ?? 0, 'restart');
  const after = typeof lifetime === 'number' ? ` after ${formatSeconds(lifetime)}` : '';
  const was = ['exit', 'start-error'].includes(ending.data.by) ? '' : 'was ';
  const cause = lead.cause.blames && lead.cause.id !== 'crash' ? ` Cause: ${CAUSE_LABELS[lead.cause.id]}.` : '';
  return `The container has recovered after ${restarts}. The last instance ${was}${describeEnding(ending.data)}${after}.${cause}`;
}

/** The remedy to offer, and what to do before it or in its place. */
function nextStep(
  { container, symptoms }: Observation,
  { lead, confidence }: Ranking,
): Pick<Verdict, 'remedy' | 'advice'> {
  const { against = [], remedy: wanted, advice = null, experiment } = lead.hypothesis;
  const { spec, control } = container;
  const inDoubt = confidence === 'possible';
  const words = [inDoubt && experiment, advice].filter(Boolean).join(' ') || null;
  if (wanted && against.length === 0) {
    const breach = firstViolation(control.destination?.limits ?? {}, spec.probes, wanted.probes);
    if (breach)
      return {
        remedy: null,
        advice: `"${wanted.label}" would help, but the owner of the probe does not support it. ${breach}`,
      };
    return { remedy: inDoubt ? asTrial(wanted) : wanted, advice: words };
  }
  const leftBehind = symptoms.length > 0 && symptoms.every(({ replica }) => replica.outdated && isActive(replica.pod));
  return {
    remedy: null,
    advice: leftBehind
      ? 'Only pods with an older template are affected. Make sure that the rollout replaces them.'
      : words,
  };
}

export function verdictOf(facts: Facts, ranking: Ranking, context: TriageContext): Verdict {
  const { lead, rivals, confidence } = ranking;
  const { cause, hypothesis } = lead;
  const { container, recovered } = facts.observation;
  const line = hypothesis.for.find((fact): fact is Fact<'line'> => fact.kind === 'line');
  const guessed = line?.origin === 'log' && line.data.means === null;
  const summary = recovered ? pastSummary(facts, ranking) : capitalise(hypothesis.summary);
  const { remedy, advice } = recovered ? { remedy: null, advice: null } : nextStep(facts.observation, ranking);
  const more = offerResources(facts, ranking, context);
  // A rollout is not why a node or a callee fails.
  const blamesOthers =
    hypothesis.suspects?.length && facts.all('callee', ({ state }) => state !== 'healthy').length > 0;
  const mayBeRollout = !blamesOthers && cause.id !== 'node-pressure' && !recovered;
  const rollback = mayBeRollout ? rollBack(facts.observation, cause.id, context) : null;
  const actions = [remedy && remedyAction(container, remedy), more.action].flatMap((action) => action ?? []);
  // Only a confirmed fix of the probe is surer than a template that is known to work, and it keeps the release.
  if (rollback) actions.splice(confidence === 'confirmed' && remedy?.workaround === false ? 1 : 0, 0, rollback.action);
  return {
    cause: cause.id,
    reason: hypothesis.reason ?? null,
    confidence,
    alternatives: (cause.blames ? rivals.map((rival) => rival.cause.id) : usualCauses(facts)).slice(
      0,
      MAX_ALTERNATIVES,
    ),
    summary: guessed ? `${summary} ${ONLY_A_GUESS}` : summary,
    quote: line?.data.text ?? null,
    recovered,
    provisional: remedy !== null && confidence !== 'confirmed' && Boolean(context.logIsDue),
    evidence: evidenceOf(facts, ranking, context),
    testRoutes: [...new Set(facts.all('test').map(({ data }) => data.route))],
    advice: adviceWith(more, advice, ranking),
    rollout: mayBeRollout ? (rollback?.rollout ?? facts.find('rollout')?.data ?? null) : null,
    remedy,
    actions,
  };
}
