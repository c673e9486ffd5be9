import type { Operator } from '../operator';

const path = 'spec.override.statefulSet.spec.template.spec.{containers}[name={container}].{probe}Probe';

export const rabbitMq: Operator = {
  name: 'the RabbitMQ operator',
  group: 'rabbitmq.com',
  kind: 'RabbitmqCluster',
  strategy: 'replace',
  components: [
    { container: 'rabbitmq', path, resources: 'spec.resources', generated: ['startup', 'readiness'] },
    { path },
  ],
  pauses: [[['metadata', 'labels', 'rabbitmq.com/pauseReconciliation'], 'true']],
};
