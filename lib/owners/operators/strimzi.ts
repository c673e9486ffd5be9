import type { Component, Operator } from '../operator';

const STRIMZI = {
  name: 'Strimzi',
  group: 'kafka.strimzi.io',
  strategy: 'numbers',
  link: {
    from: [
      { group: 'kafka.strimzi.io', kind: 'KafkaNodePool' },
      { group: 'core.strimzi.io', kind: 'StrimziPodSet' },
    ],
    nameLabel: 'strimzi.io/cluster',
    kindLabel: 'strimzi.io/kind',
  },
  pauses: [[['metadata', 'annotations', 'strimzi.io/pause-reconciliation'], 'true']],
} as const;

/** The parent must exist: to create `spec.cruiseControl` would deploy that component. */
function component(container: string, within: string): Component {
  return {
    container,
    within,
    path: `${within}.{probe}Probe`,
    resources: `${within}.resources`,
    probes: ['liveness', 'readiness'],
  };
}

export const strimzi: Operator[] = [
  {
    ...STRIMZI,
    kind: 'Kafka',
    components: [
      { ...component('kafka', 'spec.kafka'), noun: 'Kafka node', resources: 'spec.resources of its KafkaNodePool' },
      {
        ...component('topic-operator', 'spec.entityOperator.topicOperator'),
        probes: ['startup', 'liveness', 'readiness'],
      },
      component('user-operator', 'spec.entityOperator.userOperator'),
      component('cruise-control', 'spec.cruiseControl'),
      component('{name}-kafka-exporter', 'spec.kafkaExporter'),
    ],
  },
  { ...STRIMZI, kind: 'KafkaConnect', components: [component('{name}-connect', 'spec')] },
  { ...STRIMZI, kind: 'KafkaMirrorMaker2', components: [component('{name}-mirrormaker2', 'spec')] },
  { ...STRIMZI, kind: 'KafkaBridge', components: [component('{name}-bridge', 'spec')] },
];
