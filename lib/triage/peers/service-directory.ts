import { MultiMap } from '../../model/collections/multimap';
import type { Workload, WorkloadContainer } from '../../model/kubernetes/workload';
import { representsPod } from '../symptoms/obstacle';

function keysOf({ ref, services }: Workload): string[] {
  // Where Services may not be read, one is most often named after its workload.
  if (!services) return [`${ref.namespace}/${ref.name}`];
  return services.flatMap(({ name, clusterIp }) => [`${ref.namespace}/${name}`, ...(clusterIp ? [clusterIp] : [])]);
}

/** In the order in which a pod's resolver tries them. A pod of a StatefulSet goes before its Service's name. */
function keysFor(namespace: string, host: string): string[] {
  const [first, second, third, ...rest] = host.replace(/\.svc(\..{0,253})?$/, '').split('.');
  if (rest.length > 0) return [host];
  if (third) return [`${third}/${second}`];
  return second ? [`${second}/${first}`, `${namespace}/${second}`] : [`${namespace}/${first}`];
}

/** The workloads behind each Service, by its name and its address. */
export class ServiceDirectory {
  readonly #workloads = new MultiMap<string, Workload>();

  index({ workload, spec }: WorkloadContainer, action: 'add' | 'delete'): void {
    if (!representsPod(workload.podSpec, spec.name)) return;
    for (const key of keysOf(workload)) this.#workloads[action](key, workload);
  }

  behind(namespace: string, host: string): Workload[] {
    const key = keysFor(namespace, host).find((candidate) => this.#workloads.has(candidate));
    return key === undefined ? [] : this.#workloads.get(key);
  }
}
