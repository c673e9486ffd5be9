import type { IncidentRoot } from '../../../model/api/incident';
import { found } from '../../facts/queries';
import type { CauseMatcher } from '../cause';

/** How the API server names what refused a pod. */
const REFUSERS: [RegExp, kind: string, advice: string][] = [
  [
    /(?:exceeded|failed) quota: ([\w.-]{1,253})/,
    'ResourceQuota',
    'Raise the quota, or change the pod to fit within it.',
  ],
  [
    /(?:admission|calling) webhook "([^"]{1,253})"/,
    'Webhook',
    'Change the pod to meet that policy, or fix the webhook.',
  ],
  [/ValidatingAdmissionPolicy '([^']{1,253})'/, 'ValidatingAdmissionPolicy', 'Change the pod to meet that policy.'],
  [
    /violates PodSecurity "([^"]{1,63})"/,
    'PodSecurity',
    "Change the pod's securityContext to meet the namespace's Pod Security level.",
  ],
  [/serviceaccount "([^"]{1,253})" not found/, 'ServiceAccount', 'Create the ServiceAccount, or use one that exists.'],
];

export const admission: CauseMatcher = {
  id: 'admission',
  blames: 'config',
  match(facts) {
    const obstacle = facts.find('obstacle', ({ stage }) => stage === 'admission');
    if (!obstacle) return null;
    const line = facts.find('line');
    const { namespace } = facts.observation.container.workload.ref;
    const [pattern, kind, advice] = REFUSERS.find(([refuser]) => refuser.test(line?.data.text ?? '')) ?? [];
    const name = pattern?.exec(line?.data.text ?? '')?.[1];
    const clusterWide = kind === 'Webhook' || kind === 'ValidatingAdmissionPolicy';
    const suspect: IncidentRoot | undefined =
      kind && name ? { kind, ...(!clusterWide && { namespace }), name } : undefined;
    const why =
      kind === 'ServiceAccount'
        ? `: ServiceAccount ${name} does not exist`
        : suspect
          ? `, because of ${kind} ${name}`
          : '';
    return {
      support: 'proof',
      for: found(obstacle, line),
      suspects: suspect && [suspect],
      summary: `The API server refuses to create the workload's pods${why}.`,
      advice: advice ?? "Change the pod to meet the namespace's LimitRanges and policies.",
    };
  },
};
