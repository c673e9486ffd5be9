import { MultiMap } from '../model/collections/multimap';

/** Which workloads were joined with which objects from outside them, and so change when those do. */
export class Dependencies {
  readonly #dependents = new MultiMap<string, string>();
  readonly #needs = new MultiMap<string, string>();

  add(workload: string, object: string): void {
    this.#dependents.add(object, workload);
    this.#needs.add(workload, object);
  }

  forget(workload: string): void {
    for (const object of this.#needs.get(workload)) {
      this.#dependents.delete(object, workload);
      this.#needs.delete(workload, object);
    }
  }

  dependentsOf(object: string): string[] {
    return this.#dependents.get(object);
  }
}
