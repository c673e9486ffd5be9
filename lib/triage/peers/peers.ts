import { MultiMap } from '../../model/collections/multimap';
import { ALL_NAMESPACES, type Viewer } from '../../model/api/people';
import { isActive, type ObjectRef } from '../../model/kubernetes/records';
import { uniqueBy } from '../../model/collections/some';
import type { Workload } from '../../model/kubernetes/workload';
import type { Observation } from '../symptoms/observation';
import { Onsets } from './onsets';
import type { Outages } from './outages';
import type { ServiceDirectory } from './service-directory';
import { affectsEveryPod, confinedTo, lastFailedDuring, peerKey, mayComeFromOutside, passedOnce } from './traits';

/** A workload that a container calls. */
export interface Callee {
  ref: ObjectRef;
  ports: number[];
  /** "down" leaves its callers no pod, and "empty" wants none. "restored" was either when this caller last failed. */
  state: 'healthy' | 'restored' | 'troubled' | 'down' | 'empty';
  /** When its trouble began. */
  since: number | null;
}

/** A fault of a workload's own shows sooner than this. */
const LONG_HEALTHY_SECONDS = 120;
/** How many others it takes, of workloads that had long been healthy, and of any whose probes time out. */
const MIN_SIMULTANEOUS = { longHealthy: 2, timingOut: 9 };

function timesOut({ failures }: Observation): boolean {
  return failures.some(({ response }) => response.kind === 'timeout');
}

function wasLongHealthy(observation: Observation): boolean {
  return observation.secondsHealthy > LONG_HEALTHY_SECONDS && mayComeFromOutside(observation);
}

export function wasHealthy(observation: Observation): boolean {
  return wasLongHealthy(observation) || observation.failures.some((failure) => passedOnce(observation, failure));
}

/** A pod that has never been ready has had no calls to fail. */
function mayReachCallers({ recovered, symptoms }: Observation): boolean {
  return (
    !recovered &&
    symptoms.some(({ obstacle, replica: { pod } }) =>
      obstacle ? obstacle.stage === 'node' : pod.ready || (pod.readyChangedAt ?? 0) > pod.createdAt,
    )
  );
}

function ownKey({ container }: Observation): string {
  return peerKey(container.workload.ref);
}

/** What else is failing, as of one moment. It rests on observations and not on verdicts, which rest on it. */
export class Peers {
  readonly #troubled: Observation[];
  readonly #directory: ServiceDirectory;
  readonly #outages: Outages;
  readonly #now: number;
  readonly #namespaces = new Set<string>();
  readonly #byWorkload = new MultiMap<string, Observation>();
  readonly #byAddress = new MultiMap<string, Workload>();
  /** By what they have in common. */
  readonly #onsets = new Map<string, Onsets>();
  readonly #narrowed = new Map<string, Peers>();

