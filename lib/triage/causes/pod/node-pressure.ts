import { listOf } from '../../../model/text/format';
import type { Facts } from '../../facts/fact';
import { found } from '../../facts/queries';
import { confinedTo } from '../../peers/traits';
import { isShutdown } from '../../symptoms/lost-pods';
import { NO_PROBE_CHANGE, SYMPTOMS_OF_A_DOWN_APP, type CauseMatcher, type Hypothesis } from '../cause';

type PartialHypothesis = Pick<Hypothesis, 'support' | 'for' | 'summary'>;

function findingOn(facts: Facts, name: string): PartialHypothesis | null {
  const obstacle = facts.find('obstacle');
  const [node, neighbours] = [facts.find('node'), facts.find('neighbours')];
  const seen = found(obstacle, facts.find('failure'), node, neighbours);
  if (obstacle?.data.stage === 'eviction') {
    const line = facts.find('line');
    const scarce = /low on resource: ([\w-]{1,40})/.exec(line?.data.text ?? '')?.[1];
    const why = scarce ? ` because it was low on ${scarce}` : ` (${obstacle.data.reason})`;
    const what = isShutdown(obstacle.data.reason) ? 'shut down while the pod was running' : `evicted the pod${why}`;
    return { support: 'proof', for: found(seen, line), summary: `Node ${name} ${what}.` };
  }
  if (obstacle?.data.stage === 'node')
    return { support: 'proof', for: seen, summary: `The pod's node, ${name}, is NotReady.` };
  if (node) {
    const support = confinedTo(facts.observation, facts.now) ? 'sign' : 'fit';
    return { support, for: seen, summary: `The pod's node, ${name}, reports ${listOf(node.data.pressures)}.` };
  }
  if (neighbours) {
    const support = neighbours.data.others > 1 ? 'sign' : 'fit';
    return { support, for: seen, summary: `Unrelated workloads on node ${name} started to fail at the same time.` };
  }
  const ending = facts.find('ending', ({ by }) => by === 'node');
  if (!ending || facts.find('failure') || facts.find('usual-ending')) return null;
  return {
    support: 'fit',
    for: [ending],
    summary: `Node ${name} or its runtime lost the container, possibly in a reboot.`,
  };
}

/** The kubelet evicts for a pod's own limit as it does for the node's, but then the node is not at fault. */
function overOwnLimit(facts: Facts): Hypothesis | null {
  const obstacle = facts.find('obstacle', ({ stage }) => stage === 'eviction');
  const line = facts.find('line', ({ text }) => /exceed(?:s|ed) (?:the|its) .{0,40}limit/.test(text));
  if (!obstacle || !line) return null;
  return {
    support: 'proof',
    for: [obstacle, line],
    summary: 'The kubelet evicted the pod for using more local storage than its limit allows.',
    advice: "Raise the ephemeral-storage limit or the emptyDir's sizeLimit, or make the app write less.",
  };
}

export const nodePressure: CauseMatcher = {
  id: 'node-pressure',
  blames: 'platform',
  transient: true,
  explains: [...SYMPTOMS_OF_A_DOWN_APP, 'network', 'dependency', 'wrong-port', 'bound-to-localhost'],
  match(facts) {
    const name = facts.observation.symptoms[0]?.replica.pod.node;
    const finding = name && findingOn(facts, name);
    if (!finding) return null;
    const advice = `${NO_PROBE_CHANGE}: check the node, or move the pod to another node.`;
    return overOwnLimit(facts) ?? { ...finding, suspects: [{ kind: 'Node', name }], advice };
  },
};
