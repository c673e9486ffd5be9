import { addReadiness } from '../../fixes';
import { isMain, runsToCompletion, siblingsOf } from '../../pod';
import type { Rule, RuleInput } from '../../rule';
import { gatedServices, routesTo } from '../../traffic';

/** A Service that selects the pod, where nothing shows which container it reaches and none has a readiness probe. */
function unclaimedService({ container }: RuleInput): string | undefined {
  const claimed = siblingsOf(container).some(
    (spec) => spec.probes.readiness || routesTo({ ...container, spec }).length > 0,
  );
  return isMain(container) && !claimed ? gatedServices(container)[0]?.name : undefined;
}

export const noReadiness: Rule = {
  id: 'no-readiness',
  title: 'Container gets traffic with no readiness probe',
  severity: 'warning',
  description:
    'A Service targets a port of this container, which has no readiness probe. A probe on another container of the pod does not count. The severity is info when the port is for metrics, and a metrics sidecar is not reported: its readiness probe could stop traffic to the whole pod.',
  advice:
    'Add a readiness probe. The fix checks that the port is open; an endpoint that reports when the app can serve is better.',
  hazards: [22],
  peers: [
    'kube-score pod-probes',
    'Polaris readinessProbeMissing',
    'kube-linter no-readiness-probe',
    'Checkov CKV_K8S_9',
    'Popeye 104',
    'kubectl-probes no-readiness-probe',
  ],
  differs:
    'kube-score calls this critical. Here it is a warning, because a pod that has started still serves requests.',
  check(subject) {
    const {
      container,
      probes,
      routes: [route],
    } = subject;
    if (probes.readiness || runsToCompletion(container)) return null;
    if (route?.metrics && siblingsOf(container).length > 0) return null;
    const service = route?.service.name ?? unclaimedService(subject);
    if (!service) return null;
    const when = probes.startup
      ? 'for as long as the container runs, even when the app cannot respond'
      : 'as soon as the container starts, before the app can respond';
    return {
      probe: 'readiness',
      severity: route?.metrics ? 'info' : 'warning',
      message: `Service ${service} sends ${route?.metrics ? 'scrapes' : 'requests'} to ${route ? `port ${route.target}` : 'the pod'} ${when}.`,
      fix: addReadiness(subject),
    };
  },
};
