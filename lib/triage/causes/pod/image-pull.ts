import type { Reason } from '../../../model/api/verdict';
import { found } from '../../facts/queries';
import { callReasonOf } from '../../signatures/signature';
import type { CauseMatcher } from '../cause';

const REASONS: Partial<Record<Reason, [clause: string, advice: string]>> = {
  'not-found': ['the image does not exist', 'Correct the name or the tag, or push the image.'],
  login: [
    'the registry denies access',
    'Check imagePullSecrets and the image name. Registries also deny access to images that do not exist.',
  ],
  dns: ["the registry's name does not resolve", "Check the registry's name, and the nodes' DNS."],
  unreachable: ['the registry cannot be reached', 'Check that the registry is up and that the nodes can reach it.'],
  tls: ['the TLS connection to the registry fails', "Make the nodes trust the registry's certificate."],
  'rate-limit': ["the registry's rate limit is reached", 'Log in to the registry, or pull through a mirror.'],
  'disk-full': ["the node's disk is full", 'Free space on the node.'],
};
const OF_THE_REGISTRY: (Reason | undefined)[] = ['dns', 'unreachable', 'tls', 'rate-limit'];

function registryOf(image: string): string {
  return /^([^/]{1,253}[.:][^/]{1,253})\//.exec(image)?.[1] ?? 'Docker Hub';
}

export const imagePull: CauseMatcher = {
  id: 'image-pull',
  blames: 'config',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'image');
    if (!obstacle?.subject) return null;
    const { image } = obstacle.subject.spec;
    if (obstacle.data.reason === 'Pulling') {
      const summary = `The node has been pulling image ${image} for over five minutes.`;
      return { support: 'sign', for: [obstacle], summary, advice: "Check the image's size, and the registry." };
    }
    const line = facts.find('line');
    const means = line?.data.means;
    const reason = means ? (callReasonOf(means) ?? (means in REASONS ? (means as Reason) : undefined)) : undefined;
    const [clause, advice] = (reason && REASONS[reason]) ?? [
      obstacle.data.reason,
      "Check the image's name, and its registry.",
    ];
    return {
      support: 'proof',
      for: found(obstacle, line),
      reason,
      suspects: [
        OF_THE_REGISTRY.includes(reason)
          ? { kind: 'Registry', name: registryOf(image) }
          : { kind: 'Image', name: image },
      ],
      summary: `Cannot pull ${image}: ${clause}.`,
      advice,
    };
  },
};
