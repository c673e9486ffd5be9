import { isMain, runsToCompletion, siblingsOf } from '../pod';
import type { Rule } from '../rule';
import { hpaCountsWarmUp } from './hpa-counts-warm-up';
import { noProbes } from './no-probes';
import { noReadiness } from './no-readiness';

export const ungatedRollout: Rule = {
  id: 'ungated-rollout',
  title: 'Its pod has no readiness probe',
  severity: 'info',
  description:
    'No container of the pod has a readiness probe. No Service is seen to need one, but rollouts and PodDisruptionBudgets go by readiness too.',
  advice: 'Add a readiness probe, if the app can tell when it works.',
  peers: [
    'Polaris readinessProbeMissing',
    'kube-linter no-readiness-probe',
    'Checkov CKV_K8S_9',
    'Popeye 104',
    'Gatekeeper K8sRequiredProbes',
  ],
  differs:
    'Those ask for a readiness probe on every container. A helper is not asked for one here, since it would take the whole pod out of service: see `sidecar-gates-traffic`. kube-score asks for none without a Service.',
  yieldsTo: [noReadiness, hpaCountsWarmUp, noProbes],
  check({ container, probes }) {
    if (probes.readiness || !isMain(container) || runsToCompletion(container)) return null;
    if (siblingsOf(container).some((other) => other.probes.readiness)) return null;
    const {
      budgets: [budget],
      services,
    } = container.workload;
    const trusting = budget ? `PodDisruptionBudget ${budget.ref.name}` : 'a rollout';
    return {
      probe: 'readiness',
      message: `The pod is ready for as long as it runs, so ${trusting}${services ? '' : ', and any Service that selects it,'} counts on one that does not work.`,
    };
  },
};
