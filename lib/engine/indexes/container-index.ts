import type { ContainerLookup } from '../../changes/lookup';
import { containerId, workloadKey } from '../../inventory/identity';
import { Inventory } from '../../inventory/inventory';
import { ProbedeckError } from '../../model/api/errors';
import { MultiMap } from '../../model/collections/multimap';
import type { Viewer } from '../../model/api/people';
import { isActive, type ObjectRef } from '../../model/kubernetes/records';
import type { OwnerLink, WorkloadContainer } from '../../model/kubernetes/workload';
import type { Evidence } from '../../model/probe/evidence';
import { forOneSlice, inSlices } from '../../sources/time-slices';
import type { Source } from '../../sources/source';
import { assess, type Assessment } from '../../triage/assess';
import type { TriageContext } from '../../triage/context';
import { Outages } from '../../triage/peers/outages';
import { Peers } from '../../triage/peers/peers';
import { ServiceDirectory } from '../../triage/peers/service-directory';
import type { EvidenceStore } from '../evidence/evidence-store';
import type { Config } from '../../config/config';
import { compareValues } from './container-search';
import { rowOf, type Row, type RowIndex } from './row';

const MIN_REASSESSED = 50;
const MAX_TURNS = 5;

/** A verdict also changes with time alone: a start takes too long, or the last restart becomes old. */
function dependsOnTime({ container, assessment }: Row): boolean {
  return (
    assessment !== null || container.replicas.some(({ pod, status }) => isActive(pod) && !(pod.ready && status?.ready))
  );
}

/** An init container has no probes, and so is listed only while it holds its pod up. */
function isListed({ view }: Row): boolean {
  return view.role !== 'init' || view.trouble !== null;
}

function sameRows(a: Row[], b: Row[]): boolean {
  return a.every((row, index) => row === b[index] || JSON.stringify(row.view) === JSON.stringify(b[index]?.view));
}

export interface ContainerIndexOptions {
  source: Source;
  config: Config;
  evidence: Pick<EvidenceStore, 'of' | 'forTuning'>;
  /** Called for each container whose records changed. */
  onRecords(container: WorkloadContainer, former: WorkloadContainer | undefined): void;
  onChange(namespace: string): void;
}

/** Every container with its assessment. Only the workloads that changed are assessed again. */
export class ContainerIndex implements ContainerLookup {
  readonly inventory: Inventory;
  readonly #options: ContainerIndexOptions;
  readonly #rows = new Map<string, Row>();
  readonly #rowsByWorkload = new Map<string, Row[]>();
  readonly #byDestination = new MultiMap<string, WorkloadContainer>();
  readonly #services = new ServiceDirectory();
  readonly #outages = new Outages();
  readonly #indexes: RowIndex[] = [];
  readonly #unjoined = new Set<string>();
  /** Changed, but put off until their pods have been listed. */
  readonly #awaitingPods = new Set<string>();
  /** The one that was assessed longest ago comes first. */
  readonly #timeDependent = new Set<string>();
  /** As of the last refresh: the source's status is too slow to ask for with each container. */
  #staleSince: string | null = null;
  #peers: Peers | undefined;

  constructor(options: ContainerIndexOptions) {
    this.inventory = new Inventory(options.source.key, options.config.operators);
    this.#options = options;
  }

