import type { StoredChange, StoredStep, Watch } from '../history/stored-change';
import type { ChangeState } from '../model/change';
import { countOf, formatSeconds, sumOf } from '../model/format';
import type { Viewer } from '../model/people';
import { handlerTypeOf, sameHandler, typesIn } from '../model/probe';
import { changedTypes } from '../model/probe-edit';
import { isActive } from '../model/records';
import type { Replica, WorkloadContainer } from '../model/workload';
import { assess } from '../triage/assess';
import { traitsOf } from '../triage/causes/registry';
import type { Context } from '../triage/context';
import { isPassedOn, operatorStall } from './operator-stall';
import { isPacedByHand, stallOf, type Stall } from './stall';
import { watchStep } from './watch';

export interface Outcome extends Pick<StoredChange, 'state' | 'verdict' | 'unblock'> {
  detail: string;
  watch: Watch | null;
}

export interface Observation {
  /** Those that the step reaches, with the one that it was made from first. */
  containers: [WorkloadContainer, ...WorkloadContainer[]];
  contextOf(container: WorkloadContainer): Context;
  seesEvents: boolean;
  appliedAt: number;
}

function outcome(state: ChangeState, detail: string, rest: Partial<Outcome> = {}): Outcome {
  return { state, detail, verdict: null, unblock: null, watch: null, ...rest };
}

function weakens({ before, after, causeBefore }: StoredStep): boolean {
  // Where the probe was right, one that asks something else has only stopped looking.
  const wasRight = causeBefore !== null && ![null, 'probe'].includes(traitsOf(causeBefore).blames);
  return typesIn(after).some((type) => {
    const [from, to] = [before[type], after[type]];
    if (!from || !to) return Boolean(from);
    // An open port says nothing about the app behind it.
    const toOpenPort = handlerTypeOf(to) === 'tcpSocket' && handlerTypeOf(from) !== 'tcpSocket';
    return toOpenPort || (wasRight && !sameHandler(from, to));
  });
}

function judge(step: StoredStep, replicas: Replica[], { containers, contextOf, seesEvents }: Observation): Outcome {
  const { watch, proof } = watchStep(step, replicas, contextOf(containers[0]), seesEvents);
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

/** How far a step has come in one container's pods. */
interface Progress {
  container: WorkloadContainer;
  active: Replica[];
  updated: Replica[];
  /** Its controller has seen the change. */
  observed: boolean;
}

function progressOf(step: StoredStep, container: WorkloadContainer): Progress {
  const { record } = container.workload;
  const active = container.replicas.filter(({ pod }) => isActive(pod));
  const updated = active.filter(({ outdated, spec }) => !outdated && (!step.operator || isPassedOn(step, spec)));
  const generation = record?.ref.uid === step.target.uid ? step.generation : (record?.generation ?? 0);
  return { container, active, updated, observed: (record?.rollout.observedGeneration ?? 0) >= generation };
}

/** A pod that cannot be placed or set up says nothing of the probe. */
function hasHadItsTurn({ status }: Replica): boolean {
  return status !== null && !['ContainerCreating', 'PodInitializing'].includes(status.waitingReason ?? '');
}

function failureIn(
  step: StoredStep,
  { container, updated, observed }: Progress,
  { contextOf }: Observation,
): Outcome | null {
  const replicas = updated.filter(hasHadItsTurn);
  // The verdict is stored, and shown to all who may read the change's own namespace.
  const viewer: Viewer = { canSee: (name, sight) => name === container.workload.ref.namespace || sight === 'nodes' };
  const trouble = observed && replicas.length > 0 && assess({ ...container, replicas }, contextOf(container), viewer);
  // Pods that are refused stall the rollout.
  if (!trouble || trouble.observation.refusal) return null;
  const { verdict } = trouble;
  const lead = step.causeBefore ? 'It is still' : 'It was well before, and now it is';
  return outcome('not-cured', `${lead} ${trouble.trouble}. ${verdict.summary}`, { verdict });
}

function workloadStall(step: StoredStep, { container, observed }: Progress): Stall | null {
  const rollout = container.workload.record?.rollout;
  if (!rollout || !observed) return null;
  // An operator that holds pods back means to release them itself, in an order that matters.

  return step.operator && (isPacedByHand(rollout) || !isPassedOn(step, container.spec))
    ? null
    : stallOf(rollout, container.replicas);
}

function acrossPods(step: StoredStep, observation: Observation): Outcome {
  const { containers, contextOf, appliedAt } = observation;
  const own = progressOf(step, containers[0]);
  const all = [own, ...containers.slice(1).map((container) => progressOf(step, container))];
  // Before any stall: a fix that fails in its first pods must not be helped on to the rest.
  for (const progress of all) {
    const failure = failureIn(step, progress, observation);
    if (failure) return failure;
  }
  const stall =
    workloadStall(step, own) ?? operatorStall(step, containers, { appliedAt, now: contextOf(containers[0]).now });
  if (stall) return outcome('stalled', stall.why, { unblock: stall.unblock });

  const ready = all.flatMap(({ updated }) => updated.filter(({ status }) => status?.ready));
  const wanted = sumOf(
    all.map(({ container, active, updated }) =>
      Math.max(container.workload.record?.rollout.replicas ?? active.length, updated.length),
    ),
  );
  const everywhere = all.every(({ active, updated }) => updated.length === active.length);
  if (everywhere && all.every(({ observed }) => observed) && ready.length >= Math.max(1, wanted))
    return judge(step, ready, observation);
  // A pod that an autoscaler adds does not undo what the others have shown.
  const watch = everywhere ? step.watch : null;
  return outcome('rolling-out', `${ready.length} of ${countOf(wanted, 'pod')} ready on the new probe.`, { watch });
}

function hasNoPods({ workload: { record } }: WorkloadContainer): boolean {
  return record !== null && (record.rollout.mode === 'new-pods-only' || record.rollout.replicas === 0);
}

/** Where an applied step stands. Null while the cache shows its target without it, be that before or after. */
export function outcomeOf(step: StoredStep, observation: Observation): Outcome | null {
  const { containers } = observation;
  if (!step.operator) {
    const [{ workload, spec }] = containers;
    const [{ ref, record }] = workload.templateChain;
    if (!record) return null;
    if (ref.uid !== step.target.uid)
      return outcome('superseded', `${ref.kind} ${ref.name} was deleted and created again.`);
    if (record.generation < step.generation || changedTypes(spec.probes, step.after).length > 0) return null;
  }
  if (containers.every(hasNoPods)) {
    return outcome(
      'settled',
      `The ${step.operator ? step.target.kind : 'template'} has the new probe. There is no pod to try it on yet.`,
    );
  }
  return acrossPods(step, observation);
}

/** A change has come only as far as the least of its steps. */
const LEAST_FIRST: ChangeState[] = [
  'not-cured',
  'superseded',
  'stalled',
  'rolling-out',
  'watching',
  'worked-around',
  'cured',
  'settled',
];

/** Where a change stands, given where each of its steps does. */
export function overallOutcome(outcomes: (Outcome | null)[]): Outcome | null {
  const known = outcomes.filter((each) => each !== null);
  const [least = null] = known.sort((a, b) => LEAST_FIRST.indexOf(a.state) - LEAST_FIRST.indexOf(b.state));
  return known.length === outcomes.length || least?.state === 'not-cured' ? least : null;
}
