import type { AssessedContainer } from '../../changes/lookup';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { PROBE_TYPES } from '../../model/probe/probe';
import { countOf } from '../../model/text/format';
import type { PastTotalsReader, PodSelection } from '../../sources/metrics/metrics-reader';
import { LOOKBACK_MS } from '../../sources/metrics/prometheus-history';
import { selectPods } from '../../sources/metrics/promql';
import { inSlices } from '../../sources/time-slices';
import { isDisturbed } from '../../tuning/disturbance';
import { nextBatch, type DueProbe, type PastBatch } from './past-batch';
import { pastSpansOf, type PastRequest } from './past-spans';
import type { LatencyTools, Rotation } from './rotation';

const MAX_BATCH_SIZE = 100;
/** A probe is read again after the longer of these. */
const PAUSE_MS = { least: 30_000, forEachProbe: 30 };
/** No batch begins later than this in a round. */
const TIME_LIMIT_MS = { next: 4000, all: 60_000 };
const NO_SERIES =
  "Prometheus has no probe metrics of these pods. Check that it scrapes the kubelets' /metrics/probes, and the tenant.";

function selectionOf({ container, replicas, earlier }: PastRequest): PodSelection[] {
  const { namespace } = container.workload.ref;
  return [...selectPods(replicas.map(({ pod }) => pod)), ...earlier.map(({ pattern }) => ({ namespace, pattern }))];
}

/** Reads 14 days of each probe once, and then what was added, for a few pods at a time. */
export class PrometheusLatency implements Rotation {
  readonly #reader: PastTotalsReader;
  readonly #tools: LatencyTools;
  #triedAt: Map<string, number> | undefined;
  /** It shrinks while Prometheus fails, since its limits are not known. */
  #batchSize = MAX_BATCH_SIZE;
  #series: 'unknown' | 'missing' | 'found' = 'unknown';

  constructor(reader: PastTotalsReader, tools: LatencyTools) {
    this.#reader = reader;
    this.#tools = tools;
  }

  async read(extent: 'next' | 'all'): Promise<void> {
    const { source, latency, signal } = this.#tools;
    const [now, deadline] = [Math.floor(source.now()), performance.now() + TIME_LIMIT_MS[extent]];
    const { all, triedAt } = await this.#longestUntriedFirst();
    const dueAt = now - Math.max(PAUSE_MS.least, PAUSE_MS.forEachProbe * all.length);
    const due = all.filter(({ key }) => extent === 'all' || (triedAt.get(key) ?? 0) <= dueAt);
    while (due.length > 0 && performance.now() < deadline && !signal.aborted) {
      const batch = nextBatch(due, latency, now, this.#batchSize);
      try {
        await this.#readBatch(batch, now);
        this.#batchSize = Math.min(MAX_BATCH_SIZE, this.#batchSize * 1.25);
        for (const { key } of due.splice(0, batch.requests.length)) triedAt.set(key, now);
      } catch (error) {
        this.#batchSize = batch.size / 2;
        const isTooMuch = isProbedeckError(error, 'too-large') || isProbedeckError(error, 'rejected');
        if (isTooMuch && batch.requests.length > 1) continue;
        // Still due, but behind the others.
        for (const { key } of batch.requests) triedAt.set(key, dueAt);
        throw error;
      }
    }
    if (this.#series === 'missing') throw new ProbedeckError('bad-source', NO_SERIES);
    if (extent === 'next' || due.length === 0) return;
    const left = `Prometheus was too slow to give the latency of ${countOf(due.length, 'probe')}.`;
    throw new ProbedeckError('too-large', `${left} Read fewer namespaces with -n.`);
  }

  async #longestUntriedFirst(): Promise<{ all: DueProbe[]; triedAt: Map<string, number> }> {
    const { rows, latency, signal } = this.#tools;
    // The last server may have had a wrong URL or tenant.
    if (!this.#triedAt) latency.forgetEmpty();
    const all: DueProbe[] = [];
    const triedAt = new Map<string, number>();
    const add = ({ container, assessment }: AssessedContainer): void => {
      for (const probe of PROBE_TYPES.filter((type) => container.spec.probes[type])) {
        const due = { container, assessment, probe, key: `${container.id} ${probe}` };
        triedAt.set(due.key, this.#triedAt?.get(due.key) ?? latency.readUntil(due, 'prometheus') ?? 0);
        all.push(due);
      }
    };
    await inSlices(rows(), add, signal);
    this.#triedAt = triedAt;
    const timeOf = ({ key }: DueProbe): number => triedAt.get(key) ?? 0;
    return { all: all.sort((a, b) => timeOf(a) - timeOf(b) || Number(!a.assessment) - Number(!b.assessment)), triedAt };
  }

  async #readBatch({ from, requests }: PastBatch, now: number): Promise<void> {
    const { database, latency, signal } = this.#tools;
    const pods = requests.flatMap(selectionOf);
    if (pods.length === 0 || from >= now) return;
    const totals = await this.#reader.readBetween(pods, from, now);
    const isExpected = requests.some(({ replicas }) =>
      replicas.some(({ pod, status }) => status?.ready && pod.createdAt < now - LOOKBACK_MS),
    );
    if (totals.size > 0) this.#series = 'found';
    else if (isExpected && this.#series === 'unknown') this.#series = 'missing';

    const record = (request: DueProbe & PastRequest): void => {
      // Another server may have read the same time meanwhile.
      if (latency.readUntil(request, 'prometheus') !== request.readUntil) return;
      const { assessment } = request;
      const until = assessment && isDisturbed(assessment) ? assessment.observation.since : now;
      const spans = pastSpansOf(request, totals).filter(({ to }) => to > from && to <= until);
      latency.add(request, 'prometheus', spans, now);
    };
    await inSlices(requests, (request) => database.write(() => record(request)), signal);
  }
}
