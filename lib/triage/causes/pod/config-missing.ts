import { found, lineThat } from '../../facts/queries';
import type { CauseMatcher } from '../cause';

const KINDS: Record<string, string> = {
  secret: 'Secret',
  configmap: 'ConfigMap',
  persistentvolumeclaim: 'PersistentVolumeClaim',
};
/** The kubelet's two ways to name it: `secret "db"`, and `key url in Secret shop/db`. */
const OBJECT = /^(?:key (?<key>\S+) in )?(?<kind>\w+) (?:"|[^/"]+\/)(?<name>[^"]+)/;

export const configMissing: CauseMatcher = {
  id: 'config-missing',
  blames: 'config',
  explains: ['unschedulable'],
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => ['config', 'volume', 'scheduling'].includes(stage));
    const line = lineThat(facts, 'missing-object');
    if (!obstacle || (obstacle.data.stage === 'scheduling' && !line)) return null;
    const { key, kind: written = '', name } = OBJECT.exec(line?.data.name ?? '')?.groups ?? {};
    const kind = KINDS[written.toLowerCase()];
    if (kind && name) {
      return {
        support: 'proof',
        for: found(obstacle, line),
        suspects: [{ kind, namespace: facts.observation.container.workload.ref.namespace, name }],
        summary: key ? `${kind} ${name} has no key ${key}.` : `${kind} ${name} does not exist.`,
        advice: `${key ? 'Add the key' : `Create the ${kind}`}, or correct the reference. The pod then starts by itself.`,
      };
    }
    const { stage, reason } = obstacle.data;
    return {
      support: line ? 'proof' : 'sign',
      for: found(obstacle, facts.find('line')),
      summary:
        stage === 'volume'
          ? `A volume cannot be mounted (${reason}).`
          : `The kubelet rejects the container's settings (${reason}).`,
      advice: stage === 'volume' ? 'Check the volume and its storage driver.' : 'Correct the pod template.',
    };
  },
};
