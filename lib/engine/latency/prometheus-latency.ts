import type { AssessedContainer } from '../../changes/lookup';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { isActive } from '../../model/kubernetes/records';
import { PROBE_TYPES, type ProbeType } from '../../model/probe/probe';
import { countOf, sumOf } from '../../model/text/format';
import type { PastTotalsReader, PodSelection } from '../../sources/metrics/metrics-reader';
import { escapeRegExp } from '../../sources/metrics/promql';
import { inSlices } from '../../sources/time-slices';
import { isDisturbed } from '../../tuning/disturbance';
import { earlierPodsOf } from './earlier-pods';
import { pastSpansOf, type PastRequest } from './past-spans';
import type { LatencyTools, Rotation } from './rotation';
import { runsSample } from './samples';

const HOUR_MS = 3_600_000;
const HISTORY_MS = 14 * 24 * HOUR_MS;
/** Of a larger workload, only this many of the oldest pods are read. */
const MAX_PODS = 20;
/** How many probes of single pods one query asks for, at 14 series each. A query of recent minutes takes four times that. */
const MAX_BATCH_SIZE = 100;
/** A probe is read again after the longer of these. */
const PAUSE_MS = { least: 30_000, forEachProbe: 30 };
/** No query begins later than this in a round. */
const TIME_LIMIT_MS = { next: 4000, all: 60_000 };

interface Due extends AssessedContainer {
  probe: ProbeType;
  key: string;
}

interface Batch {
  from: number;
  requests: (Due & PastRequest)[];
}

function selectionOf({ container, replicas, earlier }: PastRequest): PodSelection[] {
  const patterns = [...replicas.map(({ pod }) => escapeRegExp(pod.ref.name)), ...earlier.map(({ pattern }) => pattern)];
  return patterns.map((pattern) => ({ namespace: container.workload.ref.namespace, pattern }));
}

/** Reads 14 days of each probe once, and then what was added, for a few pods at a time. */
export class PrometheusLatency implements Rotation {
  readonly #reader: PastTotalsReader;
  readonly #tools: LatencyTools;
  #triedAt = new Map<string, number>();
  /** It shrinks while Prometheus fails, since its limits are not known. */
  #batchSize = MAX_BATCH_SIZE;

  constructor(reader: PastTotalsReader, tools: LatencyTools) {
    this.#reader = reader;
    this.#tools = tools;
  }

  async read(extent: 'next' | 'all'): Promise<void> {
    const { source, signal } = this.#tools;
    const [now, deadline] = [Math.floor(source.now()), performance.now() + TIME_LIMIT_MS[extent]];
    const all = await this.#longestUntriedFirst();
    const dueAt = now - Math.max(PAUSE_MS.least, PAUSE_MS.forEachProbe * all.length);
    const due = all.filter(({ key }) => extent === 'all' || (this.#triedAt.get(key) ?? 0) <= dueAt);
    while (due.length > 0 && performance.now() < deadline && !signal.aborted) {
      const batch = this.#nextBatch(due, now);
      try {
        await this.#readBatch(batch, now);
        this.#batchSize = Math.min(MAX_BATCH_SIZE, Math.ceil(this.#batchSize * 1.25));
        for (const { key } of due.splice(0, batch.requests.length)) this.#triedAt.set(key, now);
      } catch (error) {
        this.#batchSize = Math.ceil(Math.min(this.#batchSize, sumOf(batch.requests.map(sizeOf))) / 2);
        const isTooMuch = isProbedeckError(error, 'too-large') || isProbedeckError(error, 'rejected');
        if (isTooMuch && batch.requests.length > 1) continue;
        // Still due, but behind the others.
        for (const { key } of batch.requests) this.#triedAt.set(key, dueAt);
        throw error;
      }
    }
    if (extent === 'next' || due.length === 0) return;
    const left = `Prometheus was too slow to give the latency of ${countOf(due.length, 'probe')}.`;
    throw new ProbedeckError('too-large', `${left} Read fewer namespaces with -n.`);
  }

  async #longestUntriedFirst(): Promise<Due[]> {
    const { rows, latency } = this.#tools;
    const [all, triedAt]: [Due[], Map<string, number>] = [[], new Map()];
    await inSlices(rows(), ({ container, assessment }) => {
      for (const probe of PROBE_TYPES.filter((type) => container.spec.probes[type])) {
        const due = { container, assessment, probe, key: `${container.id} ${probe}` };
        triedAt.set(due.key, this.#triedAt.get(due.key) ?? latency.readUntil(due, 'prometheus') ?? 0);
        all.push(due);
      }
    });
    this.#triedAt = triedAt;
    const timeOf = ({ key }: Due): number => triedAt.get(key) ?? 0;
    return all.sort((a, b) => timeOf(a) - timeOf(b) || Number(!a.assessment) - Number(!b.assessment));
  }

  /** The first of `due`, as far as they were last read at the same time. */
  #nextBatch(due: Due[], now: number): Batch {
    const { latency } = this.#tools;
    const earliest = Math.max(latency.horizon(), now - HISTORY_MS);
    const batch: Batch = { from: earliest, requests: [] };
    let size = 0;
    for (const each of due) {
      const { container, probe } = each;
      const readUntil = latency.readUntil(each, 'prometheus');
      const from = Math.max(earliest, readUntil ?? 0);
      const isRecent = now - from < HOUR_MS;
      const running = container.replicas.filter(
        (replica) => isActive(replica.pod) && runsSample(container, replica, probe),
      );
      const replicas = running.sort((a, b) => a.pod.createdAt - b.pod.createdAt).slice(0, MAX_PODS);
      // Prometheus finds names in its index at once, but must try a pattern on every pod that it knows.
      const earlier = isRecent || running.length > MAX_PODS ? [] : earlierPodsOf(each);
      const request = { ...each, readUntil, replicas, earlier };
      size += sizeOf(request) / (isRecent ? 4 : 1);
      if (batch.requests.length > 0 && (from !== batch.from || size > this.#batchSize)) break;
      batch.from = from;
      batch.requests.push(request);
    }
    return batch;
  }

  async #readBatch({ from, requests }: Batch, now: number): Promise<void> {
    const { database, latency, signal } = this.#tools;
    const pods = requests.flatMap(selectionOf);
    if (pods.length === 0 || from >= now) return;
    const totals = await this.#reader.readBetween(pods, from, now);
    const record = (request: Due & PastRequest): void => {
      // Another server may have read the same time meanwhile.
      if (latency.readUntil(request, 'prometheus') !== request.readUntil) return;
      const until = isDisturbed(request.assessment) ? troubleSince(request) : now;
      const spans = pastSpansOf(request, totals).filter(({ to }) => to > from && to <= until);
      latency.add(request, 'prometheus', spans, now);
    };
    await inSlices(requests, (request) => database.write(() => record(request)), signal);
  }
}

function sizeOf({ replicas }: PastRequest): number {
  return Math.max(1, replicas.length);
}

function troubleSince({ assessment }: AssessedContainer): number {
  return assessment?.observation.since ?? 0;
}
