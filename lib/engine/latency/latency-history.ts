import type { Database } from '../../history/database';
import { LatencyStore, type LatencyReader, type SampleName } from '../../history/latency-store';
import { addSpans, type Span } from '../../history/merge-spans';
import { settleRetention } from '../../history/retention';
import { DAY_MS } from '../../model/durations';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { LatencySpan } from '../../model/probe/evidence';
import type { ProbeType } from '../../model/probe/probe';
import type { Source } from '../../sources/source';
import { seriesOf } from '../history/series-of';
import { sampleDigest } from './samples';

export interface ContainerProbe {
  container: WorkloadContainer;
  probe: ProbeType;
}

function nameOf({ container, probe }: ContainerProbe, reader: LatencyReader): SampleName {
  return { probe, reader, digest: sampleDigest(container.spec, probe) };
}

/** The latency of one source's probes. Nothing is cached, so servers that share a database agree. */
export class LatencyHistory {
  readonly #source: Source;
  readonly #database: Database;
  readonly #store: LatencyStore;
  readonly #askedDays: number | undefined;
  readonly #listeners: ((containerId: string) => void)[] = [];
  #days: number | undefined;

  constructor(source: Source, database: Database, days: number | undefined) {
    this.#source = source;
    this.#database = database;
    this.#store = new LatencyStore(database);
    this.#askedDays = days;
  }

  /** Oldest first, and of its present image and handlers. */
  of(container: WorkloadContainer): LatencySpan[] {
    if (!this.#source.identity()) return [];
    const present = new Map<string, LatencySpan[]>();
    for (const { probe, reader, digest, spans } of this.#store.all(seriesOf(this.#source, container))) {
      const origin = reader === 'test' ? 'test' : 'metrics';
      // The kubelets and Prometheus count the same attempts, so only the one that was read last is used.
      const key = `${probe} ${origin}`;
      if (spans.length === 0 || present.has(key) || digest !== sampleDigest(container.spec, probe)) continue;
      present.set(
        key,
        spans.map((span) => ({ probe, origin, ...span })),
      );
    }
    const horizon = present.size > 0 ? this.horizon() : 0;
    return [...present.values()]
      .flat()
      .filter(({ to }) => to >= horizon)
      .sort((a, b) => a.from - b.from);
  }

  onUpdate(listener: (containerId: string) => void): void {
    this.#listeners.push(listener);
  }

  /** Null if that reader has never added to the present sample. */
  readUntil(subject: ContainerProbe, reader: LatencyReader): number | null {
    return this.#store.until(seriesOf(this.#source, subject.container), nameOf(subject, reader));
  }

  /** Leaves out the spans that touch a recorded disturbance. */
  add(subject: ContainerProbe, reader: LatencyReader, spans: Span[], until: number): void {
    const [series, name] = [seriesOf(this.#source, subject.container), nameOf(subject, reader)];
    const disturbances = this.#store.disturbances(series);
    const added = spans
      .filter(({ responses, failed }) => responses.length + failed > 0)
      .filter(({ from, to }) => !disturbances.some(({ since, until }) => since < to && from < until));
    const horizon = this.horizon();
    this.#database.write(() => {
      const kept = this.#store.find(series, name)?.spans.filter(({ to }) => to >= horizon) ?? [];
      this.#store.save(series, { ...name, until, spans: addSpans(kept, added) });
    });
    if (added.length > 0) for (const listener of this.#listeners) listener(subject.container.id);
  }

  /** Nothing from before this time is kept. */
  horizon(): number {
    const cluster = this.#source.identity();
    if (cluster && !this.#database.problem) this.#days ??= settleRetention(this.#database, cluster, this.#askedDays);
    return this.#days === undefined ? 0 : Math.floor(this.#source.now()) - this.#days * DAY_MS;
  }

  /** So that what gave nothing is read again from the beginning. */
  forgetEmpty(): void {
    const cluster = this.#source.identity();
    if (cluster) this.#store.removeEmpty(cluster);
  }

  prune(): void {
    const cluster = this.#source.identity();
    // Another server may have changed the retention.
    this.#days = undefined;
    if (cluster) this.#store.removeBefore(cluster, this.horizon());
  }
}
