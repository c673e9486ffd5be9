import { capitalise } from '@/lib/model/format';
import type { HealthCheck, InstanceGroup } from '@/lib/model/health-check';
import { describeOutcome, unhealthyWindow } from '@/lib/model/health-check-what-if';

const HEALING: Record<InstanceGroup['autohealing'], string> = {
  on: 'Autohealing',
  'report-only': 'Repairs are off',
  off: 'No autohealing',
  unknown: 'Autohealing unknown',
};

export function describeUse({ group, check }: HealthCheck): string {
  const balances = Boolean(check?.loadBalancers.length);
  if (group) return `${HEALING[group.autohealing]}${balances ? ', and a load balancer' : ''}`;
  return balances ? 'Load balancer' : 'No user in its folder';
}

/** What follows when a running app hangs. */
export function describeHang(healthCheck: HealthCheck): string {
  if (healthCheck.group?.autohealing === 'off') return 'The VM is never recreated';
  const window = unhealthyWindow(healthCheck, 'hang');
  return window ? capitalise(describeOutcome(healthCheck, window)) : 'The outcome is unknown';
}

/** Without the provider's prefix, which every resource has. */
export function shortName(address: string): string {
  return address.replace(/^google_compute_/, '');
}
