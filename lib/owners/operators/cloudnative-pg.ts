import type { Operator } from '../operator';

export const cloudNativePg: Operator = {
  name: 'CloudNativePG',
  group: 'postgresql.cnpg.io',
  kind: 'Cluster',
  strategy: 'merge',
  components: [
    {
      container: 'postgres',
      noun: 'instance',
      path: 'spec.probes.{probe}',
      resources: 'spec.resources',
      derivesThreshold: true,
    },
  ],
  pauses: [
    [['metadata', 'annotations', 'cnpg.io/reconciliationLoop'], 'disabled'],
    [['metadata', 'annotations', 'cnpg.io/reconcilePodSpec'], 'disabled'],
  ],
  downtime: 'The update ends with a restart or a switchover of the primary, which interrupts writes.',
};
