import { capitalise } from '@/lib/model/text/format';
import type { CheckField, HealthCheck, InstanceGroup } from '@/lib/model/health-check/health-check';
import { CHECK_LABELS } from '@/lib/model/health-check/text';
import { describeOutcome, unhealthyWindow } from '@/lib/model/health-check/what-if';

const HEALING: Record<InstanceGroup['autohealing'], string> = {
  on: 'Autohealing',
  'report-only': 'Repairs are off',
  off: 'No autohealing',
  unknown: 'Autohealing unknown',
};

export function describeUse({ group, check }: HealthCheck): string {
  const balances = Boolean(check?.loadBalancers.length);
  if (group) return `${HEALING[group.autohealing]}${balances ? ', and a load balancer' : ''}`;
  return balances ? 'Load balancer' : 'Not used in its folder';
}

/** What happens when a running app hangs, as a clause. */
export function describeHang(healthCheck: HealthCheck): string {
  if (healthCheck.group?.autohealing === 'off') return 'the VM is never recreated';
  const window = unhealthyWindow(healthCheck, 'hang');
  return window ? describeOutcome(healthCheck, window) : 'the outcome is unknown';
}

export function labelOf(field: CheckField): string {
  return CHECK_LABELS[field].replace(/^(?!gRPC)./, capitalise);
}
