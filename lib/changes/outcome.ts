import type { StoredChange, StoredStep, Watch } from '../history/stored-change';
import type { ChangeState } from '../model/change';
import { countOf, formatSeconds } from '../model/format';
import { handlerTypeOf, typesIn } from '../model/probe';
import { changedTypes } from '../model/probe-edit';
import { isActive } from '../model/records';
import type { Cause } from '../model/verdict';
import type { Replica, WorkloadContainer } from '../model/workload';
import { assess } from '../triage/assess';
import type { Context } from '../triage/context';
import { sameHandler } from '../triage/findings';
import { stallOf } from './stall';
import { watchStep } from './watch';

export interface Outcome extends Pick<StoredChange, 'state' | 'verdict' | 'unblock'> {
  detail: string;
  watch: Watch | null;
}

export interface Observation {
  container: WorkloadContainer;
  context: Context;
  seesEvents: boolean;
}

/** With these the probe was right, so one that asks something else has only stopped looking. */
const FAULTS_OF_THE_APP: (Cause | null)[] = ['hang', 'app-unhealthy', 'bound-to-localhost', 'network'];

function outcome(state: ChangeState, detail: string, rest: Partial<Outcome> = {}): Outcome {
  return { state, detail, verdict: null, unblock: null, watch: null, ...rest };
}

function weakens({ before, after, causeBefore }: StoredStep): boolean {
  return typesIn(after).some((type) => {
    const [from, to] = [before[type], after[type]];
    if (!from || !to) return Boolean(from);
    // An open port says nothing about the app behind it.
    const toOpenPort = handlerTypeOf(to) === 'tcpSocket' && handlerTypeOf(from) !== 'tcpSocket';
    return toOpenPort || (FAULTS_OF_THE_APP.includes(causeBefore) && !sameHandler(from, to));
  });
}

function judge(step: StoredStep, replicas: Replica[], { context, seesEvents }: Observation): Outcome {
  const { watch, proof } = watchStep(step, replicas, context, seesEvents);
  if (!proof) {
    const period = formatSeconds(step.quietSeconds);
    return outcome('watching', `Every pod has the new probe and is ready. It has to stay well for ${period}.`, {
      watch,
    });
  }
  if (weakens(step))
    return outcome('worked-around', `${proof} But the check is weaker now, and may hide a fault.`, { watch });
  return outcome(step.causeBefore ? 'cured' : 'settled', proof, { watch });
}

/** Where an applied step stands. Null while the cache has not caught up with it. */
export function outcomeOf(step: StoredStep, observation: Observation): Outcome | null {
  const { container, context } = observation;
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
  // Before any stall: a fix that fails in its first pods must not be helped on to the rest.
  const trouble = observed && assess({ ...container, replicas: updated.filter(({ pod }) => !pod.blocked) }, context);
  if (trouble) {
    const { verdict } = trouble;
    const lead = step.causeBefore ? 'It is still' : 'It was well before, and now it is';
    return outcome('not-cured', `${lead} ${trouble.trouble}. ${verdict.summary}`, { verdict });
  }
  const stall = observed && stallOf(rollout, container.replicas);
  if (stall) return outcome('stalled', stall.why, { unblock: stall.unblock });

  const ready = updated.filter(({ status }) => status?.ready);
  const wanted = Math.max(rollout.replicas ?? 0, updated.length);
  if (!observed || updated.length < active.length || ready.length < wanted) {
    // A pod that an autoscaler adds does not undo what the others have shown.
    const watch = updated.length === active.length ? step.watch : null;
    return outcome('rolling-out', `${ready.length} of ${countOf(wanted, 'pod')} ready on the new probe.`, { watch });
  }
  return judge(step, ready, observation);
}
