import type {
  AutoscalerRecord,
  BudgetRecord,
  RelatedRecord,
  IngressRecord,
  LabelRequirement,
  Labels,
  ObjectRef,
  ServiceRecord,
} from '../model/kubernetes/records';
import type { Service, RelatedObjects } from '../model/kubernetes/workload';
import { MultiMap } from '../model/collections/multimap';
import { ofSameEnvironment, type WorkloadFiles } from './environment';
import { SelectorIndex } from './selector-index';

export const EVERY_NAMESPACE = '';

// Controllers add labels that no template has, and Services select by them to reach some of a workload's pods.
const POD_NAME = 'statefulset.kubernetes.io/pod-name';
const SUBSET_LABELS = [
  'pod-template-hash',
  'rollouts-pod-template-hash',
  'controller-revision-hash',
  'apps.kubernetes.io/pod-index',
];

/** With what tells one pod of a workload from another taken out. */
function ofWholeWorkload(labels: Labels): Labels {
  return Object.fromEntries(
    Object.entries(labels)
      .filter(([key]) => !SUBSET_LABELS.includes(key))
      .map(([key, value]) => [key, key === POD_NAME ? value.replace(/-\d{1,9}$/, '') : value]),
  );
}

function addedByController({ kind, name }: ObjectRef): Labels {
  if (kind === 'StatefulSet') return { [POD_NAME]: name };
  return kind === 'DeploymentConfig' ? { deploymentconfig: name } : {};
}

function meets(labels: Labels, { key, operator, values }: LabelRequirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  return (value !== undefined && values.includes(value)) === (operator === 'In');
}

function ownByName<Record extends RelatedRecord>(records: Record[], where: WorkloadFiles): Record[] {
  return ofSameEnvironment(records, where).sort((a, b) => (a.ref.name < b.ref.name ? -1 : 1));
}

/** Services, Ingresses, disruption budgets and autoscalers, by the workloads that they concern. */
export class RelatedIndex {
  readonly #services = new SelectorIndex<ServiceRecord>();
  readonly #budgets = new SelectorIndex<BudgetRecord>();
  readonly #ingresses = new MultiMap<string, IngressRecord>();
  readonly #autoscalers = new MultiMap<string, AutoscalerRecord>();
  /** By namespace: the signs that its Services can be seen. Files that hold none may just have left them out. */
  readonly #serviceEvidence = new MultiMap<string, RelatedRecord>();

  index(record: RelatedRecord, action: 'add' | 'delete'): void {
    const { namespace } = record.ref;
    switch (record.type) {
      case 'service-list':
        return this.#serviceEvidence[action](namespace, record);
      case 'service': {
        const selector = ofWholeWorkload(record.selector);
        if (Object.keys(selector).length > 0) this.#services.index(namespace, selector, record, action);
        return this.#serviceEvidence[action](namespace, record);
      }
      case 'ingress':
        for (const service of record.services) this.#ingresses[action](`${namespace}/${service}`, record);
        return;
      case 'budget':
        if (record.selector) this.#budgets.index(namespace, record.selector.labels, record, action);
        return;
      case 'autoscaler':
        return this.#autoscalers[action](`${namespace}/${record.target.kind}/${record.target.name}`, record);
    }
  }

  /** `sameNameFiles` are the files of all the workloads of its name. */
  of(workload: ObjectRef, labels: Labels | null, sameNameFiles?: readonly string[]): RelatedObjects {
    const { namespace, kind, name, file } = workload;
    const where = { file, sameNameFiles };
    const autoscalers = ownByName(this.#autoscalers.get(`${namespace}/${kind}/${name}`), where);
    if (!labels) return { services: null, budgets: [], autoscalers };
    const budgets = ownByName(this.#budgets.selecting(namespace, labels), where).filter(({ selector }) =>
      selector?.requirements.every((requirement) => meets(labels, requirement)),
    );
    const seen = this.#serviceEvidence.has(namespace) || this.#serviceEvidence.has(EVERY_NAMESPACE);
    return { services: seen ? this.#servicesOf(workload, labels, where) : null, budgets, autoscalers };
  }

  #servicesOf(workload: ObjectRef, labels: Labels, where: WorkloadFiles): Service[] | null {
    const all = { ...ofWholeWorkload(labels), ...addedByController(workload) };
    const selecting = this.#services.selecting(workload.namespace, all);
    const own = ownByName(selecting, where);
    // Another environment's Service suggests that this one has one too, which the files leave out.
    if (own.length === 0 && selecting.length > 0) return null;
    return own.map(({ ref, serviceType, clusterIp, ports, publishesUnready, headless }) => {
      const ingresses = ownByName(this.#ingresses.get(`${ref.namespace}/${ref.name}`), where);
      return {
        name: ref.name,
        type: serviceType,
        clusterIp,
        ports,
        publishesUnready,
        headless,
        ingresses: ingresses.map((ingress) => ingress.ref.name),
        hosts: ingresses.flatMap(({ hosts }) => hosts),
      };
    });
  }
}
