import type { Operator } from '../operator';

const group = 'serving.knative.dev';
const path = 'spec.template.spec.containers[name={container}].{probe}Probe';
const KNATIVE = {
  name: 'Knative',
  group,
  strategy: 'replace',
  components: [
    { container: 'queue-proxy', path, probes: [] },
    { path, resources: 'spec.template.spec.containers[name={container}].resources' },
  ],
  manual:
    'A change there creates a new Revision, and you must choose its name and traffic. Knative runs a readiness probe from queue-proxy, unless it is a command.',
} as const;
const revision = { group, kind: 'Revision' };
const configuration = { group, kind: 'Configuration' };

export const knative: Operator[] = [
  { ...KNATIVE, kind: 'Service', link: { from: [revision, configuration], nameLabel: `${group}/service` } },
  { ...KNATIVE, kind: 'Configuration', link: { from: [revision], nameLabel: `${group}/configuration` } },
];
