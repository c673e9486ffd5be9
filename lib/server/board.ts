import type { Lookup } from '../changes/lookup';
import type { Known } from '../changes/plan';
import { containerId } from '../inventory/identity';
import { Inventory } from '../inventory/inventory';
import type { Container } from '../model/container';
import { ProbedeckError } from '../model/errors';
import type { Viewer } from '../model/people';
import { isActive, type ObjectRef } from '../model/records';
import type { Source } from '../sources/source';
import { assess } from '../triage/assess';
import { viewContainer } from './container-view';

export interface Row extends Known {
  view: Container;
}

/** Trouble begins and ends by the clock too: a start overruns, a loop grows old. */
function dependsOnTime({ container, assessment }: Row): boolean {
  return assessment !== null || container.replicas.some(({ pod, status }) => isActive(pod) && !status?.ready);
}

function sameRows(a: Row[], b: Row[]): boolean {
  return JSON.stringify(a.map(({ view }) => view)) === JSON.stringify(b.map(({ view }) => view));
}

/** Every container with its assessment, worked out again only for the workloads that changed. */
export class Board implements Lookup {
  readonly inventory: Inventory;
  readonly #source: Source;
  readonly #onChange: (namespace: string) => void;
  readonly #rows = new Map<string, Row>();
  readonly #rowsByWorkload = new Map<string, Row[]>();
  readonly #timeDependent = new Set<string>();

  constructor(source: Source, onChange: (namespace: string) => void) {
    this.inventory = new Inventory(source.key);
    this.#source = source;
    this.#onChange = onChange;
  }

  /** Takes in what the source has delivered. */
  refresh(): void {
    this.#rebuild(this.inventory.takeChanged(), 'always');
  }

  /** Takes in the passing of time. */
  age(): void {
    this.#rebuild(new Set(this.#timeDependent), 'if-different');
  }

  rows(viewer: Viewer): Row[] {
    this.refresh();
    return [...this.#rows.values()].filter(({ view }) => viewer.canSee(view.namespace));
  }

  byId(viewer: Viewer, id: string): Row {
    this.refresh();
    const row = this.#rows.get(id);
    if (row && viewer.canSee(row.view.namespace)) return row;
    const why = this.#source.status().synced
      ? 'Its workload may have been deleted.'
      : 'The cluster is still being read.';
    throw new ProbedeckError('not-found', `There is no container with this id. ${why}`);
  }

  byName(workload: ObjectRef, container: string): Row | undefined {
    this.refresh();
    return this.#rows.get(containerId(this.#source.key, workload, container));
  }

  #rebuild(keys: Set<string>, announce: 'always' | 'if-different'): void {
    if (keys.size === 0) return;
    // While the view is stale its clock stands still, or an outage would cure every loop.
    const { staleSince } = this.#source.status();
    const now = staleSince ? Date.parse(staleSince) : this.#source.now();
    for (const key of keys) {
      const former = this.#rowsByWorkload.get(key) ?? [];
      const rows = this.inventory.containersOf(key).map((container): Row => {
        const known = { container, assessment: assess(container, { now }) };
        return { ...known, view: viewContainer(known) };
      });
      for (const { view } of former) this.#rows.delete(view.id);
      for (const row of rows) this.#rows.set(row.view.id, row);
      if (rows.length > 0) this.#rowsByWorkload.set(key, rows);
      else this.#rowsByWorkload.delete(key);
      if (rows.some(dependsOnTime)) this.#timeDependent.add(key);
      else this.#timeDependent.delete(key);

      const namespace = (rows[0] ?? former[0])?.view.namespace;
      if (namespace && (announce === 'always' || !sameRows(former, rows))) this.#onChange(namespace);
    }
  }
}
