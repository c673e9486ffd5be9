import type { StoredStep } from '../history/stored-change';
import type { ChangeState } from '../model/change';
import { countOf, formatSeconds } from '../model/format';
import { handlerTypeOf, typesIn } from '../model/probe';
import { changedTypes } from '../model/probe-edit';
import { isActive } from '../model/records';
import type { Replica, WorkloadContainer } from '../model/workload';
import { assess } from '../triage/assess';
import { failuresOf, lastOf, secondsBetween } from '../triage/events';
import { whyStalled } from './stall';

export interface Outcome {
  state: ChangeState;
  detail: string;
  watchingSince: number | null;
}

export interface Observation {
  container: WorkloadContainer;
  now: number;
  seesEvents: boolean;
}

function outcome(state: ChangeState, detail: string, watchingSince: number | null = null): Outcome {
  return { state, detail, watchingSince };
}

/** An open port says nothing about the app behind it. */
function weakens({ before, after }: StoredStep): boolean {
  return typesIn(after).some((type) => {
    const [from, to] = [before[type], after[type]];
    return from && (!to || (handlerTypeOf(to) === 'tcpSocket' && handlerTypeOf(from) !== 'tcpSocket'));
  });
}

function lastFailureAt(replicas: Replica[]): number {
  return lastOf(
    replicas.flatMap((replica) =>
      failuresOf(replica).filter(({ signal, lastAt }) => {
        // Every new pod fails its startup and readiness probes until it has started.
        const whileStarting = signal.probe !== 'liveness' && lastAt <= (replica.pod.readyChangedAt ?? 0);
        return signal.result !== 'warning' && !whileStarting;
      }),
    ),
  );
}

function watch(step: StoredStep, replicas: Replica[], { now, seesEvents }: Observation): Outcome {
  const since = Math.max(step.watchingSince ?? now, lastFailureAt(replicas));
  const period = formatSeconds(step.quietSeconds);
  if (secondsBetween(since, now) < step.quietSeconds) {
    return outcome('watching', `Every pod has the new probe and is ready. It has to stay well for ${period}.`, since);
  }
  const seen = seesEvents ? 'no restart and no probe failure' : 'no restart (probe failures may not be read)';
  const proof = `${countOf(replicas.length, 'pod')} on the new probe stayed ready for ${period}, with ${seen}.`;
  if (weakens(step))
    return outcome('worked-around', `${proof} But the check is weaker now, and may hide a fault.`, since);
  return outcome(step.wasTroubled ? 'cured' : 'settled', proof, since);
}

/** Where an applied step stands. Null while the cache has not caught up with it. */
export function outcomeOf(step: StoredStep, observation: Observation): Outcome | null {
  const { container, now } = observation;
  const { record, ref } = container.workload;
  if (!record) return null;
  if (ref.uid !== step.target.uid)
    return outcome('superseded', `${ref.kind} ${ref.name} was deleted and created again.`);
  if (record.generation < step.generation) return null;
  if (changedTypes(container.spec.probes, step.after).length > 0) {
    return changedTypes(container.spec.probes, step.before).length === 0
      ? outcome('reverted', 'Something put the old probe back.')
      : outcome('superseded', 'The probe was changed again.');
  }

  const { rollout } = record;
  if (rollout.mode === 'new-pods-only' || rollout.replicas === 0) {
    return outcome('settled', 'The template has the new probe. There is no pod to try it on yet.');
  }
  const active = container.replicas.filter(({ pod }) => isActive(pod));
  const updated = active.filter(({ outdated }) => !outdated);
  const observed = rollout.observedGeneration >= step.generation;
  const stall = observed && whyStalled(rollout, container.replicas);
  if (stall) return outcome('stalled', stall);

  const trouble = observed && assess({ ...container, replicas: updated }, { now });
  if (trouble) {
    const lead = step.wasTroubled ? 'It is still' : 'It was well before, and now it is';
    return outcome('not-cured', `${lead} ${trouble.trouble}. ${trouble.verdict.summary}`);
  }
  const ready = updated.filter(({ status }) => status?.ready);
  const wanted = Math.max(rollout.replicas ?? 0, updated.length);
  if (!observed || updated.length < active.length || ready.length < wanted) {
    // A pod that an autoscaler adds does not undo what the others have shown.
    const since = updated.length === active.length ? step.watchingSince : null;
    return outcome('rolling-out', `${ready.length} of ${countOf(wanted, 'pod')} ready on the new probe.`, since);
  }
  return watch(step, ready, observation);
}
