import type { ProbeEdits } from '../probe/probe-edit';
import type { TestRoute } from '../probe/test-route';
import type { ResourceEdits } from '../kubernetes/resources';

export const CAUSE_LABELS = {
  timeout: 'Timeout too short',
  hang: 'Hang',
  'slow-start': 'Slow start',
  'wrong-port': 'Wrong port',
  'wrong-path': 'Wrong path',
  'wrong-protocol': 'Wrong protocol',
  'auth-required': 'Login required',
  'tls-mismatch': 'Wrong scheme',
  redirect: 'Redirect',
  'host-rejected': 'Host header rejected',
  'bound-to-localhost': 'Listening on localhost only',
  'ipv4-only': 'IPv4/IPv6 mismatch',
  'exec-broken': 'Broken probe command',
  'grpc-unimplemented': 'No gRPC health service',
  'app-unhealthy': 'Unhealthy app',
  dependency: 'Failing dependency',
  oom: 'Out of memory',
  crash: 'App exit',
  network: 'Network problem',
  'node-pressure': 'Node problem or eviction',
  'image-pull': 'Image pull failure',
  'config-missing': 'Config or volume error',
  unschedulable: 'Unschedulable',
  admission: 'Pod creation rejected',
  'init-stuck': 'Stuck init container',
  'hook-failed': 'Failed lifecycle hook',
  sandbox: 'Pod sandbox failure',
  unknown: 'Unknown cause',
} as const;
export type Cause = keyof typeof CAUSE_LABELS;

/** Where the fault lies, and so where the fix does. */
export type Blame = 'probe' | 'app' | 'config' | 'platform' | 'dependency';

/** What a probe change may do: wait longer for a response, allow a longer start, or call something else. */
export type ProbeFix = 'patience' | 'start-budget' | 'handler';

export interface CauseTraits {
  /** Null where nothing is known. */
  blames: Blame | null;
  /** It may end by itself, so a probe that waits longer may outlast it. */
  transient?: boolean;
  /** The probe changes that can end it. */
  curedBy?: ProbeFix[];
}

/** Why a call to something else failed. */
export type CallReason = 'dns' | 'unreachable' | 'login' | 'tls' | 'overloaded';

/** Why a container exits, a dependency fails, or an image cannot be pulled. */
export type Reason =
  | CallReason
  | 'port-in-use'
  | 'permission'
  | 'disk-full'
  | 'config'
  | 'missing-code'
  | 'command'
  | 'finished'
  | 'panic'
  | 'lease-lost'
  | 'not-found'
  | 'rate-limit';

export type Confidence = 'confirmed' | 'likely' | 'possible';

/** Worst first. "unchecked" is a probe that errors, and so never acts. */
export const TROUBLES = ['restarting', 'unready', 'flapping', 'unchecked'] as const;
export type Trouble = (typeof TROUBLES)[number];

export interface Remedy {
  /** Can be posted to /api/changes as it is. */
  probes: ProbeEdits;
  label: string;
  effect: string;
  /** Where its values come from. */
  reasoning: string;
  /** It hides the fault, as a probe does that checks less, and fixes nothing. */
  workaround: boolean;
}

interface ActionOf<Kind extends string, Payload> extends Omit<Remedy, 'probes'> {
  kind: Kind;
  /** Can be posted to /api/changes as it is. */
  request: { containerId: string; baseRevision: string } & Record<Kind, Payload>;
}

/** A change that may end the trouble. */
export type Action =
  ActionOf<'probes', ProbeEdits> | ActionOf<'resources', ResourceEdits> | ActionOf<'rollback', { revision: number }>;

export function remedyAction({ id, revision }: { id: string; revision: string }, { probes, ...words }: Remedy): Action {
  return { kind: 'probes', ...words, request: { containerId: id, baseRevision: revision, probes } };
}

/** The rollout that the trouble began with. */
export interface SuspectRollout {
  at: string;
  changes: string[];
  /** Goes back to the version before it. */
  command: string;
}

export interface Verdict {
  cause: Cause;
  reason: Reason | null;
  confidence: Confidence;
  alternatives: Cause[];
  summary: string;
  /** The line of a log, event or status that decides it, masked. The summary says so where it is only a guess. */
  quote: string | null;
  /** It has been healthy for longer than it used to take to fail again. */
  recovered: boolean;
  /** Its remedy may yet be withdrawn, since the container's log has not been read. */
  provisional: boolean;
  /** What it rests on. It never quotes a log. */
  evidence: string[];
  /** Those of the probe tests that it rests on. */
  testRoutes: TestRoute[];
  /** What to look at, or the test that would tell the causes apart. */
  advice: string | null;
  rollout: SuspectRollout | null;
  remedy: Remedy | null;
  /** The best first. The remedy is one of them. */
  actions: Action[];
}

export function offersRollback({ actions }: Verdict): boolean {
  return actions.some(({ kind }) => kind === 'rollback');
}

/** Who ended a container. Kubernetes does not record a probe kill as such, so it may be inferred. */
export interface Ending {
  by:
    | 'liveness'
    | 'startup'
    | 'oom'
    | 'exit'
    | 'start-error'
    | 'hook'
    | 'update'
    | 'sibling'
    | 'sandbox'
    | 'node'
    | 'unknown';
  certain: boolean;
}

const ENDINGS: Record<Ending['by'], string> = {
  liveness: 'killed by the liveness probe',
  startup: 'killed by the startup probe',
  oom: 'killed for running out of memory (OOMKilled)',
  exit: 'exited by itself',
  'start-error': 'could not be started',
  hook: 'killed because its postStart hook failed',
  update: 'restarted because its pod was changed',
  sibling: 'restarted because another container of its pod exited',
  sandbox: "stopped because its pod's sandbox was recreated",
  node: 'stopped by a node or runtime restart',
  unknown: 'killed by a signal from an unknown source',
};

export function describeEnding({ by, certain }: Ending): string {
  return certain || by === 'unknown' ? ENDINGS[by] : `probably ${ENDINGS[by]}`;
}
