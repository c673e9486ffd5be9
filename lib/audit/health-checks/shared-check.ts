import { listSome } from '../../model/text/format';
import { recreatesVms } from '../../model/health-check/health-check';
import type { CheckRule } from './rule';

export const sharedCheck: CheckRule = {
  id: 'gce-shared-check',
  title: 'One check for autohealing and a load balancer',
  severity: 'warning',
  description:
    "A load balancer's check should act quickly, since it only moves traffic. Autohealing should be slow, since it recreates the VM. With one check for both, an overloaded VM is recreated when it only needed less traffic.",
  advice: 'Give autohealing a separate check that tolerates more failures.',
  check(healthCheck) {
    const balancers = healthCheck.check?.loadBalancers ?? [];
    if (!recreatesVms(healthCheck) || balancers.length === 0) return [];
    const message = `This check is also used by ${listSome(balancers, 3)}, so a VM that stops getting traffic is also recreated.`;
    return [{ about: 'check', message }];
  },
};
