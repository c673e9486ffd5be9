import type { Component, Operator } from '../operator';

const ECK = {
  name: 'ECK',
  strategy: 'replace',
  caveat: 'The whole probe is copied into the resource, so operator upgrades no longer update its handler.',
  pauses: [
    [['metadata', 'annotations', 'eck.k8s.elastic.co/managed'], 'false'],
    [['metadata', 'annotations', 'eck.k8s.elastic.co/pause-orchestration'], 'true'],
  ],
} as const;

function components(container: string, within: string, workloadPrefix?: string): Component[] {
  const any = {
    within,
    workloadPrefix,
    path: `${within}.podTemplate.spec.{containers}[name={container}].{probe}Probe`,
    resources: `${within}.podTemplate.spec.{containers}[name={container}].resources`,
  };
  return [{ ...any, container, generated: ['readiness'] }, any];
}

export const eck: Operator[] = [
  {
    ...ECK,
    group: 'elasticsearch.k8s.elastic.co',
    kind: 'Elasticsearch',
    components: components('elasticsearch', 'spec.nodeSets[name={part}]', '{name}-es-'),
  },
  { ...ECK, group: 'kibana.k8s.elastic.co', kind: 'Kibana', components: components('kibana', 'spec') },
];
