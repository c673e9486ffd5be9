import { found } from '../../facts/queries';
import { NO_PROBE_CHANGE, type CauseMatcher } from '../cause';

export const hookFailed: CauseMatcher = {
  id: 'hook-failed',
  blames: 'config',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'hook');
    const ending = facts.find('ending', ({ by }) => by === 'hook');
    if (!obstacle && !ending) return null;
    return {
      support: obstacle || ending?.data.certain ? 'proof' : 'sign',
      for: found(
        obstacle,
        ending,
        facts.find('line', (_, origin) => origin !== 'log'),
      ),
      summary: 'The postStart hook fails, so the kubelet kills the container.',
      advice: `${NO_PROBE_CHANGE}: fix or remove the hook. The hook can run before the app has started.`,
    };
  },
};
