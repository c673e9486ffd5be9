import type { Lookup } from '../changes/lookup';
import type { Known } from '../changes/plan';
import { containerId } from '../inventory/identity';
import { Inventory } from '../inventory/inventory';
import { MultiMap } from '../inventory/multimap';
import type { Container } from '../model/container';
import { ProbedeckError } from '../model/errors';
import type { Viewer } from '../model/people';
import { isActive, type ObjectRef } from '../model/records';
import type { Link, WorkloadContainer } from '../model/workload';

import type { Source } from '../sources/source';
import { assess } from '../triage/assess';
import type { Context, Neighbour } from '../triage/context';
import type { Evidence } from '../triage/evidence';
import { neighboursByNode } from '../triage/neighbourhood';
import { Auditor } from './auditor';
import type { Config } from './config/config';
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

export interface BoardOptions {
  source: Source;
  config: Config;
  /** What is known of a container from beyond the cache. */
  inquire(container: WorkloadContainer): Pick<Context, 'metrics' | 'past' | 'tests' | 'log'>;
  /** Hears of each container whose records changed. */
  onRecords(container: WorkloadContainer): void;
  onChange(namespace: string): void;
}

/** Every container with its assessment, worked out again only for the workloads that changed. */
export class Board implements Lookup {
  readonly inventory: Inventory;
  readonly auditor: Auditor;
  readonly #options: BoardOptions;
  readonly #rows = new Map<string, Row>();
  readonly #rowsByWorkload = new Map<string, Row[]>();
  readonly #bySite = new MultiMap<string, WorkloadContainer>();
  readonly #timeDependent = new Set<string>();
  #neighbours = new Map<string, Neighbour[]>();

  constructor(options: BoardOptions) {
    this.inventory = new Inventory(options.source.key, options.config.operators);
    this.auditor = new Auditor(options.config.audit, (container) => this.contextOf(container));
    this.#options = options;
  }

  /** Takes in what the source has delivered. */
  refresh(): void {
    this.#rebuild(this.inventory.takeChanged(), 'records');
  }

  /** Takes in the passing of time, and whatever has been learnt of the containers in trouble. */
  age(): void {
    this.#neighbours = neighboursByNode(this.troubled());
    this.#rebuild(new Set(this.#timeDependent), 'time');
  }

  /** Worst first. */
  troubled(): Evidence[] {
    this.refresh();
    return [...this.#timeDependent]
      .flatMap((key) => this.#rowsByWorkload.get(key) ?? [])
      .flatMap(({ assessment }) => assessment ?? [])
      .sort((a, b) => b.harm - a.harm)
      .map(({ evidence }) => evidence);
  }

  rows(viewer: Viewer): Row[] {
    this.refresh();
    return [...this.#rows.values()].filter(({ view }) => viewer.canSee(view.namespace));
  }

  byId(viewer: Viewer, id: string): Row {
    const row = this.find(id);
    if (row && viewer.canSee(row.view.namespace)) return row;
    const why = this.#options.source.status().synced
      ? 'Its workload may have been deleted.'
      : 'The cluster is still being read.';
    throw new ProbedeckError('not-found', `There is no container with this id. ${why}`);
  }

  /** For the server's own work, which no viewer sees. */
  find(id: string): Row | undefined {
    this.refresh();
    return this.#rows.get(id);
  }

  byName(workload: ObjectRef, container: string): Row | undefined {
    return this.find(containerId(this.#options.source.key, workload, container));
  }

  atSite(site: string): WorkloadContainer[] {
    this.refresh();
    return this.#bySite.get(site);
  }

  recordOf(ref: ObjectRef): Link['record'] {
    return this.inventory.find(ref) ?? this.inventory.find({ ...ref, uid: '' });
  }

  contextOf(container: WorkloadContainer, now = this.#now()): Context {
    return {
      now,
      kubectlFlags: this.#options.source.kubectlFlags,
      node: (name) => this.inventory.node(name),
      neighbours: (node) => this.#neighbours.get(node) ?? [],
      ...this.#options.inquire(container),
    };
  }

  /** While the view is stale its clock stands still, or an outage would cure every loop. */
  #now(): number {
    const { source } = this.#options;
    const { staleSince } = source.status();
    return staleSince ? Date.parse(staleSince) : source.now();
  }

  #rebuild(keys: Set<string>, reason: 'records' | 'time'): void {
    if (keys.size === 0) return;
    const now = this.#now();
    for (const key of keys) {
      const former = this.#rowsByWorkload.get(key) ?? [];
      const rows = this.inventory.containersOf(key).map((container): Row => {
        const known = { container, assessment: assess(container, this.contextOf(container, now)) };
        if (reason === 'records') this.#options.onRecords(container);
        return { ...known, view: viewContainer(known) };
      });
      for (const { container } of former) {
        this.#rows.delete(container.id);
        if (container.control.locked === null) this.#bySite.delete(container.control.destination.site, container);
      }
      for (const row of rows) {
        const { container } = row;
        this.#rows.set(container.id, row);
        if (container.control.locked === null) this.#bySite.add(container.control.destination.site, container);
      }
      if (rows.length > 0) this.#rowsByWorkload.set(key, rows);
      else this.#rowsByWorkload.delete(key);
      if (rows.some(dependsOnTime)) this.#timeDependent.add(key);
      else this.#timeDependent.delete(key);

      const namespace = (rows[0] ?? former[0])?.view.namespace;
      if (namespace && (reason === 'records' || !sameRows(former, rows))) this.#options.onChange(namespace);
    }
  }
}
