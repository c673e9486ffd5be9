import { isMain, runsToCompletion, siblingsOf } from '../../pod';
import type { Rule } from '../../rule';
import { hpaCountsWarmUp } from '../startup/hpa-counts-warm-up';
import { noProbes } from '../no-probes';
import { noReadiness } from './no-readiness';

export const ungatedRollout: Rule = {
  id: 'ungated-rollout',
  title: 'Pod has no readiness probe',
  severity: 'info',
  description:
    'No container of the pod has a readiness probe. No Service is known to need one, but rollouts and PodDisruptionBudgets also depend on readiness.',
  advice: 'Add a readiness probe, if the app can report whether it works.',
  peers: [
    'Polaris readinessProbeMissing',
    'kube-linter no-readiness-probe',
    'Checkov CKV_K8S_9',
    'Popeye 104',
    'Gatekeeper K8sRequiredProbes',
  ],
  differs:
    'Those tools require a readiness probe on every container. Probedeck does not require one on a sidecar, because it could stop traffic to the whole pod: see `sidecar-gates-traffic`. kube-score requires none without a Service.',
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
      message: `With no readiness probe, the pod is ready whenever it runs, so ${trusting}${services ? '' : ' (and any Service that selects the pod)'} counts a broken pod as available.`,
    };
  },
};
