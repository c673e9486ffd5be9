import type { Finding } from '../../model/api/audit';

/** What findings are filtered and counted by, apart from their container. */
export interface FindingTraits extends Pick<Finding, 'rule' | 'severity'> {
  namespace: string;
  open: boolean;
  fixable: boolean;
  observed: boolean;
}

/** How many findings have each set of traits. A fleet has far fewer such sets than findings. */
export class FindingCounts {
  readonly #counts = new Map<string, { traits: FindingTraits; count: number }>();

  count({ namespace, rule, severity, open, fixable, observed }: FindingTraits, step: 1 | -1): void {
    const traits = { namespace, rule, severity, open, fixable, observed };
    const key = Object.values(traits).join();
    const count = (this.#counts.get(key)?.count ?? 0) + step;
    if (count > 0) this.#counts.set(key, { traits, count });
    else this.#counts.delete(key);
  }

  forEach(visit: (traits: FindingTraits, count: number) => void): void {
    for (const { traits, count } of this.#counts.values()) visit(traits, count);
  }
}
