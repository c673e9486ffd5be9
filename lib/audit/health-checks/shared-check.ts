import { listSome } from '../../model/text/format';
import { recreatesVms } from '../../model/health-check/health-check';
import type { CheckRule } from './rule';

export const sharedCheck: CheckRule = {
  id: 'gce-shared-check',
  title: 'One check for autohealing and a load balancer',
  severity: 'warning',
  description:
    "A load balancer's check should act quickly, since it only moves traffic. Autohealing should be slow, since it recreates the VM. With one check for both, an overloaded VM is recreated when it only needed a rest.",
  advice: 'Give autohealing a second, more patient check.',
  check(healthCheck) {
    const balancers = healthCheck.check?.loadBalancers ?? [];
    if (!recreatesVms(healthCheck) || balancers.length === 0) return [];
    const message = `This check also serves ${listSome(balancers, 3)}, so a VM that is taken out of traffic is recreated too.`;
    return [{ about: 'check', message }];
  },
};
