import { HOUR_MS } from '../../../model/durations';
import { countOf, formatAge } from '../../../model/text/format';
import { isActive } from '../../../model/kubernetes/records';
import { recentKills } from '../../evidence';
import type { Observed } from '../../observed';
import type { Rule } from '../../rule';

const WITHIN_MINUTES = 5;

/** A mistake in a probe or a setting kills every pod for a plain reason, which other findings and triage give. */
function isMistake({ traits }: Observed): boolean {
  return (traits?.blames === 'probe' || traits?.blames === 'config') && !traits.transient;
}

/** The last time that kills within the window had reached `least` pods. */
function lastWave(kills: Observed['livenessKills'], least: number): { at: number; pods: number } | null {
  const lastKills = new Map<string, number>();
  let wave = null;
  for (const { podUid, at } of kills.toSorted((a, b) => a.at - b.at)) {
    // Put last again, so that the map stays in order of time.
    lastKills.delete(podUid);
    lastKills.set(podUid, at);
    for (const [uid, time] of lastKills) {
      if (at - time <= WITHIN_MINUTES * 60_000) break;
      lastKills.delete(uid);
    }
    if (lastKills.size >= least) wave = { at, pods: lastKills.size };
  }
  return wave;
}

export const killedTogether: Rule = {
  id: 'killed-together',
  title: 'Liveness probe killed many pods at once',
  severity: 'critical',
  description: `The liveness probe killed half or more of the pods, and at least two, within ${WITHIN_MINUTES} minutes. No PodDisruptionBudget limits that. After an hour the finding is a warning, and after a day it is no longer reported.`,
  advice:
    'Look for something that the pods share, such as a database or a load peak, and make the liveness probe independent of it.',
  hazards: [27],
  check({ container, probes, observed }) {
    if (!probes.liveness || observed.livenessKills.length < 2 || isMistake(observed)) return null;
    const pods = container.replicas.filter(({ pod }) => isActive(pod)).length;
    const wave = lastWave(recentKills(observed), Math.max(2, pods / 2));
    if (!wave) return null;
    const [budget] = container.workload.budgets;
    const age = observed.now - wave.at;
    return {
      probe: 'liveness',
      severity: age <= HOUR_MS ? 'critical' : 'warning',
      message: `The liveness probe restarted ${wave.pods} of ${countOf(Math.max(pods, wave.pods), 'pod')} together, ${budget ? `which PodDisruptionBudget ${budget.ref.name} cannot prevent` : 'which suggests a shared cause'}.`,
      evidence: `${countOf(wave.pods, 'pod')} were killed within ${WITHIN_MINUTES} min, ${formatAge(age)} ago.`,
    };
  },
};
