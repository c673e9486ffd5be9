import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import type { ContainerIndex } from '../indexes/container-index';
import type { Notifier } from '../notifier';
import type { EvidenceStore } from './evidence-store';

const LOGS_AT_ONCE = 5;
const MAX_PODS_MEASURED = 5;
/** A container's metrics are read for this long after someone had it on screen. */
const VIEWED_FOR_MS = 5 * 60_000;

/** Chooses the containers whose logs and metrics are worth reading, and reads them into the store. */
export class EvidenceCollector {
  readonly #index: ContainerIndex;
  readonly #evidence: EvidenceStore;
  readonly #notifier: Notifier;
  readonly #viewedAt = new Map<string, number>();

  constructor(index: ContainerIndex, evidence: EvidenceStore, notifier: Notifier) {
    this.#index = index;
    this.#evidence = evidence;
    this.#notifier = notifier;
  }

  markViewed(containerId: string): void {
    if (this.#evidence.metrics) this.#viewedAt.set(containerId, Date.now());
  }

  /** Reads a few of those that are due, and resolves to how many. */
  readLogs(): Promise<number> {
    const failing = this.#index.troubled().map(({ observation }) => observation);
    return this.#evidence.logs.read(failing, LOGS_AT_ONCE, (container) => this.#index.reassess(container));
  }

  /** For the containers whose change is being followed, those on screen, and those that are failing. */
  async readMetrics(followed: WorkloadContainer[]): Promise<void> {
    const { metrics } = this.#evidence;
    if (!metrics) return;
    for (const [id, at] of this.#viewedAt) if (Date.now() - at > VIEWED_FOR_MS) this.#viewedAt.delete(id);
    const onScreen = [...this.#viewedAt.keys()].flatMap((id) => this.#index.find(id)?.container ?? []);
    const some = (replicas: Replica[]): Replica[] => replicas.slice(0, MAX_PODS_MEASURED);
    const { problem } = metrics;
    await metrics.read([
      ...[...followed, ...onScreen].flatMap(({ replicas }) => some(replicas)),
      ...this.#index.troubled().flatMap(({ observation: { container, symptoms }, verdict }) => [
        ...some(symptoms.map(({ replica }) => replica)),
        // Older pods may have a higher limit, and so show how much it needs.
        ...(verdict.cause === 'oom' ? some(container.replicas.filter(({ outdated }) => outdated)) : []),
      ]),
    ]);
    if (problem !== metrics.problem) this.#notifier.note('status');
    for (const { workload } of onScreen) this.#notifier.noteIn(workload.ref.namespace, 'containers');
  }
}
