import { setTimeout } from 'node:timers/promises';
import { NAMESPACES, PODS_PER_WORKLOAD } from '../../lab/fleet/workload';
import type { LabClient } from './lab-client';

const WRITERS = 48;
/** A prime, so that steps of it visit every workload before any comes again. */
const STRIDE = 7919;

interface Pod {
  metadata: { name: string; labels: object; ownerReferences: object[] };
  spec: object;
  status: { conditions: object[]; containerStatuses: { restartCount: number }[] };
}

function podPath(workload: number, replica: number): string {
  return `/api/v1/namespaces/${NAMESPACES[workload % NAMESPACES.length]}/pods/service-${workload}-5d4f8-${replica}`;
}

/** Starts `write` so many times a second for as long as `work` takes. Resolves to the rate that was reached. */
async function pace(
  perSecond: number,
  write: (turn: number) => Promise<void>,
  work: Promise<unknown>,
): Promise<number> {
  const startedAt = performance.now();
  let [turns, done, over] = [0, 0, false];
  const writer = async (): Promise<void> => {
    while (!over) {
      const turn = turns++;
      await setTimeout(Math.max(0, startedAt + (1000 * turn) / perSecond - performance.now()));
      await write(turn);
      done++;
    }
  };
  const rate = work.then(() => (1000 * done) / (performance.now() - startedAt)).finally(() => (over = true));
  const [reached] = await Promise.all([rate, ...Array.from({ length: WRITERS }, writer)]);
  return reached;
}

/** Writes to the pods of `lab-load`, all over the fleet, and leaves it with as many as it had. */
export class Churn {
  readonly #client: LabClient;
  readonly #workloads: number;

  constructor(client: LabClient, pods: number) {
    this.#client = client;
    this.#workloads = Math.floor(pods / PODS_PER_WORKLOAD);
  }

  /** Each update moves the time of a pod's readiness, which Probedeck keeps and so cannot ignore. */
  updateDuring(perSecond: number, work: Promise<unknown>): Promise<number> {
    return pace(perSecond, (turn) => this.#update(turn), work);
  }

  /** Pods are deleted and made again, with new UIDs. Only in odd workloads: events point at some of the others. */
  replaceDuring(perSecond: number, work: Promise<unknown>): Promise<number> {
    return pace(perSecond, (turn) => this.#replace(turn), work);
  }

  /** Gives the first pod's first container one more restart. Says when that was sent, and when a bare watch has it. */
  async restart(): Promise<{ sentAt: number; heardAt: Promise<number> }> {
    const path = podPath(0, 0);
    const restartsOf = ({ status }: Pod): number => status.containerStatuses[0]?.restartCount ?? 0;
    const value = restartsOf(await this.#client.send<Pod>('GET', path)) + 1;
    const { heardAt } = await this.#client.watchFor<Pod>(path, (pod) => restartsOf(pod) >= value);
    const sentAt = performance.now();
    await this.#setStatus(path, 'containerStatuses/0/restartCount', value);
    return { sentAt, heardAt };
  }

  #placeOf(turn: number): [workload: number, replica: number] {
    return [(turn * STRIDE) % this.#workloads, Math.floor(turn / this.#workloads) % PODS_PER_WORKLOAD];
  }

  async #update(turn: number): Promise<void> {
    // Long ago, so that nothing seems to flap.
    const time = new Date(Date.now() - 3_600_000).toISOString();
    await this.#setStatus(podPath(...this.#placeOf(turn)), 'conditions/3/lastTransitionTime', time);
  }

  async #replace(turn: number): Promise<void> {
    const [workload, replica] = this.#placeOf(turn);
    const path = podPath(workload % 2 === 0 ? (workload + 1) % this.#workloads : workload, replica);
    const { metadata, spec, status } = await this.#client.send<Pod>('DELETE', `${path}?gracePeriodSeconds=0`);
    const { name, labels, ownerReferences } = metadata;
    const pod = { metadata: { name, labels, ownerReferences }, spec };
    const made = await this.#client.send<Pod>('POST', path.slice(0, path.lastIndexOf('/')), pod);
    await this.#client.send('PUT', `${path}/status`, { ...made, status });
  }

  async #setStatus(pod: string, field: string, value: unknown): Promise<void> {
    await this.#client.send('PATCH', `${pod}/status`, [{ op: 'replace', path: `/status/${field}`, value }]);
  }
}
