import { found } from '../../facts/queries';
import { NO_PROBE_CHANGE, type CauseMatcher } from '../cause';

export const sandbox: CauseMatcher = {
  id: 'sandbox',
  blames: 'platform',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'sandbox');
    const ending = facts.find('ending', ({ by }) => by === 'sandbox');
    const node = (obstacle ?? ending)?.subject?.pod.node;
    if (!node) return null;
    return {
      support: obstacle || ending?.data.certain ? 'proof' : 'sign',
      for: found(obstacle, ending, obstacle && facts.find('line')),
      suspects: [{ kind: 'Node', name: node }],
      summary: obstacle
        ? `Node ${node} cannot create the pod's sandbox.`
        : `Node ${node} recreates the pod's sandbox, which stops every container in it.`,
      advice: `${NO_PROBE_CHANGE}: check the node's network plugin and container runtime.`,
    };
  },
};
