import type { FailureKind, FailureSignal } from '../model/failure';
import type { ProbeType } from '../model/probe';
import type { EventRecord } from '../model/records';
import type { Replica } from '../model/workload';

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

/** The commonest kind among a probe's latest failures, with its events, newest first. */
export function dominantFailures(
  replica: Replica,
  probe: ProbeType,
): { kind: FailureKind; events: FailureEvent[] } | null {
  const all = failuresOf(replica, probe).filter(({ signal }) => signal.result !== 'warning');
  const since = lastOf(all) - RECENT_MS;
  const latest = all.filter(({ lastAt }) => lastAt >= since).sort((a, b) => b.lastAt - a.lastAt);
  const groups = [...new Set(latest.map(({ signal }) => signal.kind))].map((kind) => ({
    kind,
    events: latest.filter(({ signal }) => signal.kind === kind),
  }));
  return groups.sort((a, b) => totalOf(b.events) - totalOf(a.events))[0] ?? null;
}
