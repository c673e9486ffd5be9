import { LRUCache } from 'lru-cache';
import type { AssessedContainer, TuningLookup } from '../../changes/lookup';
import type { Viewer } from '../../model/api/people';
import type { TuningQuery } from '../../model/api/requests';
import { TUNING_RISKS, type Tuning, type TuningPage } from '../../model/api/tuning';
import type { Verdict } from '../../model/api/verdict';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Evidence } from '../../model/probe/evidence';
import { sameJson } from '../../model/collections/json';
import { forOneSlice, inSlices, inSpareTime } from '../../sources/time-slices';
import { hasProbes, tune } from '../../tuning/tune';
import { compareValues, matcher } from './container-search';
import type { Row, RowIndex } from './row';
import { SortedList } from './sorted-list';

/** Evidence also grows with time alone. */
const TUNE_AGAIN_MS = 10_000;

interface Entry {
  row: Row;
  tuning: Tuning;
  rank: number;
  tunedAt: number;
}

interface TuningIndexOptions {
  evidenceOf(container: WorkloadContainer): Evidence;
  verdictOf(known: AssessedContainer, viewer?: Viewer): Verdict | null;
  /** Its findings rest on what has changed. */
  onNewAdvice(row: Row): void;
  onChange(namespace: string): void;
}

/** By risk, and then by how far the headroom is off. Coarse, so that rows do not move with every measurement. */
function rankOf({ risk, headroom }: Tuning): number {
  const ratios = Object.values(headroom).map((each: Tuning['headroom']['hang']) => {
    if (!each || each.risk !== risk || risk === 'unknown' || risk === 'fine') return 0;
    const share = (each.seen ?? each.limit) / Math.max(1, each.limit);
    return risk === 'tight' ? 10 * Math.min(share, 2) : Math.log2(each.limit);
  });
  return 100 * TUNING_RISKS.indexOf(risk) - Math.round(Math.max(...ratios));
}

function adviceOf({ risk, recommended, headroom }: Tuning): unknown {
  return [risk, recommended?.probes, Object.values(headroom).map((each: Tuning['headroom']['hang']) => each?.risk)];
}

/** Every container that has probes, worst first. */
export class TuningIndex implements RowIndex, TuningLookup {
  readonly #options: TuningIndexOptions;
  readonly #untuned = new Set<Row>();
  /** By container id, and in the order in which they were tuned. */
  readonly #entries = new Map<string, Entry>();
  readonly #withNewEvidence = new Set<string>();
  readonly #sorted = new SortedList<Entry>(
    (a, b) => a.rank - b.rank || compareValues(a.row.tieBreaker, b.row.tieBreaker),
  );
  /** A failing container has a new row every few seconds, and the longest history. */
  readonly #evidence = new LRUCache<string, { container: WorkloadContainer; evidence: Evidence }>({
    max: 2000,
    ttl: 60_000,
  });
  #catchingUp: Promise<void> | null = null;

  constructor(options: TuningIndexOptions) {
    this.#options = options;
  }

  add(row: Row): void {
    if (hasProbes(row.container)) this.#untuned.add(row);
  }

  delete(row: Row): void {
    if (!this.#untuned.delete(row)) this.#remove(row.container.id);
  }

  tuningOf(known: AssessedContainer, viewer?: Viewer): Tuning | null {
    if (!hasProbes(known.container)) return null;
    // The verdict that this person sees may rest on more than the common one.
    if (viewer?.identity && known.assessment) return this.#tune(known, viewer);
    if (this.#untuned.has(known as Row)) return this.#put(known as Row).tuning;
    const entry = this.#entries.get(known.container.id);
    return entry?.row === known ? entry.tuning : this.#tune(known);
  }

  noteEvidence(containerId: string): void {
    this.#evidence.delete(containerId);
    if (this.#entries.has(containerId)) this.#withNewEvidence.add(containerId);
  }

  /** Tunes the new rows in slices, however many wait for it. */
  catchUp(): Promise<void> {
    this.#catchingUp ??= inSlices(this.#untuned, (row) => this.#put(row)).finally(() => (this.#catchingUp = null));
    return this.#catchingUp;
  }

  /** Tunes again all that have new evidence, and then some of those that have waited longest. */
  async refresh(signal: AbortSignal): Promise<void> {
    await inSlices([...this.#withNewEvidence], (id) => this.#tuneAgain(id), signal);
    forOneSlice(this.#tunedBefore(Date.now() - TUNE_AGAIN_MS), (id) => this.#tuneAgain(id));
  }

  /** Tunes the new rows in the background, so that the first to ask does not wait for the whole fleet. */
  prepare(signal: AbortSignal): Promise<void> {
    return inSpareTime(this.#untuned, (row) => this.#put(row), signal);
  }

  page(viewer: Viewer, { q, namespace, risk, offset, limit }: TuningQuery): Omit<TuningPage, 'synced'> {
    for (const row of this.#untuned) this.#put(row);
    const matches = matcher({ q, namespace });
    const counts = { tight: 0, lax: 0, unknown: 0, fine: 0 };
    const entries: Entry[] = [];
    let total = 0;
    this.#sorted.walk((entry) => {
      if (!viewer.canSee(entry.tuning.namespace) || ((q || namespace) && !matches(entry.row))) return;
      counts[entry.tuning.risk]++;
      if ((!risk || entry.tuning.risk === risk) && total++ >= offset && entries.length < limit) entries.push(entry);
    });
    return { containers: entries.flatMap(({ row }) => this.tuningOf(row, viewer) ?? []), total, counts };
  }

  *#tunedBefore(time: number): Generator<string> {
    for (const [id, { tunedAt }] of this.#entries) {
      if (tunedAt > time) return;
      yield id;
    }
  }

  #tune(known: AssessedContainer, viewer?: Viewer): Tuning {
    const { container, assessment } = known;
    const cached = assessment && this.#evidence.get(container.id);
    const evidence = cached?.container === container ? cached.evidence : this.#options.evidenceOf(container);
    if (assessment && evidence !== cached?.evidence) this.#evidence.set(container.id, { container, evidence });
    return tune(container, evidence, this.#options.verdictOf(known, viewer));
  }

  #tuneAgain(id: string): void {
    const former = this.#remove(id);
    if (!former) return;
    const { tuning, row } = this.#put(former.row);
    if (!sameJson(adviceOf(tuning), adviceOf(former.tuning))) this.#options.onNewAdvice(row);
    this.#options.onChange(tuning.namespace);
  }

  #put(row: Row): Entry {
    this.#untuned.delete(row);
    const tuning = this.#tune(row);
    const entry = { row, tuning, rank: rankOf(tuning), tunedAt: Date.now() };
    this.#entries.set(row.container.id, entry);
    this.#sorted.add(entry);
    return entry;
  }

  #remove(id: string): Entry | undefined {
    const entry = this.#entries.get(id);
    if (entry) this.#sorted.delete(entry);
    this.#entries.delete(id);
    this.#withNewEvidence.delete(id);
    return entry;
  }
}
