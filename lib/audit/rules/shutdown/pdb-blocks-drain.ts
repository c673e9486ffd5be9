import { isMain } from '../../pod';
import type { Rule } from '../../rule';

export const pdbBlocksDrain: Rule = {
  id: 'pdb-blocks-drain',
  title: 'Unready pods can block a node drain',
  severity: 'info',
  description:
    'The PodDisruptionBudget sets no `unhealthyPodEvictionPolicy`. While too few pods are ready, even the unready ones cannot be evicted. The severity is warning while pods are down.',
  advice:
    'Set `unhealthyPodEvictionPolicy` to AlwaysAllow, or to IfHealthyBudget if an unready pod holds data that must stay.',
  peers: ['kube-linter pdb-unhealthy-pod-eviction-policy'],
  check({ container, observed: { trouble } }) {
    const budget = container.workload.budgets.find(({ unhealthyPodEvictionPolicy }) => !unhealthyPodEvictionPolicy);
    if (!budget || !isMain(container)) return null;
    const down = trouble === 'restarting' || trouble === 'unready';
    return {
      probe: null,
      message: `When too few pods are ready, PodDisruptionBudget ${budget.ref.name} also blocks the eviction of unready pods, and a node drain waits for them.`,
      ...(down && { severity: 'warning', evidence: `Pods are ${trouble} now.` }),
    };
  },
};
