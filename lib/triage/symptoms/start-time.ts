import type { Replica } from '../../model/kubernetes/workload';
import { failuresOf, secondsBetween, SLACK_SECONDS } from './events';

/** Beyond this, a pod's last turn to ready is far more likely a recovery than its start. */
const MAX_START_SECONDS = 15 * 60;

/** At most how long the running instance took to become ready. Null without a probe that waited for it. */
export function startSecondsOf(replica: Replica): number | null {
  const { pod, status, spec } = replica;
  const gated = spec.probes.startup ?? spec.probes.readiness;
  if (!gated || !pod.ready || !status?.ready || status.startedAt === null || pod.readyChangedAt === null) return null;
  const seconds = secondsBetween(status.startedAt, pod.readyChangedAt);
  if (seconds < 0 || seconds > MAX_START_SECONDS) return null;
  // A readiness failure that began late is a flap, and the turn to ready that followed it is no start.
  const { startedAt } = status;
  const firstAttempt =
    Number(spec.probes.readiness?.initialDelaySeconds ?? 0) + Number(spec.probes.readiness?.periodSeconds ?? 10);
  const firstFailure = Math.min(
    ...failuresOf(replica, 'readiness').map(({ firstAt }) => secondsBetween(startedAt, firstAt)),
  );
  const flapped = !spec.probes.startup && firstFailure < Infinity && firstFailure > firstAttempt + SLACK_SECONDS;
  return flapped ? null : seconds;
}

/** The longest start that the pods show, or that history remembers. */
export function longestStart(replicas: Replica[], remembered: number | null): number | null {
  const known = [...replicas.map(startSecondsOf), remembered].filter((seconds) => seconds !== null);
  return known.length > 0 ? Math.max(...known) : null;
}