  /** Keeps a derived index up to date: from now on, it holds exactly the rows that are listed. */
  keep<Derived extends RowIndex>(derived: Derived): Derived {
    for (const row of this.#rows.values()) if (isListed(row)) derived.add(row);
    this.#indexes.push(derived);
    return derived;
  }

  /** Applies everything that the source has delivered. */
  refresh(): void {
    for (const key of this.#due('all')) this.#join(key);
  }

  /** During the first sync a list says that it is partial, and so need not wait for all that has arrived. */
  refreshForLists(): void {
    if (this.#options.source.status().synced) this.refresh();
    else forOneSlice(this.#due('with-pods'), (key) => this.#join(key));
  }

  /** As `refresh`, without holding anything else up. */
  catchUp(signal: AbortSignal): Promise<void> {
    return inSlices(this.#due('with-pods'), (key) => this.#join(key), signal);
  }

  /** Assesses again every container whose verdict may change with time or with new evidence. */
  reassessAll(signal: AbortSignal): Promise<void> {
    return this.#reassessOldest(() => Infinity, signal);
  }

  /** As `reassessAll`, but hundreds of workloads take turns, so that an outage leaves time to answer requests. */
  reassessInRotation(signal: AbortSignal): Promise<void> {
    return this.#reassessOldest((all) => Math.max(MIN_REASSESSED, Math.ceil(all / MAX_TURNS)), signal);
  }

  /** For a container with new evidence. */
  reassess({ workload }: WorkloadContainer): void {
    this.#reassess(workloadKey(workload.ref));
  }

  /** Puts a copy in a row's place, so that all that was derived from it is worked out again. */
  renew(row: Row): void {
    const key = workloadKey(row.container.workload.ref);
    const former = this.#rowsByWorkload.get(key) ?? [];
    this.#replace(
      key,
      former,
      former.map((each) => (each === row ? { ...row } : each)),
    );
    this.#notify(row);
  }

  /** Worst first. */
  troubled(): Assessment[] {
    this.refreshForLists();
    return [...this.#timeDependent]
      .flatMap((key) => this.#rowsByWorkload.get(key) ?? [])
      .filter(({ assessment }) => assessment)
      .sort(
        (a, b) => (b.assessment?.harm ?? 0) - (a.assessment?.harm ?? 0) || compareValues(a.tieBreaker, b.tieBreaker),
      )
      .flatMap(({ assessment }) => assessment ?? []);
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

  atDestination(id: string): WorkloadContainer[] {
    this.refresh();
    return this.#byDestination.get(id);
  }

  recordOf(ref: ObjectRef): OwnerLink['record'] {
    return this.inventory.find(ref) ?? this.inventory.find({ ...ref, uid: '' });
  }

  contextOf(container: WorkloadContainer, now = this.#now()): TriageContext {
    return {
      now,
      kubectlFlags: this.#options.source.kubectlFlags,
      node: (name) => this.inventory.node(name),
      peers: this.#peers,
      ...this.#options.evidence.of(container),
    };
  }

  evidenceOf(container: WorkloadContainer): Evidence {
    return this.#options.evidence.forTuning(container, this.#now());
  }

  /** While the view is stale its clock stands still, or an outage would cure every loop. */
  #now(): number {
    return this.#staleSince ? Date.parse(this.#staleSince) : this.#options.source.now();
  }

  /** While pods are first listed, a workload that has none yet would be shown wrong, and then joined again. */
  #due(which: 'all' | 'with-pods'): IterableIterator<string> {
    const { synced, problem, progress, staleSince } = this.#options.source.status();
    this.#staleSince = staleSince;
    const listingPods = !synced && !problem && (!progress || progress.read !== progress.total);
    for (const key of this.inventory.takeChanged()) {
      const lacksPods = listingPods && !this.#rowsByWorkload.has(key) && !this.inventory.hasPods(key);
      this.#awaitingPods[lacksPods ? 'add' : 'delete'](key);
      if (!lacksPods) this.#unjoined.add(key);
    }
    if (which === 'all' || !listingPods) {
      for (const key of this.#awaitingPods) this.#unjoined.add(key);
      this.#awaitingPods.clear();
    }
    return this.#unjoined.values();
  }

  #join(key: string): void {
    this.#unjoined.delete(key);
    const now = this.#now();
    const containers = this.inventory.containersOf(key);
    for (const container of containers) this.#options.onRecords(container, this.#rows.get(container.id)?.container);
    const former = this.#rowsByWorkload.get(key) ?? [];
    const rows = containers.map((container) => this.#assess(container, now));
    this.#replace(key, former, rows);
    this.#notify(rows[0] ?? former[0]);
  }

  #reassessOldest(howMany: (all: number) => number, signal: AbortSignal): Promise<void> {
    const observations = this.troubled().map(({ observation }) => observation);
    this.#outages.forgetOld(this.#now());
    this.#peers = new Peers(observations, this.#services, this.#outages, this.#now());
    const keys = [...this.#timeDependent].slice(0, howMany(this.#timeDependent.size));
    return inSlices(keys, (key) => this.#reassess(key), signal);
  }

  #reassess(key: string): void {
    const former = this.#rowsByWorkload.get(key) ?? [];
    const now = this.#now();
    const rows = former.map((row) => (dependsOnTime(row) ? this.#assess(row.container, now) : row));
    this.#replace(key, former, rows);
    if (!sameRows(former, rows)) this.#notify(rows[0]);
  }

  #assess(container: WorkloadContainer, now: number): Row {
    return rowOf({ container, assessment: assess(container, this.contextOf(container, now)) });
  }

  #replace(key: string, former: Row[], rows: Row[]): void {
    for (const { container } of former) this.#drop(container.id);
    for (const row of rows) {
      // A file may give two containers one name.
      this.#drop(row.container.id);
      this.#rows.set(row.container.id, row);
      this.#index(row, 'add');
    }
    if (rows.length > 0) this.#rowsByWorkload.set(key, rows);
    else this.#rowsByWorkload.delete(key);
    this.#timeDependent.delete(key);
    if (rows.some(dependsOnTime)) this.#timeDependent.add(key);
  }

  #drop(id: string): void {
    const row = this.#rows.get(id);
    if (row) this.#index(row, 'delete');
    this.#rows.delete(id);
  }

  #index(row: Row, action: 'add' | 'delete'): void {
    const { container } = row;
    if (container.control.locked === null) this.#byDestination[action](container.control.destination.id, container);
    this.#services.index(container, action);
    if (isListed(row)) for (const index of this.#indexes) index[action](row);
  }

  #notify(row: Row | undefined): void {
    if (row?.view.namespace) this.#options.onChange(row.view.namespace);
  }
}
