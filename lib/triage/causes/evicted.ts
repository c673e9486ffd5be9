import { found } from '../facts/questions';
import type { Cause } from './cause';

export const evicted: Cause = {
  id: 'evicted',
  blames: 'config',
  explains: ['node-pressure'],
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'eviction');
    const line = facts.find('line', ({ text }) => /exceed(?:s|ed) (?:the|its) .{0,40}limit/.test(text));
    if (!obstacle || !line) return null;
    return {
      support: 'proof',
      for: found(obstacle, line),
      reason: 'disk-full',
      summary: 'The kubelet evicted the pod for using more local storage than its limit.',
      advice: "Raise its ephemeral-storage limit or its emptyDir's sizeLimit, or have it write less.",
    };
  },
};
