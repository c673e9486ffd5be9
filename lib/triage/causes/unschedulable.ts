import { truncate } from '../../model/text/format';
import { found } from '../facts/questions';
import type { Cause } from './cause';

const LONGEST_REASON = 200;

/** Without the scheduler's note on preemption, which repeats the count. */
function reasonsIn(message: string): string {
  const [reasons = ''] = message
    .replace(/^\d+\/\d+ nodes are available: /, '')
    .split(/\.(?: preemption:| no new claims|$)/);
  return truncate(reasons, LONGEST_REASON);
}

export const unschedulable: Cause = {
  id: 'unschedulable',
  blames: 'platform',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'scheduling');
    if (!obstacle) return null;
    const { reason } = obstacle.data;
    const line = facts.find('line');
    if (reason === 'Pending' && !line) {
      const advice = "Check that the scheduler runs, and the pod's schedulerName.";
      return { support: 'sign', for: [obstacle], summary: 'No scheduler has looked at the pod.', advice };
    }
    if (reason === 'SchedulingGated') {
      const advice = 'Look at the controller that should remove its schedulingGates.';
      return { support: 'proof', for: found(obstacle, line), summary: 'A scheduling gate holds the pod back.', advice };
    }
    const lead = obstacle.subject?.pod.node ? `Its node rejected the pod (${reason})` : 'No node can take the pod';
    return {
      support: 'proof',
      for: found(obstacle, line),
      summary: line?.origin === 'status' ? `${lead}: ${reasonsIn(line.data.text)}.` : `${lead}.`,
      advice: /PersistentVolume|volume/.test(line?.data.text ?? '')
        ? 'Look at its PersistentVolumeClaims, and at why they are not bound where it can run.'
        : "Fit the pod's requests, selectors and tolerations to the nodes, or add a node.",
    };
  },
};
