import type { ProbeEdits } from './probe-edit';

export type Cause =
  | 'timeout'
  | 'hang'
  | 'slow-start'
  | 'wrong-port'
  | 'wrong-path'
  | 'auth-required'
  | 'tls-mismatch'
  | 'bound-to-localhost'
  | 'exec-broken'
  | 'grpc-unimplemented'
  | 'app-unhealthy'
  | 'oom'
  | 'crash'
  | 'network'
  | 'node-pressure'
  | 'unknown';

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
  /** It quiets the probe by checking less, and mends nothing. */
  workaround: boolean;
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
  confidence: Confidence;
  alternatives: Cause[];
  summary: string;
  /** What it rests on. It never quotes a log. */
  evidence: string[];
  /** What to look at, or the test that would tell the causes apart. */
  advice: string | null;
  rollout: SuspectRollout | null;
  remedy: Remedy | null;
}

/** Who ended a container. Kubernetes does not record a probe kill as such, so it may be inferred. */
export interface Ending {
  by: 'liveness' | 'startup' | 'oom' | 'exit' | 'start-error' | 'node' | 'unknown';
  certain: boolean;
}

export const CAUSE_LABELS: Record<Cause, string> = {
  timeout: 'Timeout too short',
  hang: 'The app hangs',
  'slow-start': 'Slow start',
  'wrong-port': 'Wrong port',
  'wrong-path': 'Wrong path',
  'auth-required': 'Login required',
  'tls-mismatch': 'Wrong scheme',
  'bound-to-localhost': 'Listens on localhost only',
  'exec-broken': 'Probe command cannot run',
  'grpc-unimplemented': 'No gRPC health service',
  'app-unhealthy': 'The app reports itself unhealthy',
  oom: 'Out of memory',
  crash: 'The app exits',
  network: 'Network',
  'node-pressure': 'Node under pressure',
  unknown: 'Cause not known',
};

const ENDINGS: Record<Ending['by'], string> = {
  liveness: 'killed by the liveness probe',
  startup: 'killed by the startup probe',
  oom: 'killed for memory (OOM)',
  exit: 'exited by itself',
  'start-error': 'could not be started',
  node: 'ended by a node or runtime restart',
  unknown: 'ended by a signal of unknown origin',
};

export function describeEnding({ by, certain }: Ending): string {
  return certain || by === 'unknown' ? ENDINGS[by] : `probably ${ENDINGS[by]}`;
}
