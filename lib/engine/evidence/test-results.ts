import type { Database } from '../../history/database';
import { TestStore, type StoredTest } from '../../history/test-store';
import { isProbedeckError } from '../../model/api/errors';
import type { ClusterIdentity } from '../../model/kubernetes/records';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { ProbeTest } from '../../model/probe/probe-test';
import type { Source } from '../../sources/source';
import { seriesOf } from '../history/series-of';

const KEPT_PER_CONTAINER = 5;
const KEPT_FOR_MS = 60 * 60_000;

function buildOf({ workload, spec }: WorkloadContainer): string {
  return `${workload.ref.uid} ${workload.record?.template.fingerprint ?? spec.image}`;
}

/** Its samples so far still count. */
function asEnded(test: ProbeTest): ProbeTest {
  if (test.state === 'done' || test.state === 'failed') return test;
  return { ...test, state: 'failed', note: 'Probedeck stopped before the test ended.' };
}

/** A test is of use during an incident even if it cannot be stored. The status page reports the storage problem. */
export function unlessStorageFails(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isProbedeckError(error, 'storage')) throw error;
  }
}

/** The recent probe tests of one source. Every assessment asks for them, so the database is read only once. */
export class TestResults {
  readonly #source: Source;
  readonly #store: TestStore;
  /** By container, newest first. */
  #cache: Map<string, StoredTest[]> | undefined;

  constructor(source: Source, database: Database) {
    this.#source = source;
    this.#store = new TestStore(database);
  }

  /** Newest first, and of the app as it is now. */
  of(container: WorkloadContainer): ProbeTest[] {
    const cluster = this.#source.identity();
    if (!cluster || this.#byContainer(cluster).size === 0) return [];
    return (this.#byContainer(cluster).get(seriesOf(this.#source, container).container) ?? [])
      .filter((stored) => stored.build === buildOf(container) && this.#isRecent(stored))
      .map(({ test }) => test);
  }

  save(container: WorkloadContainer, test: ProbeTest): void {
    const { cluster, container: name } = seriesOf(this.#source, container);
    const stored = { container: name, build: buildOf(container), test };
    const known = this.#byContainer(cluster).get(name) ?? [];
    const at = known.findIndex((each) => each.test.id === test.id);
    this.#byContainer(cluster).set(
      name,
      at < 0 ? [stored, ...known].slice(0, KEPT_PER_CONTAINER) : known.with(at, stored),
    );
    unlessStorageFails(() => this.#store.save(cluster, stored, KEPT_PER_CONTAINER));
  }

  forgetOld(): void {
    const cluster = this.#source.identity();
    if (!cluster || !this.#cache?.size) return;
    for (const [name, tests] of this.#cache) if (!tests.some((each) => this.#isRecent(each))) this.#cache.delete(name);
    unlessStorageFails(() => this.#store.removeUpTo(cluster, this.#source.now() - KEPT_FOR_MS));
  }

  #isRecent({ test }: StoredTest): boolean {
    return Date.parse(test.startedAt) > this.#source.now() - KEPT_FOR_MS;
  }

  #byContainer(cluster: ClusterIdentity): Map<string, StoredTest[]> {
    if (this.#cache) return this.#cache;
    const loaded = new Map<string, StoredTest[]>();
    for (const stored of this.#store.all(cluster))
      loaded.set(stored.container, [
        ...(loaded.get(stored.container) ?? []),
        { ...stored, test: asEnded(stored.test) },
      ]);
    return (this.#cache = loaded);
  }
}
