import { isActive, type NodeRecord } from '../../model/records';
import { TROUBLES, type Trouble } from '../../model/verdict';
import type { Replica, WorkloadContainer } from '../../model/workload';
import { endingOf, lifetimeOf } from './ending';
import { countedFailuresOf, lastOf, RECENT_MS, secondsBetween } from './events';
import { failureOf, type Failure } from './failure';
import { lossOf, refusalOf, START_ALLOWANCE_SECONDS, type Obstacle } from './obstacle';
import { onsetOf, secondsWellBefore } from './onset';
import type { Surroundings } from './surroundings';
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
  secondsWell: number;
  recovered: boolean;
}

/** Long enough that a loop would have shown itself. */
const PROVEN_AFTER_SECONDS = 120;
/** One end after so long a life is no loop. */
const LONG_LIFE_SECONDS = 3600;
/** A pod that failed for good, with no successor, is news for this long. */
const FAILED_POD_MS = 60 * 60_000;

function nodeOf({ pod }: Replica, { node }: Surroundings): NodeRecord | undefined {
  return pod.node ? node?.(pod.node) : undefined;
}

function isWhole({ workload, replicas }: WorkloadContainer): boolean {
  const ready = replicas.filter(({ pod }) => isActive(pod) && pod.ready).length;
  return ready >= (workload.record?.rollout.replicas ?? 1);
}

/** Pods that will not run again: evicted, stranded on a lost node, or failed with no restart. */
function lostPods(container: WorkloadContainer, around: Surroundings): Symptom[] {
  return container.replicas.flatMap((replica, index): Symptom | [] => {
    const { pod, status } = replica;
    if (isActive(pod)) return [];
    const obstacle = lossOf(replica, nodeOf(replica, around));
    const recent = (at: number, within: number): boolean => around.now - at < within;
    if (obstacle) {
      const hasSuccessor = index > 0 && !pod.deleting;
      const stands =
        recent(obstacle.since, hasSuccessor ? RECENT_MS : Infinity) && !(pod.deleting && isWhole(container));
      return stands ? { replica, trouble: 'unready', probe: null, obstacle } : [];
    }
    // Only the newest pod of a Job counts, and none while the next is on its way to run.
    const termination = pod.phase === 'Failed' && !pod.deleting && !pod.problem && status?.termination;
    const superseded = container.replicas.slice(0, index).some((newer) => newer.pod.phase !== 'Pending');
    if (!termination || superseded || termination.exitCode === 0) return [];
    if (!recent(termination.finishedAt ?? 0, FAILED_POD_MS)) return [];
    const ending = endingOf(replica, termination);
    return { replica, trouble: 'unready', probe: ending.by === 'liveness' ? ending.by : null, ending };
  });
}

/** It was itself the successor of a pod that was lost the same way, so its own successor is likely next. */
function isLostAgain({ replicas }: WorkloadContainer, { pod }: Replica): boolean {
  return replicas.some(({ pod: other, status }) => {
    const endedAt = other.problem?.at ?? status?.termination?.finishedAt;
    const sameWay = other !== pod && other.phase === 'Failed' && other.problem?.reason === pod.problem?.reason;
    return sameWay && endedAt && Math.abs(pod.createdAt - endedAt) < START_ALLOWANCE_SECONDS * 1000;
  });
}

function hasRecovered(container: WorkloadContainer, { replica, trouble }: Symptom, now: number): boolean {
  const { status, pod } = replica;
  if (!isActive(pod))
    return container.workload.record !== null && isWhole(container) && !isLostAgain(container, replica);
  if (trouble !== 'restarting' || !status?.ready || !status.startedAt || !status.termination) return false;
  const lifetime = lifetimeOf(status.termination) ?? 0;
  const failedAt = lastOf(countedFailuresOf(replica, 'liveness'));
  const quiet = secondsBetween(Math.max(status.startedAt, failedAt), now);
  if (status.restarts === 1 && lifetime > LONG_LIFE_SECONDS) return failedAt <= status.startedAt;
  return quiet > Math.max(PROVEN_AFTER_SECONDS, 2 * lifetime);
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
export function observe(container: WorkloadContainer, around: Surroundings): Observation | null {
  const { now } = around;
  const refusal = refusalOf(container, now);
  const found = [
    ...container.replicas.flatMap((replica) => symptomsOf(replica, now, nodeOf(replica, around))),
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
      secondsWell: 0,
      recovered: false,
    };
  }
  const leading = symptoms
    .filter(({ trouble, obstacle }) => trouble === worst.trouble && obstacle?.stage === worst.obstacle?.stage)
    .map((symptom) => {
      const failure = failureOf(container, symptom, around) ?? undefined;
      const onset = onsetOf(symptom, failure);
      return { failure, onset, secondsWell: secondsWellBefore(symptom, onset) };
    });
  return {
    container,
    trouble: worst.trouble,
    symptoms,
    failures: leading.flatMap(({ failure }) => failure ?? []),
    refusal: null,
    since: Math.min(...leading.map(({ onset }) => onset)),
    secondsWell: Math.max(...leading.map(({ secondsWell }) => secondsWell)),
    recovered: hasRecovered(container, worst, now),
  };
}
