import type { Trouble } from './verdict';

export const GAP_CODES = ['forbidden', 'not-watched', 'unreadable'] as const;
export const SOURCE_STATES = ['connecting', 'live', 'stale', 'snapshot'] as const;

/** Something that the source holds, or may hold, and that is not shown. */
export interface Gap {
  code: (typeof GAP_CODES)[number];
  message: string;
  /** The file that could not be read, or not all of it. */
  file?: string;
  line?: number;
}

/** How much of a list has come. The total is the API server's estimate, where it gives one. */
export interface ListProgress {
  read: number;
  total: number | null;
}

export interface SourceStatus {
  kind: 'cluster' | 'files';
  /** The context's name, or the files' paths. */
  name: string;
  user: string | null;
  /** "stale" means that what is shown was true at `staleSince`; "snapshot" never changes. */
  state: (typeof SOURCE_STATES)[number];
  /** Whether everything that may be read has been read once. */
  synced: boolean;
  /** Of a cluster's pods, until it is synced. */
  progress?: ListProgress;
  staleSince: string | null;
  problem: string | null;
  gaps: Gap[];
}

/** Files that say what should run, as opposed to a cluster or a dump of one. */
export function isManifests({ kind, state }: SourceStatus): boolean {
  return kind === 'files' && state === 'live';
}

export interface Status {
  source: SourceStatus;
  label: string | null;
  /** Why no change can be made, if none can. */
  readOnly: string | null;
  /** Why every write asks first, if it does. */
  protected: string | null;
  /** Whether it was started with --repo. */
  hasRepo: boolean;
  /** Why someone who signed in is shown nothing, if they are. */
  forbidden: string | null;
  /** The time by which ages are measured: for a snapshot, its newest timestamp. */
  now: string;
  /** Null unless a source of metrics was given. */
  metrics: { problem: string | null } | null;
  /** What keeps changes and history from being recorded, if anything does. */
  storage: { problem: string | null };
  containers: number;
  healthChecks: number;
  troubles: Record<Trouble, number>;
  /** Those of `troubles` that are over, and are listed for a while longer. */
  recovered: Record<Trouble, number>;
  namespaces: string[];
  kinds: string[];
}

/** What the event stream tells a browser to fetch again. After "rights" it is to keep nothing that it has. */
export type Topic = 'containers' | 'changes' | 'status' | 'tests' | 'tuning' | 'rights';
