import { workloadOf, type StoredChange } from '../history/stored-change';
import { isSameCluster } from '../model/kubernetes/records';
import type { Source } from '../sources/source';
import type { Notifier } from './notifier';

interface Sibling {
  source: Source;
  notifier: Notifier;
}

/** The running engines of one server. Two of their contexts may lead to the same cluster, and so share its changes. */
export class Siblings {
  readonly #all = new Set<Sibling>();

  /** Returns the function that removes it again. */
  add(sibling: Sibling): () => void {
    this.#all.add(sibling);
    return () => this.#all.delete(sibling);
  }

  /** Has every viewer fetch the changes again: those of these namespaces, if they are known. */
  notifyOfChanges(namespaces?: string[]): void {
    for (const { notifier } of this.#all) {
      if (!namespaces) notifier.note('changes');
      for (const namespace of namespaces ?? []) notifier.noteIn(namespace, 'changes');
    }
  }

  /** Two contexts have different permissions and metrics, and would overwrite each other's outcome in turn. */
  isFollowedElsewhere(own: Source, { context, cluster, steps: [step] }: StoredChange): boolean {
    const source = [...this.#all].find((sibling) => sibling.source.context === context)?.source;
    if (!source || source === own || source.status().state !== 'live') return false;
    const identity = source.identity();
    return identity !== null && isSameCluster(cluster, identity) && source.watches(workloadOf(step).namespace);
  }
}
