import { countOf, listOf } from '../../../model/text/format';
import { isMeshProxy } from '../../../model/kubernetes/mesh';
import type { Fact, Facts } from '../../facts/fact';
import { found } from '../../facts/queries';
import { failingCallees, suspectCallees, suspectsOf } from '../../facts/suspects';
import { mayComeFromDependency } from '../../peers/traits';
import { isLivenessKill, neverPassed, type Failure } from '../../symptoms/failure';
import { SYMPTOMS_OF_A_DOWN_APP, type CauseMatcher, type Hypothesis } from '../cause';
import { explanations, isAboutCall } from '../reasons';

function named(callees: Fact<'callee'>[], word: 'and' | 'or'): string {
  return listOf([...new Set(callees.map(({ data: { ref } }) => `${ref.kind} ${ref.name}`))], word);
}

function adviceFor(failure: Failure, target: string): string {
  return isLivenessKill(failure)
    ? `Restarts are not helping: the liveness probe depends on ${target}. Fix that first.`
    : `Fix ${target} first.`;
}

function afterOutage(failure: Failure, restored: Fact<'callee'>[]): Pick<Hypothesis, 'summary' | 'advice'> {
  const [names, [is, was]] = [named(restored, 'and'), restored.length > 1 ? ['are', 'were'] : ['is', 'was']];
  const next = isLivenessKill(failure)
    ? 'Remove that dependency from the liveness probe, or its next failure restarts this container again.'
    : 'This container should recover by itself.';
  return {
    summary: `The ${failure.probe} probe failed while ${names} ${was} down.`,
    advice: `${names} ${is} running again. ${next}`,
  };
}

function fromEvidence(facts: Facts, failure: Fact<'failure'>): Hypothesis | null {
  const { probe, response, port } = failure.data;
  const call = explanations(facts).find(isAboutCall);
  const callees = suspectCallees(facts);
  const broken = callees.filter((callee) => failingCallees(facts).includes(callee));
  if (!call && callees.length === 0) return null;
  // An app that has opened another port is not waiting for anything before it listens.
  const listening =
    response.kind === 'refused' &&
    facts.find('listeners', (all) => all.length > 0 && all.every((each) => each.port !== port));
  // A single error that the app survived proves little without other evidence.
  const firm = broken.length > 0 || callees.some(({ data }) => data.callersFailing > 0) || !call?.line.data.isStray;
  const isOver = broken.length > 0 && broken.every(({ data }) => data.state === 'restored');
  const target = callees.length > 0 ? named(callees, 'or') : 'the dependency';
  const state =
    broken.length > 0
      ? `while ${named(broken, 'and')} ${broken.length > 1 ? 'are' : 'is'} ${broken.every(({ data }) => data.state === 'empty') ? 'scaled to zero' : 'failing'}`
      : `together with other workloads that call ${target}`;
  return {
    support: firm ? 'sign' : 'fit',
    for: found(failure, call?.line, callees, facts.find('simultaneous')),
    against: found(broken.length === 0 && listening),
    reason: call?.reason,
    suspects: suspectsOf(facts),
    summary: call ? `${call.summary} The ${probe} probe fails because of that.` : `The ${probe} probe fails ${state}.`,
    advice: [adviceFor(failure.data, target), broken.length === 0 && call?.advice].filter(Boolean).join(' '),
    ...(isOver && afterOutage(failure.data, broken)),
  };
}

export const dependency: CauseMatcher = {
  id: 'dependency',
  blames: 'dependency',
  transient: true,
  explains: [...SYMPTOMS_OF_A_DOWN_APP, 'bound-to-localhost', 'ipv4-only'],
  match(facts) {
    const failure = facts.find('failure', mayComeFromDependency);
    if (!failure) return null;
    const { probe, replica, response } = failure.data;
    const evidenced = fromEvidence(facts, failure);
    if (evidenced) return evidenced;
    if (isMeshProxy(replica.spec) && neverPassed(failure.data) && response.kind !== 'timeout') {
      const summary = 'The service mesh proxy is not ready. It may be getting no configuration from its control plane.';
      return {
        support: 'sign',
        for: [failure],
        summary,
        advice: "Read the proxy's log, and check the control plane.",
      };
    }
    const simultaneous = facts.find('simultaneous');
    if (simultaneous) {
      const summary = `The ${probe} probe started to fail together with those of ${countOf(simultaneous.data.others, 'other workload')}.`;
      const advice =
        'Before you change a probe, check what these workloads share: a database, DNS, the network or the nodes.';
      return {
        support: 'fit',
        for: [failure, simultaneous],
        usual: true,
        summary,
        advice,
      };
    }
    // A failed call is unlikely if the log was read and reports none.
    if (response.kind === 'timeout' || (response.kind === 'refused' && facts.find('listeners'))) return null;
    return {
      support: 'fit',
      for: [failure],
      summary: `The ${probe} probe may be failing because a dependency is failing.`,
    };
  },
};
