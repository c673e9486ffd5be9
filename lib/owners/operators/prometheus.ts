import type { Operator } from '../operator';

const SHARED = {
  name: 'prometheus-operator',
  group: 'monitoring.coreos.com',
  strategy: 'merge',
  mergesHandlers: true,
  pauses: [[['spec', 'paused'], true]],
} as const;
const path = 'spec.{containers}[name={container}].{probe}Probe';

export const prometheus: Operator[] = [
  {
    ...SHARED,
    kind: 'Prometheus',
    components: [
      { container: 'prometheus', path, resources: 'spec.resources', generated: ['startup', 'liveness', 'readiness'] },
      { path },
    ],
  },
  {
    ...SHARED,
    kind: 'Alertmanager',
    components: [
      { container: 'alertmanager', path, resources: 'spec.resources', generated: ['liveness', 'readiness'] },
      { path },
    ],
  },
];
