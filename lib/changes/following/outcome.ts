import type { StoredChange, ContainerStep, HealthyPeriod } from '../../history/stored-change';
import { ACTION_WORDS } from '../../model/api/action-words';
import type { ChangeState } from '../../model/api/change';
import { countOf, formatSeconds, sumOf } from '../../model/text/format';
import { isActive } from '../../model/kubernetes/records';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import type { TriageContext } from '../../triage/context';
import { secondsBetween } from '../../triage/symptoms/events';
import { obstacleOf } from '../../triage/symptoms/blocked-pods';
import { actionOf } from '../actions/registry';
import { creditFor, failureOf, troubleIn } from './attribution';
import { operatorStall } from './operator-stall';
import { isManualRollout, stallOf, type Stall } from './stall';
import { watchStep } from './healthy-period';

export interface Outcome extends Pick<StoredChange, 'state' | 'verdict' | 'unblock'> {
  detail: string;
  watch: HealthyPeriod | null;
  /** The failure has come back with the step in place, so the step gets no credit for a later recovery. */
  disproved?: boolean;
}

export interface StepObservation {
  /** Those that the step reaches, with the one that it was made from first. */
  containers: [WorkloadContainer, ...WorkloadContainer[]];
  contextOf(container: WorkloadContainer): TriageContext;
  seesEvents: boolean;
  appliedAt: number;
}

/** A probe that fails now and then, and never enough for a verdict, would start the countdown again for ever. */
const MAX_WATCH_SECONDS = 3600;
const NOTHING_MORE = { verdict: null, unblock: null, watch: null };

function outcome(state: ChangeState, detail: string, rest: Partial<Outcome> = {}): Outcome {
  return { state, detail, ...NOTHING_MORE, ...rest };
}

function judge(step: ContainerStep, replicas: Replica[], observation: StepObservation): Outcome {
  const {
    containers: [container],
    contextOf,
    seesEvents,
    appliedAt,
  } = observation;
  const context = contextOf(container);
  const { watch, proof } = watchStep(step, replicas, context, seesEvents);
  if (proof) return { ...NOTHING_MORE, ...creditFor(step, container, proof), watch };

  const period = formatSeconds(step.quietSeconds);
  const overdue = secondsBetween(appliedAt, context.now) > MAX_WATCH_SECONDS + 3 * step.quietSeconds;
  const setBack = step.watch !== null && watch.since > step.watch.since;
  if (overdue && (setBack || secondsBetween(watch.since, context.now) >= step.quietSeconds))
    return outcome(
      'inconclusive',
      watch.memoryBytes === step.watch?.memoryBytes
        ? `Its pods are ready, but their probes never passed for ${period} without a failure.`
        : 'Its pods are ready, but their memory use keeps growing. The app may have a memory leak.',
    );
  const why = actionOf(step).explainQuietPeriod?.(step);
  const detail = `Every pod has ${ACTION_WORDS[step.action].next} and is ready. It must stay healthy for ${period}${why ? `, as ${why}` : ''}.`;
  return outcome('watching', detail, { watch });
}

/** How far a step has come in one container's pods. */
interface Progress {
  container: WorkloadContainer;
  active: Replica[];
  updated: Replica[];
  /** Its controller has seen the change. */
  observed: boolean;
}

function progressOf(step: ContainerStep, container: WorkloadContainer): Progress {
  const { record } = container.workload;
  const active = container.replicas.filter(({ pod }) => isActive(pod));
  const updated = active.filter(
    ({ outdated, spec }) => !outdated && (!step.operator || actionOf(step).hasArrived(step, spec)),
  );
  const generation = record?.ref.uid === step.target.uid ? step.generation : (record?.generation ?? 0);
  return { container, active, updated, observed: (record?.rollout.observedGeneration ?? 0) >= generation };
}

/** A pod that cannot be placed or set up says nothing of the change. */
function hasRun({ status }: Replica): boolean {
  return status !== null && !['ContainerCreating', 'PodInitializing'].includes(status.waitingReason ?? '');
}

