import { capitalise } from '../../model/text/format';
import { timingOf } from '../../model/probe/probe';
import { killWindow } from '../../model/probe/timing';
import { describeEnding, type Cause } from '../../model/api/verdict';
import { describeResponse } from '../facts/describe';
import type { Facts } from '../facts/fact';
import { found } from '../facts/queries';
import { lifetimeOf, SIGKILL_EXIT } from '../symptoms/ending';
import type { Symptom } from '../symptoms/symptom';
import type { CauseMatcher, Hypothesis } from './cause';

const NO_EVENTS =
  "The pod's events have expired, or reading them is not permitted. Test the probe, or wait for the next failure.";

function afterKill({ replica, probe }: Symptom): Cause[] {
  const termination = replica.status?.termination;
  const timing = probe && timingOf(replica.spec.probes[probe]);
  if (!timing) return [termination?.exitCode === SIGKILL_EXIT ? 'oom' : 'timeout', 'hang', 'node-pressure'];
  const lifetime = (termination && lifetimeOf(termination)) ?? 0;
  const neverPassed = lifetime <= killWindow(timing, 'hang').latest + replica.pod.spec.graceSeconds;
  return neverPassed ? ['slow-start', 'timeout', 'wrong-port'] : ['hang', 'timeout', 'app-unhealthy'];
}

/** With no fact for any cause, those that most often lie behind such a symptom. */
export function usualCauses({
  observation: {
    symptoms: [symptom],
    failures: [failure],
  },
}: Facts): Cause[] {
  if (!symptom || symptom.ending?.by === 'sibling') return [];
  if (symptom.obstacle)
    return symptom.obstacle.line || symptom.obstacle.fromNode || symptom.obstacle.reason === 'Terminating'
      ? []
      : ['config-missing', 'sandbox', 'image-pull'];
  if (failure)
    return failure.response.kind === 'error' ? ['exec-broken', 'node-pressure'] : ['app-unhealthy', 'network'];
  if (symptom.ending) return afterKill(symptom);
  return symptom.trouble === 'restarting' ? ['crash', 'oom', 'slow-start'] : ['app-unhealthy', 'timeout', 'wrong-port'];
}

function whatIsKnown(facts: Facts): Pick<Hypothesis, 'summary' | 'advice'> {
  const [obstacle, failure, ending] = [facts.find('obstacle'), facts.find('failure'), facts.find('ending')];
  const { probe, trouble } = facts.observation.symptoms[0] ?? {};
  if (obstacle)
    return {
      summary: `The pod is blocked: ${obstacle.data.reason}.`,
      advice: "This is not a probe problem. Read the pod's events.",
    };
  if (facts.observation.symptoms[0]?.obstacle)
    return { summary: 'The pod is blocked. You need more permissions to see why.' };
  if (failure) {
    const verb = failure.data.latest.signal.result === 'errored' ? 'cannot run, so it has no effect' : 'fails';
    return {
      summary: `The ${probe} probe ${verb}: ${describeResponse(failure.data)}.`,
      advice: "Read the pod's events.",
    };
  }
  if (ending?.data.by === 'sibling') {
    const advice = 'Check the container whose restartPolicyRules have the action RestartAllContainers.';
    return { summary: `The container was ${describeEnding(ending.data)}.`, advice };
  }
  if (ending) {
    const summary = `${capitalise(describeEnding(ending.data))}, and no event says why.`;
    return { summary, advice: probe ? NO_EVENTS : 'Read the previous container log, and check the node.' };
  }
  return trouble === 'restarting'
    ? {
        summary: 'The container keeps restarting, and its status no longer shows the last termination.',
        advice: 'Wait for the next restart, then read the log.',
      }
    : { summary: `The ${probe} probe does not pass, and no event says why.`, advice: NO_EVENTS };
}

/** Leads only where no cause fits. */
export const unknown = {
  id: 'unknown',
  blames: null,
  transient: true,
  match: (facts): Hypothesis => ({
    support: 'fit',
    for: found(facts.find('line'), facts.find('simultaneous')),
    ...whatIsKnown(facts),
  }),
} satisfies CauseMatcher;
