import type { Limits } from '../probe/limits';
import type { Probe } from '../probe/probe';

/** A mistake in how a file writes a container's probes, which the probes themselves do not show. */
export type SourceMistake = { line: number } & (
  | {
      kind: 'ignored-block';
      /** The numbers that it sets. */ numbers: Probe;
      /** It also undoes `probe_path`. */ blanksPath: boolean;
      /** An edit that sets those numbers moves it to where it counts. */
      movable: boolean;
    }
  | { kind: 'set-twice'; key: string }
  | { kind: 'unknown-key'; key: string; /** What to write, or where, if that can be told. */ meant: string | null }
);

export interface Misspelling {
  key: string;
  meant: string;
}

/** What a source format has to say of one container, beyond what Kubernetes has fields for. */
export interface SourceNotes {
  limits: Limits;
  flaws: SourceMistake[];
  /** Keys that are nearly the name of a probe, or of one of a probe's fields. */
  misspelt?: Misspelling[];
  /** A `dynamic` block decides whether its liveness probe, or a part of that, is there. */
  dynamicLiveness?: true;
  /** As a clause: what changes its probes or ports before they are deployed, and is not applied here. */
  overlaid?: string;
}