function failureIn(
  step: ContainerStep,
  { container, updated, observed }: Progress,
  { contextOf }: StepObservation,
): Outcome | null {
  const trouble = observed ? troubleIn(step, container, updated.filter(hasRun), contextOf(container)) : null;
  return trouble && { ...NOTHING_MORE, ...failureOf(step, trouble) };
}

/** Something other than its probe keeps a new pod from starting. */
function podStall({ updated }: Progress, now: number): Stall | null {
  for (const replica of updated) {
    const obstacle = obstacleOf(replica, now);
    if (obstacle)
      return { why: `The new pod ${replica.pod.ref.name} cannot start: ${obstacle.reason}.`, unblock: null };
  }
  return null;
}

function workloadStall(step: ContainerStep, { container, observed }: Progress): Stall | null {
  const rollout = container.workload.record?.rollout;
  if (!rollout || !observed) return null;
  // An operator that holds pods back means to release them itself, in an order that matters.
  return step.operator && (isManualRollout(rollout) || !actionOf(step).hasArrived(step, container.spec))
    ? null
    : stallOf(rollout, container.replicas, ACTION_WORDS[step.action]);
}

function acrossPods(step: ContainerStep, observation: StepObservation): Outcome {
  const { containers, contextOf, appliedAt } = observation;
  const own = progressOf(step, containers[0]);
  const all = [own, ...containers.slice(1).map((container) => progressOf(step, container))];
  // Before any stall: a fix that fails in its first pods must not be helped on to the rest.
  for (const progress of all) {
    const failure = failureIn(step, progress, observation);
    if (failure) return failure;
  }
  const { now } = contextOf(containers[0]);
  const stall = workloadStall(step, own) ?? podStall(own, now) ?? operatorStall(step, containers, { appliedAt, now });
  if (stall) return outcome('stalled', stall.why, { unblock: stall.unblock });

  // A rollback changes every container of the pod.
  const isReady = ({ status, pod }: Replica): boolean =>
    Boolean(status?.ready) && (step.action !== 'rollback' || pod.ready);
  const ready = all.flatMap(({ updated }) => updated.filter(isReady));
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
  return outcome(
    'rolling-out',
    `${ready.length} of ${countOf(wanted, 'pod')} ready on ${ACTION_WORDS[step.action].next}.`,
    { watch },
  );
}

function hasNoPods({ workload: { record } }: WorkloadContainer): boolean {
  return record !== null && (record.rollout.mode === 'new-pods-only' || record.rollout.replicas === 0);
}

/** The state of an applied step. Null while the cache shows its target without it, be that before or after. */
export function outcomeOf(step: ContainerStep, observation: StepObservation): Outcome | null {
  const { containers } = observation;
  if (!step.operator) {
    const [{ workload, spec }] = containers;
    const [{ ref, record }] = workload.templateChain;
    if (!record) return null;
    if (ref.uid !== step.target.uid)
      return outcome('superseded', `${ref.kind} ${ref.name} was deleted and created again.`);
    if (record.generation < step.generation || !actionOf(step).hasArrived(step, spec, workload.record?.template))
      return null;
  }
  if (containers.every(hasNoPods)) {
    return outcome(
      'settled',
      `The ${step.operator ? step.target.kind : 'template'} has ${ACTION_WORDS[step.action].next}. No pod runs with it yet.`,
    );
  }
  return acrossPods(step, observation);
}

/** A change has come only as far as the least of its steps. */
const WORST_FIRST: ChangeState[] = [
  'not-cured',
  'superseded',
  'stalled',
  'rolling-out',
  'watching',
  'inconclusive',
  'worked-around',
  'cured',
  'settled',
];

/** The state of a change, given those of its steps. */
export function overallOutcome(outcomes: (Outcome | null)[]): Outcome | null {
  const known = outcomes.filter((each) => each !== null);
  const [least = null] = known.sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  return known.length === outcomes.length || least?.state === 'not-cured' ? least : null;
}
