import { truncate } from '../../../model/text/format';
import { found } from '../../facts/queries';
import type { CauseMatcher } from '../cause';

const MAX_REASON_LENGTH = 200;

/** Without the scheduler's note on preemption, which repeats the count. */
function reasonsIn(message: string): string {
  const [reasons = ''] = message
    .replace(/^\d+\/\d+ nodes are available: /, '')
    .split(/\.(?: preemption:| no new claims|$)/);
  return truncate(reasons, MAX_REASON_LENGTH);
}

export const unschedulable: CauseMatcher = {
  id: 'unschedulable',
  blames: 'platform',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'scheduling');
    if (!obstacle) return null;
    const { reason } = obstacle.data;
    const line = facts.find('line');
    if (reason === 'Pending' && !line) {
      const advice = "Check that the scheduler is running and that the pod's schedulerName is correct.";
      return { support: 'sign', for: [obstacle], summary: 'No scheduler has tried to schedule the pod.', advice };
    }
    if (reason === 'SchedulingGated') {
      const advice = 'Check the controller that should remove the schedulingGates.';
      return { support: 'proof', for: found(obstacle, line), summary: 'A scheduling gate blocks the pod.', advice };
    }
    const lead = obstacle.subject?.pod.node
      ? `The node rejected the pod (${reason})`
      : 'The pod cannot be scheduled on any node';
    return {
      support: 'proof',
      for: found(obstacle, line),
      summary: line?.origin === 'status' ? `${lead}: ${reasonsIn(line.data.text)}.` : `${lead}.`,
      advice: /PersistentVolume|volume/.test(line?.data.text ?? '')
        ? "Check why the pod's PersistentVolumeClaims are not bound to volumes that its nodes can use."
        : "Change the pod's requests, selectors or tolerations to match a node, or add a node.",
    };
  },
};
