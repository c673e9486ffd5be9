import type { CheckRule } from './rule';

export const noAutohealing: CheckRule = {
  id: 'gce-no-autohealing',
  title: 'Instance group with no autohealing',
  severity: 'warning',
  description:
    'Without auto_healing_policies, a managed instance group replaces a VM that stops, but never one whose app hangs. Defining a health check is not enough.',
  advice:
    'Add auto_healing_policies, with a separate check that tolerates brief failures, and an initial delay that covers a slow start.',
  check({ group, check }) {
    if (group?.autohealing !== 'off') return [];
    const cause = check ? 'The group has a health check but no auto_healing_policies' : 'The group has no autohealing';
    return [{ about: 'group', message: `${cause}, so a VM whose app hangs is never recreated.` }];
  },
};
