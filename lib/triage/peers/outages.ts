import { HOUR_MS, MINUTE_MS } from '../../model/durations';

/** A time in which a workload had no pod for its callers. */
export interface Outage {
  since: number;
  /** When it was last seen to have none. */
  until: number;
}

/** Looks that are no further apart than this see one outage. */
const MAX_GAP_MS = MINUTE_MS;
/** A caller that has stopped failing is listed for no longer than this. */
const KEPT_MS = HOUR_MS;

/** The last outage of each callee. Its callers' failures outlast it, and Kubernetes keeps no trace of a replaced pod. */
export class Outages {
  readonly #byWorkload = new Map<string, Outage>();

  last(workload: string): Outage | undefined {
    return this.#byWorkload.get(workload);
  }

  /** The last one, if it was seen a moment ago. */
  ongoing(workload: string, now: number): Outage | undefined {
    const outage = this.last(workload);
    return outage && now - outage.until <= MAX_GAP_MS ? outage : undefined;
  }

  note(workload: string, since: number, now: number): void {
    this.#byWorkload.set(workload, { since: Math.min(since, this.ongoing(workload, now)?.since ?? since), until: now });
  }

  forgetOld(now: number): void {
    for (const [workload, { until }] of this.#byWorkload) if (now - until > KEPT_MS) this.#byWorkload.delete(workload);
  }
}
