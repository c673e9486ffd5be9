import { holdsExpression } from '../../../model/health-check/expression';
import type { Labels, ServiceRecord, WorkloadRecord } from '../../../model/kubernetes/records';

/** A Service's selector, or a pod's labels. An expression means something only in its own folder. */
export interface Labelled {
  namespace: string;
  labels: Labels;
  folder: string;
  hasExpression: boolean;
}

export function labelled(record: ServiceRecord | WorkloadRecord, folder: string): Labelled {
  const { namespace } = record.ref;
  const labels = (record.type === 'service' ? record.selector : record.template.traits?.labels) ?? {};
  return {
    namespace,
    labels,
    folder,
    hasExpression: [namespace, ...Object.entries(labels).flat()].some(holdsExpression),
  };
}

function readsAsSelecting(service: Labelled, pod: Labelled): boolean {
  const same = Object.entries(service.labels).every(([key, value]) => pod.labels[key] === value);
  return same && service.namespace === pod.namespace;
}

function mayBeSame(a: string, b: string | undefined): boolean {
  return a === b || (b !== undefined && (holdsExpression(a) || holdsExpression(b)));
}

function maySelect(service: Labelled, pod: Labelled): boolean {
  const mayHaveAny = Object.keys(pod.labels).some(holdsExpression);
  const mayHave = ([key, value]: [string, string]): boolean =>
    mayHaveAny || holdsExpression(key) || mayBeSame(value, pod.labels[key]);
  return mayBeSame(service.namespace, pod.namespace) && Object.entries(service.labels).every(mayHave);
}

/** Returns a test of whether expressions make it unknown which of these Services select a pod. */
export function unknownSelectionTest(services: Labelled[]): (pod: Labelled) => boolean {
  const selecting = services.filter(({ labels }) => Object.keys(labels).length > 0);
  const withExpressions = selecting.filter(({ hasExpression }) => hasExpression);
  return (pod) => {
    const open = pod.hasExpression ? selecting : withExpressions;
    if (withExpressions.some((service) => service.folder !== pod.folder && readsAsSelecting(service, pod))) return true;
    if (!open.some((service) => service.folder === pod.folder && maySelect(service, pod))) return false;
    return !selecting.some((service) => readsAsSelecting(service, pod));
  };
}
