import type { Operator } from '../operator';

export const openTelemetry: Operator = {
  name: 'the OpenTelemetry operator',
  group: 'opentelemetry.io',
  kind: 'OpenTelemetryCollector',
  strategy: 'merge',
  keepsZero: true,
  components: [
    { container: 'otc-container', noun: 'collector', path: 'spec.{probe}Probe', resources: 'spec.resources' },
  ],
  whyNoProbe:
    'A collector gets probes only when its config defines the health_check extension, and lists it under service.extensions.',
  pauses: [[['spec', 'managementState'], 'unmanaged']],
};