  /** Adds to `outages` those of the callees that it is asked about. */
  constructor(troubled: Observation[], directory: ServiceDirectory, outages: Outages, now: number) {
    this.#troubled = troubled;
    this.#directory = directory;
    this.#outages = outages;
    this.#now = now;
    for (const observation of troubled) this.#index(observation);
    for (const observation of troubled) for (const group of this.#groupsOf(observation)) this.#note(group, observation);
  }

  /**
   * Made anew from the troubles that the viewer may read, so that not even a count reports the others.
   * A callee may still be in any namespace.
   */
  seenBy(viewer: Viewer): Peers {
    if (viewer.canSee(ALL_NAMESPACES)) return this;
    const visible = new Set([...this.#namespaces].filter((namespace) => viewer.canSee(namespace)));
    const key = [...visible].join();
    const own = (): Observation[] =>
      this.#troubled.filter(({ container }) => visible.has(container.workload.ref.namespace));
    const peers = this.#narrowed.get(key) ?? new Peers(own(), this.#directory, this.#outages, this.#now);
    this.#narrowed.set(key, peers);
    return peers;
  }

  /** What a name or an address leads to from the container, other than its own workload. */
  behind(caller: Observation, host: string): Callee[] {
    const found = [
      ...this.#directory.behind(caller.container.workload.ref.namespace, host),
      ...this.#byAddress.get(host),
    ];
    const callees = this.#calleesOf(caller, found);
    // A Service that has a healthy workload behind it still serves.
    const serving = callees.filter(({ state }) => state !== 'down' && state !== 'empty');
    return serving.length > 0 ? serving : callees;
  }

  /** Those that its env or arguments name. */
  namedBy(caller: Observation): Callee[] {
    const { pod, spec } = caller.symptoms[0]?.replica ?? {};
    const names = pod && spec && Object.hasOwn(pod.serviceNames, spec.name) ? pod.serviceNames[spec.name] : [];
    return uniqueBy(names?.flatMap((name) => this.behind(caller, name)) ?? [], ({ ref }) => peerKey(ref));
  }

  /** Those of its namespace whose container on this port is failing. */
  troubledOn(caller: Observation, port: number): Callee[] {
    return this.#calleesOf(caller, this.#byAddress.get(`${caller.container.workload.ref.namespace}:${port}`));
  }

  /** How many other workloads began to fail with it, where that is too many for chance. */
  simultaneousFailuresOf(observation: Observation): number {
    const longHealthy = wasLongHealthy(observation) ? this.#othersIn('long healthy', observation) : 0;
    const timingOut = timesOut(observation) ? this.#othersIn('timing out', observation) : 0;
    return Math.max(
      longHealthy >= MIN_SIMULTANEOUS.longHealthy ? longHealthy : 0,
      timingOut >= MIN_SIMULTANEOUS.timingOut ? timingOut : 0,
    );
  }

  /** How many others that call it, and were healthy too, began to fail with this one. */
  callersFailingWith(observation: Observation, { ref }: Callee): number {
    return wasHealthy(observation) ? this.#othersIn(`calling ${peerKey(ref)}`, observation) : 0;
  }

  /** How many others began to fail with it on the node, and only there. */
  neighboursOf(observation: Observation, node: string): number {
    return this.#othersIn(`on ${node}`, observation);
  }

  #index(observation: Observation): void {
    const { workload, spec, replicas } = observation.container;
    const { namespace } = workload.ref;
    this.#namespaces.add(namespace);
    this.#byWorkload.add(ownKey(observation), observation);
    for (const { port } of spec.ports) this.#byAddress.add(`${namespace}:${port}`, workload);
    // A pod on its node's network has the node's address.
    if (!workload.podSpec.traits?.hostNetwork)
      for (const { pod } of replicas) if (pod.ip) this.#byAddress.add(pod.ip, workload);
  }

  #groupsOf(observation: Observation): string[] {
    if (!mayComeFromOutside(observation)) return [];
    const node = confinedTo(observation, this.#now);
    return [
      ...(wasLongHealthy(observation) ? ['long healthy'] : []),
      ...(timesOut(observation) ? ['timing out'] : []),
      ...(node ? [`on ${node}`] : []),
      ...(wasHealthy(observation) ? this.namedBy(observation).map(({ ref }) => `calling ${peerKey(ref)}`) : []),
    ];
  }

  #note(group: string, observation: Observation): void {
    const onsets = this.#onsets.get(group) ?? new Onsets();
    onsets.add(ownKey(observation), observation.since);
    this.#onsets.set(group, onsets);
  }

  #othersIn(group: string, observation: Observation): number {
    return this.#onsets.get(group)?.othersWith(ownKey(observation), observation.since) ?? 0;
  }

  #calleesOf(caller: Observation, workloads: Workload[]): Callee[] {
    const others = workloads.filter(({ ref }) => peerKey(ref) !== ownKey(caller));
    return uniqueBy(others, ({ ref }) => peerKey(ref)).map((workload) => {
      const { ref, podSpec, services } = workload;
      const ports = [
        ...podSpec.containers.flatMap((container) => container.ports.map(({ port }) => port)),
        ...(services ?? []).flatMap((service) => service.ports.map(({ port }) => Number(port))),
      ];
      const { state, since } = this.#presentStateOf(workload);
      if (state === 'down' || state === 'empty') this.#outages.note(peerKey(ref), since ?? this.#now, this.#now);
      const outage = state === 'healthy' ? this.#outages.last(peerKey(ref)) : undefined;
      return outage && lastFailedDuring(caller, outage, this.#now)
        ? { ref, ports, state: 'restored', since: outage.since }
        : { ref, ports, state, since };
    });
  }

  #presentStateOf({ ref, record, pods }: Workload): Pick<Callee, 'state' | 'since'> {
    if (record?.rollout.replicas === 0) return { state: 'empty', since: null };
    const serves = pods.some((pod) => isActive(pod.record) && pod.record.ready);
    const troubles = this.#byWorkload
      .get(peerKey(ref))
      .filter((each) => each.trouble !== 'unchecked' && (!serves || mayReachCallers(each)));
    if (troubles.length === 0) {
      // The pod that replaces a broken one has no trouble yet, and does not serve yet either.
      const outage = serves ? undefined : this.#outages.ongoing(peerKey(ref), this.#now);
      return outage ? { state: 'down', since: outage.since } : { state: 'healthy', since: null };
    }
    const loops = troubles.some((each) => each.trouble === 'restarting' && !each.recovered && affectsEveryPod(each));
    return { state: loops || !serves ? 'down' : 'troubled', since: Math.min(...troubles.map(({ since }) => since)) };
  }
}
