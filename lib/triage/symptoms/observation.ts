import { isActive } from '../../model/kubernetes/records';
import { TROUBLES, type Trouble } from '../../model/api/verdict';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import { lifetimeOf } from './ending';
import { countedFailuresOf, lastOf, secondsBetween } from './events';
import { failureOf, type Failure } from './failure';
import { isReplaced, lostPods } from './lost-pods';
import type { Obstacle } from './obstacle';
import { onsetOf, secondsHealthyBefore } from './onset';
import { admissionObstacleOf } from './admission';
import type { ObservationContext } from './observation-context';
import { symptomsOf, type Symptom } from './symptom';

/** What is wrong with a container, with nothing said of why. It is the same for all who may see the container. */
export interface Observation {
  container: WorkloadContainer;
  trouble: Trouble;
  /** Worst first. Empty for a workload whose only trouble is that it is refused pods. */
  symptoms: Symptom[];
  /** Those behind the worst kind of trouble. */
  failures: Failure[];
  refusal: Obstacle | null;
  since: number;
  /** For how long its pods had run before. */
  secondsHealthy: number;
  recovered: boolean;
  /** Its loop has stopped, though perhaps not yet for long enough to call it recovered. */
  runsAgain: boolean;
}

/** Long enough that a loop would have shown itself. */
const PROVEN_AFTER_SECONDS = 120;
/** Longer than most apps take to fail at their start. */
const RUNS_AGAIN_AFTER_SECONDS = 20;
/** One end after so long a life is no loop. */
const LONG_LIFE_SECONDS = 3600;

function hasRecovered(
  container: WorkloadContainer,
  { replica, trouble }: Symptom,
  now: number,
  leastSeconds = PROVEN_AFTER_SECONDS,
): boolean {
  const { status, pod } = replica;
  if (!isActive(pod)) return isReplaced(container, replica);
  if (trouble !== 'restarting' || !status?.ready || !status.startedAt || !status.termination) return false;
  const lifetime = lifetimeOf(status.termination) ?? 0;
  const failedAt = lastOf(countedFailuresOf(replica, 'liveness'));
  const quiet = secondsBetween(Math.max(status.startedAt, failedAt), now);
  if (status.restarts === 1 && lifetime > LONG_LIFE_SECONDS) return failedAt <= status.startedAt;
  return quiet > Math.max(leastSeconds, 2 * lifetime);
}

/** Replicas that have run for a while with nothing wrong. */
export function healthyReplicas(container: WorkloadContainer, now: number): Replica[] {
  return container.replicas.filter((replica) => {
    const { pod, status } = replica;
    const proven = status?.ready && status.startedAt && secondsBetween(status.startedAt, now) > PROVEN_AFTER_SECONDS;
    return proven && pod.ready && isActive(pod) && symptomsOf(replica, now).length === 0;
  });
}

/** What goes on counts before what is over, and the present template before one on its way out. */
function mostPressing(container: WorkloadContainer, all: Symptom[], now: number): Symptom[] {
  const ongoing = all.filter((symptom) => !hasRecovered(container, symptom, now));
  const current = ongoing.filter(({ replica }) => !replica.outdated);
  const rank = ({ trouble, obstacle, replica }: Symptom): number =>
    obstacle?.stage === 'node' ? -1 : TROUBLES.indexOf(trouble) + Number(!isActive(replica.pod)) / 2;
  return ([current, ongoing].find(({ length }) => length > 0) ?? all).toSorted((a, b) => rank(a) - rank(b));
}

/** Null for a container with nothing wrong. */
export function observe(container: WorkloadContainer, around: ObservationContext): Observation | null {
  const { now } = around;
  const refusal = admissionObstacleOf(container, now);
  const found = [
    ...container.replicas.flatMap((replica) => symptomsOf(replica, now, around.node?.(replica.pod.node ?? ''))),
    ...lostPods(container, around),
  ];
  if (found.length === 0 && !refusal) return null;

  const symptoms = mostPressing(container, found, now);
  const [worst] = symptoms;
  if (!worst || (refusal && hasRecovered(container, worst, now))) {
    const since = refusal?.since ?? now;
    return {
      container,
      trouble: 'unready',
      symptoms: [],
      failures: [],
      refusal,
      since,
      secondsHealthy: 0,
      recovered: false,
      runsAgain: false,
    };
  }
  const leading = symptoms
    .filter(({ trouble, obstacle }) => trouble === worst.trouble && obstacle?.stage === worst.obstacle?.stage)
    .map((symptom) => {
      const failure = failureOf(container, symptom, around) ?? undefined;
      const onset = onsetOf(symptom, failure, around.past);
      return { failure, onset, secondsHealthy: secondsHealthyBefore(symptom, onset) };
    });
  return {
    container,
    trouble: worst.trouble,
    symptoms,
    failures: leading.flatMap(({ failure }) => failure ?? []),
    refusal: null,
    since: Math.min(...leading.map(({ onset }) => onset)),
    secondsHealthy: Math.max(...leading.map(({ secondsHealthy }) => secondsHealthy)),
    recovered: hasRecovered(container, worst, now),
    runsAgain: symptoms.every((symptom) => hasRecovered(container, symptom, now, RUNS_AGAIN_AFTER_SECONDS)),
  };
}
