import { amountOf } from '../../model/kubernetes/quantity';
import type { Resources } from '../../model/kubernetes/records';
import type { OomKill } from '../../model/kubernetes/resources';
import type { Assessment } from '../../triage/assess';
import { longestOomKill } from '../../triage/symptoms/oom-kills';

/** How much an app uses at its start is not known, so this share of the old limit is assumed. Metrics show the rest. */
const MAX_SHARE_USED_AT_START = 0.9;

/** The longest that a steady leak could take to fill the new limit. It had only the rest of the old one to fill. */
export function leakSecondsUnder(limitBytes: number, kill: OomKill): number {
  const room = limitBytes / kill.limitBytes - MAX_SHARE_USED_AT_START;
  // Kubernetes cuts its times to whole seconds.
  return Math.ceil(((kill.seconds + 1) * room) / (1 - MAX_SHARE_USED_AT_START));
}

/**
 * A revision with more memory may only delay an OOM kill. This is how long its pods must run to rule that out: 0 where
 * the rollback gives no more memory, and null where no period would prove anything.
 */
export function leakWatchSeconds(trouble: Assessment | null, restored: Resources | undefined): number | null {
  if (trouble?.verdict.cause !== 'oom') return 0;
  const kill = longestOomKill(trouble.observation.symptoms.map(({ replica }) => replica));
  const limitBytes = amountOf(restored?.memoryLimit);
  if (!kill || (limitBytes !== null && limitBytes <= kill.limitBytes)) return 0;
  if (limitBytes === null || trouble.weighedFacts.some(({ kind }) => kind === 'leak')) return null;
  return leakSecondsUnder(limitBytes, kill);
}
