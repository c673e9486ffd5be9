import { found } from '../../facts/queries';
import { failedCall, failingCallees, suspectsOf, targetOf } from '../../facts/suspects';
import type { CauseMatcher } from '../cause';

export const initStuck: CauseMatcher = {
  id: 'init-stuck',
  blames: 'dependency',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'init');
    if (!obstacle) return null;
    const call = failedCall(facts);
    const [callee] = failingCallees(facts);
    const target = callee ? `${callee.data.ref.kind} ${callee.data.ref.name}` : call && targetOf(facts, call.data);
    return {
      support: target ? 'sign' : 'fit',
      for: found(obstacle, call ?? facts.find('line'), callee),
      suspects: suspectsOf(facts),
      summary: target
        ? `The init container is waiting for ${target}, so the pod cannot start.`
        : 'The init container has not finished, so the pod cannot start.',
      advice: target
        ? `Restore ${target}, or correct its address.`
        : 'Read the container log: the init container may be waiting, or only slow.',
    };
  },
};
