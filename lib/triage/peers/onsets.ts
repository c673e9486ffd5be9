const BUCKET_MS = 30_000;
/** Troubles that begin within about a minute of each other may have one cause. */
const NEAR = 2;
const AROUND = 20;

/** When workloads began to fail. A question takes the same time however many they are. */
export class Onsets {
  readonly #buckets = new Map<string, number>();
  readonly #counts = new Map<number, number>();

  add(workload: string, since: number): void {
    if (this.#buckets.has(workload)) return;
    const bucket = Math.floor(since / BUCKET_MS);
    this.#buckets.set(workload, bucket);
    this.#counts.set(bucket, (this.#counts.get(bucket) ?? 0) + 1);
  }

  /** How many others began with it. None, if as many begin at any time: in a large cluster some always do. */
  othersWith(workload: string, since: number): number {
    const [near, around] = [this.#others(workload, since, NEAR), this.#others(workload, since, AROUND)];
    return 3 * near >= around ? near : 0;
  }

  #others(workload: string, since: number, reach: number): number {
    const middle = Math.floor(since / BUCKET_MS);
    let count = Math.abs((this.#buckets.get(workload) ?? Infinity) - middle) <= reach ? -1 : 0;
    for (let bucket = middle - reach; bucket <= middle + reach; bucket++) count += this.#counts.get(bucket) ?? 0;
    return count;
  }
}
