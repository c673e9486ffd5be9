import type { ProbeType } from '../probe/probe';

export const MAX_CONTAINERS_MEASURED = 200;
export const ATTEMPTS_PER_CALL = 20;

/** Probes that have the same handler make one call, which is tested once. */
export interface MeasuredCall {
  probes: [ProbeType, ...ProbeType[]];
  /** What an exec probe runs, masked. Null for the other handlers. */
  command: string | null;
  /** So far, of `ATTEMPTS_PER_CALL`. */
  attempts: number;
}

export interface MeasuredContainer {
  containerId: string;
  namespace: string;
  workload: { kind: string; name: string };
  name: string;
  state: 'waiting' | 'running' | 'done' | 'skipped' | 'failed' | 'stopped';
  /** Why it was skipped or failed, or why one of its probes is left out. */
  reason: string | null;
  calls: MeasuredCall[];
}

/**
 * Tests of the probes of several containers. `POST /api/measurements` starts one, or fails with
 * "confirmation-required", whose `risks` list each command and a protected context.
 * `POST /api/measurements/ID/stop` ends it.
 */
export interface Measurement {
  id: string;
  state: 'running' | 'done' | 'stopped';
  startedAt: string;
  startedBy: string;
  containers: MeasuredContainer[];
}

export interface MeasurementList {
  /** Newest first. */
  measurements: Measurement[];
}

export function isPending({ state }: MeasuredContainer): boolean {
  return state === 'waiting' || state === 'running';
}
