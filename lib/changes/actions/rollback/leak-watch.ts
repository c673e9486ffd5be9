import { amountOf } from '../../../model/kubernetes/quantity';
import type { Resources } from '../../../model/kubernetes/records';
import type { Assessment } from '../../../triage/assess';
import { longestOomKill } from '../../../triage/symptoms/oom-kills';
import { leakSecondsUnder } from '../resources/baseline';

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
