import type { Viewer } from '../../model/api/people';
import type { Status } from '../../model/api/status';
import { TROUBLES } from '../../model/api/verdict';
import type { Row, RowIndex } from './row';

interface Tally {
  containers: number;
  troubles: Status['troubles'];
  recovered: Status['recovered'];
  kinds: Map<string, number>;
}

function noTroubles(): Status['troubles'] {
  return { restarting: 0, unready: 0, flapping: 0, unchecked: 0 };
}

/** Counts containers by namespace, since that is what a viewer may or may not see. */
export class ContainerCounts implements RowIndex {
  readonly #tallies = new Map<string, Tally>();

  add(row: Row): void {
    this.#count(row, 1);
  }

  delete(row: Row): void {
    this.#count(row, -1);
  }

  /** Those that hold containers. */
  namespaces(): string[] {
    return [...this.#tallies.keys()];
  }

  of(viewer: Viewer): Pick<Status, 'containers' | 'troubles' | 'recovered' | 'namespaces' | 'kinds'> {
    const [troubles, recovered, kinds] = [noTroubles(), noTroubles(), new Set<string>()];
    const namespaces: string[] = [];
    let containers = 0;
    for (const [namespace, tally] of this.#tallies) {
      if (!viewer.canSee(namespace)) continue;
      namespaces.push(namespace);
      containers += tally.containers;
      for (const trouble of TROUBLES) {
        troubles[trouble] += tally.troubles[trouble];
        recovered[trouble] += tally.recovered[trouble];
      }
      for (const kind of tally.kinds.keys()) kinds.add(kind);
    }
    return { containers, troubles, recovered, namespaces: namespaces.sort(), kinds: [...kinds].sort() };
  }

  #count({ view: { namespace, workload, trouble, verdict } }: Row, step: 1 | -1): void {
    const tally: Tally = this.#tallies.get(namespace) ?? {
      containers: 0,
      troubles: noTroubles(),
      recovered: noTroubles(),
      kinds: new Map(),
    };
    const ofKind = (tally.kinds.get(workload.kind) ?? 0) + step;
    tally.containers += step;
    if (trouble) tally.troubles[trouble] += step;
    if (trouble && verdict?.recovered) tally.recovered[trouble] += step;
    if (ofKind > 0) tally.kinds.set(workload.kind, ofKind);
    else tally.kinds.delete(workload.kind);
    if (tally.containers > 0) this.#tallies.set(namespace, tally);
    else this.#tallies.delete(namespace);
  }
}
