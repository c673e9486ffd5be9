import type { ReadPermission } from '../../model/api/people';
import type { Probe, ProbeType } from '../../model/probe/probe';
import type { ProbeTest } from '../../model/probe/probe-test';
import type { NodeRecord, Termination } from '../../model/kubernetes/records';
import type { OomKill } from '../../model/kubernetes/resources';
import type { Ending, SuspectRollout } from '../../model/api/verdict';
import type { Replica } from '../../model/kubernetes/workload';
import type { Callee } from '../peers/peers';
import type { Listener } from '../signatures/listeners';
import type { QuotedLine } from '../signatures/match';
import type { Failure } from '../symptoms/failure';
import type { Observation } from '../symptoms/observation';
import type { Obstacle } from '../symptoms/obstacle';

interface Data {
  failure: Failure;
  /** A probe that is known to pass: in the same pod, in a healthy replica, or in the same pod before the trouble. */
  pass: { probe: ProbeType; settings: Probe; port: number | null; where: 'pod' | 'replica' | 'earlier' };
  /** `carried` is a kill that finished the count of failures that an earlier instance began. */
  ending: Ending & { termination: Termination; carried: boolean };
  /** For where the last ending is ambiguous. */
  'usual-ending': { by: Ending['by'] };
  obstacle: Pick<Obstacle, 'stage' | 'reason'>;
  line: QuotedLine;
  listeners: Listener[];
  test: ProbeTest;
  start: { seconds: number };
  'scarce-cpu': { how: 'throttled'; share: number } | { how: 'limit' | 'request'; quantity: string };
  /** It lived longer under a higher memory limit, and was OOMKilled all the same. */
  leak: { lower: OomKill; higher: OomKill };
  /** The most that one of its pods with the present image uses now. */
  'memory-use': { bytes: number };
  'node-memory': { node: string };
  node: NodeRecord;
  neighbours: { node: string; others: number };
  /** `named` by its env or arguments, or `failed`, by the line that reports a failed call. */
  callee: Callee & { how: 'named' | 'failed'; callersFailing: number };
  simultaneous: { others: number };
  rollout: SuspectRollout;
}

export type FactKind = keyof Data;

/** Where a fact comes from, and the permission needed to see what comes from there. */
const NEEDS = {
  status: 'pods',
  /** How the kubelet's attempts ended, without their text. */
  probe: 'pods',
  spec: 'pods',
  history: 'pods',
  metrics: 'pods',
  peers: 'pods',
  event: 'events',
  log: 'logs',
  test: 'tests',
  node: 'nodes',
} as const satisfies Record<string, ReadPermission>;
export type Origin = keyof typeof NEEDS;

export type Fact<Kind extends FactKind = FactKind> = {
  [Each in Kind]: {
    kind: Each;
    /** Null for what holds of the container as a whole. */
    subject: Replica | null;
    origin: Origin;
    needs: ReadPermission;
    data: Data[Each];
  };
}[Kind];

export function fact<Kind extends FactKind>(
  kind: Kind,
  origin: Origin,
  data: Data[Kind],
  subject: Replica | null = null,
): Fact<Kind> {
  return { kind, subject, origin, needs: NEEDS[origin], data };
}

/** All that one viewer may know of one failing container. */
export class Facts {
  readonly observation: Observation;
  readonly now: number;
  readonly #facts: Fact[];

  constructor(observation: Observation, now: number, facts: Fact[]) {
    this.observation = observation;
    this.now = now;
    this.#facts = facts;
  }

  all<Kind extends FactKind>(
    kind: Kind,
    fits: (data: Data[Kind], origin: Origin) => unknown = () => true,
  ): Fact<Kind>[] {
    const ofKind = this.#facts.filter((each) => each.kind === kind) as Fact<Kind>[];
    return ofKind.filter(({ data, origin }) => fits(data, origin));
  }

  find<Kind extends FactKind>(
    kind: Kind,
    fits?: (data: Data[Kind], origin: Origin) => unknown,
  ): Fact<Kind> | undefined {
    return this.all(kind, fits)[0];
  }
}
