import { portOf, PROBE_TYPES, timingOf, type ProbeType } from '../../model/probe/probe';
import { killWindow } from '../../model/probe/timing';
import type { TriageContext } from '../context';
import { passedOnce } from '../peers/traits';
import { readMessage } from '../signatures/match';
import { killedOnCarriedFailures, lifetimeOf } from '../symptoms/ending';
import { failuresOf, killsOf, lastOf, secondsBetween, SLACK_SECONDS } from '../symptoms/events';
import { settingsOf, type Failure } from '../symptoms/failure';
import { healthyReplicas, type Observation } from '../symptoms/observation';
import type { Obstacle } from '../symptoms/obstacle';
import type { Symptom } from '../symptoms/symptom';
import { fact, type Fact } from './fact';

// What the statuses and events of a container's own pods say.

const LOOK_BACK_MS = 60 * 60_000;

function ofObstacle({ stage, reason, line, fromEvent, fromNode }: Obstacle, symptom?: Symptom): Fact[] {
  return [
    fact('obstacle', fromNode ? 'node' : 'status', { stage, reason }, symptom?.replica),
    ...(line ? [fact('line', fromEvent ? 'event' : 'status', line, symptom?.replica)] : []),
  ];
}

function ofEnding({ replica, ending }: Symptom): Fact[] {
  const termination = replica.status?.termination;
  if (!ending || !termination) return [];
  const { message } = termination;
  const place = ending.by === 'start-error' ? 'kubernetes' : 'log';
  return [
    fact(
      'ending',
      'status',
      { ...ending, termination, carried: killedOnCarriedFailures(replica, termination) },
      replica,
    ),
    ...(message ? [fact('line', 'status', readMessage(message, place, replica.pod.secrets), replica)] : []),
  ];
}

/** Whether a probe other than the failing one has had its turn in the pod, and passed. */
function passesBeside({ replica, probe: failing }: Failure, type: ProbeType, now: number): boolean {
  const { status, pod, spec } = replica;
  const timing = timingOf(spec.probes[type]);
  if (!status || !timing || failing === 'startup') return false;
  if (type === 'startup' || (type === 'readiness' && status.ready)) return true;
  const ranFor = Math.max(
    status.startedAt ? secondsBetween(status.startedAt, now) : 0,
    (status.termination && lifetimeOf(status.termination)) ?? 0,
  );
  const failures = failuresOf(replica, type);
  if (failures.length === 0) return ranFor > timing.initialDelaySeconds + timing.periodSeconds + SLACK_SECONDS;
  if (type === 'liveness') {
    const spared = !killsOf(replica).some(({ signal }) => signal.probe === type);
    return spared && status.restarts === 0 && ranFor > killWindow(timing, 'hang').latest + SLACK_SECONDS;
  }
  // It lost its readiness only as the instance ended, with no failure to account for that.
  const { startedAt = null } = status.termination ?? {};
  const lostAt = pod.readyChangedAt ?? 0;
  return startedAt !== null && secondsBetween(startedAt, lostAt) > SLACK_SECONDS && lastOf(failures) <= lostAt;
}

function passes(observation: Observation, failure: Failure, now: number): Fact[] {
  const { container } = observation;
  const { replica } = failure;
  const pass = (probe: ProbeType, where: Fact<'pass'>['data']['where']): Fact => {
    const settings = settingsOf(container, replica, probe);
    return fact('pass', 'probe', { probe, settings, port: portOf(settings, replica.spec.ports), where }, replica);
  };
  const twin = healthyReplicas(container, now).some(({ outdated }) => outdated === replica.outdated);
  const siblings = PROBE_TYPES.filter((type) => type !== failure.probe && passesBeside(failure, type, now));
  return [
    ...(twin ? [pass(failure.probe, 'replica')] : []),
    ...(passedOnce(observation, failure) ? [pass(failure.probe, 'earlier')] : []),
    ...siblings.map((type) => pass(type, 'pod')),
  ];
}

export function podFacts(observation: Observation, { now, past }: TriageContext): Fact[] {
  const { symptoms, failures, refusal, trouble } = observation;
  const [worst] = symptoms;
  const leading = symptoms.filter(
    (each) => each.trouble === trouble && each.obstacle?.stage === worst?.obstacle?.stage,
  );
  const ambiguous = trouble === 'restarting' && !leading.some(({ ending }) => ending?.certain);
  const usual = ambiguous && past?.usualEnding(Math.max(now - LOOK_BACK_MS, worst?.replica.pod.createdAt ?? 0));
  return [
    ...(refusal ? ofObstacle(refusal) : []),
    ...(worst?.obstacle ? ofObstacle(worst.obstacle, worst) : []),
    ...failures.map((failure) => fact('failure', 'probe', failure, failure.replica)),
    ...failures.slice(0, 1).flatMap((failure) => {
      const { output } = failure.response;
      return [
        ...(output?.text ? [fact('line', 'event', output, failure.replica)] : []),
        ...passes(observation, failure, now),
      ];
    }),
    ...leading.flatMap(ofEnding),
    ...(usual ? [fact('usual-ending', 'history', { by: usual })] : []),
  ];
}
