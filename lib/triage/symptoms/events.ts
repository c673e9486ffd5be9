import type { FailureSignal } from '../../model/probe/failure';
import type { ProbeType } from '../../model/probe/probe';
import type { EventRecord } from '../../model/kubernetes/records';
import type { Replica } from '../../model/kubernetes/workload';

/** The kubelet writes a busy pod's events about once in five minutes, so a shorter silence means nothing. */
export const RECENT_MS = 10 * 60_000;

/** Timestamps are cut to whole seconds, and a busy kubelet runs late. */
export const SLACK_SECONDS = 3;

export type FailureEvent = EventRecord & { signal: FailureSignal };
export type KillEvent = EventRecord & { signal: { type: 'kill'; probe: 'liveness' | 'startup' } };

export function failuresOf(replica: Replica, probe?: ProbeType): FailureEvent[] {
  return replica.events.filter(
    (event): event is FailureEvent => event.signal?.type === 'failure' && (!probe || event.signal.probe === probe),
  );
}

/** Those that count towards the probe's failure threshold. */
export function countedFailuresOf(replica: Replica, probe: ProbeType): FailureEvent[] {
  return failuresOf(replica, probe).filter(({ signal }) => signal.result === 'failed');
}

export function eventsOf({ events }: Pick<Replica, 'events'>, ...reasons: string[]): EventRecord[] {
  return events.filter(({ reason }) => reasons.includes(reason));
}

export function killsOf(replica: Replica): KillEvent[] {
  return replica.events.filter((event): event is KillEvent => event.signal?.type === 'kill');
}

/** When the pod's first instance of this container started, if that is still known. */
export function firstStartOf({ events, status }: Replica): number | null {
  if (status?.restarts === 0) return status.startedAt ?? status.termination?.startedAt ?? null;
  return events.find(({ signal }) => signal?.type === 'start')?.firstAt ?? null;
}

export function totalOf(events: EventRecord[]): number {
  return events.reduce((total, { count }) => total + count, 0);
}

export function firstOf(events: EventRecord[]): number {
  return events.reduce((first, { firstAt }) => Math.min(first, firstAt), Infinity);
}

export function lastOf(events: EventRecord[]): number {
  return events.reduce((last, { lastAt }) => Math.max(last, lastAt), -Infinity);
}

export function secondsBetween(from: number, to: number): number {
  return (to - from) / 1000;
}
