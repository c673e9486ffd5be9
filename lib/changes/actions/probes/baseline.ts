import { whyCannotFail } from '../../../audit/rules/exec/cannot-fail';
import type { Baseline, ProbesStep } from '../../../history/stored-change';
import {
  handlerTypeOf,
  sameHandler,
  timingOf,
  type Probe,
  type Probes,
  type ProbeType,
} from '../../../model/probe/probe';
import { detectionWindow, startBudget } from '../../../model/probe/timing';
import type { Cause, ProbeFix } from '../../../model/api/verdict';
import type { WorkloadContainer } from '../../../model/kubernetes/workload';
import { traitsOf } from '../../../triage/causes/registry';
import { templateDigest } from '../../following/template-digest';
import type { FailureBefore } from '../../planning/baseline';
import type { Forecast } from '../../planning/forecast';

// Which causes a change to probes addresses, and so whether it can take the credit if its container recovers.

/** Whether the probe checks less than it did. */
export function isWeaker(from: Probe | null | undefined, to: Probe | null | undefined, cause: Cause | null): boolean {
  if (!from || !to) return Boolean(from);
  if (whyCannotFail(to) && !whyCannotFail(from)) return true;
  // An open port says nothing about the app behind it.
  const toOpenPort = handlerTypeOf(to) === 'tcpSocket' && handlerTypeOf(from) !== 'tcpSocket';
  // Where the probe was right, one that asks something else has only stopped looking.
  const wasRight = cause !== null && ![null, 'probe'].includes(traitsOf(cause).blames);
  return toOpenPort || (wasRight && !sameHandler(from, to));
}

function timeToStart({ startup, liveness }: Probes): number {
  return [startup, liveness].reduce((seconds, probe) => {
    const timing = timingOf(probe);
    return seconds + (timing ? startBudget(timing) : 0);
  }, 0);
}

function waitsLonger(from: Probe | null, to: Probe | null): boolean {
  const [before, after] = [timingOf(from), timingOf(to)];
  if (!before || !after) return false;
  return (
    after.timeoutSeconds > before.timeoutSeconds ||
    detectionWindow(after, 'hang').earliest > detectionWindow(before, 'hang').earliest
  );
}

function callsOther(from: Probe | null, to: Probe | null): boolean {
  return from !== null && to !== null && !sameHandler(from, to);
}

const MAKES: Record<ProbeFix, (before: Probes, after: Probes, failing: ProbeType[]) => boolean> = {
  patience: (before, after, failing) => failing.some((type) => waitsLonger(before[type], after[type])),
  'start-budget': (before, after) =>
    timeToStart(after) > timeToStart(before) || callsOther(before.startup, after.startup),
  handler: (before, after, failing) => failing.some((type) => callsOther(before[type], after[type])),
};

interface BaselineInput
  extends FailureBefore, Pick<ProbesStep, 'before' | 'after' | 'operator'>, Pick<Forecast, 'shipsMore'> {
  container: WorkloadContainer;
}

export function baselineOf(input: BaselineInput): Pick<ProbesStep, 'causeBefore' | 'baseline'> {
  const { container, cause, failing, operator, shipsMore } = input;
  if (!cause) return { causeBefore: null, baseline: null };

  const unproved = input.unproved?.action === 'probes' ? input.unproved : undefined;
  // What the earlier step did to other probes is still its own.
  const replaced = Object.entries(unproved?.before ?? {}).filter(([type]) => type in input.after);
  const before: Probes = { ...container.spec.probes, ...input.before, ...Object.fromEntries(replaced) };
  const after = { ...container.spec.probes, ...input.after };
  const cures = (traitsOf(cause).curedBy ?? []).some((fix) => MAKES[fix](before, after, failing));
  const hides = failing.some((type) => isWeaker(before[type], after[type], cause));
  const fixedMeanwhile =
    unproved !== undefined && unproved.baseline?.template !== templateDigest(container, operator, unproved.after);
  const baseline: Baseline = {
    failing,
    addresses: (cures || hides) && !shipsMore && !fixedMeanwhile,
    template: templateDigest(container, operator, input.after),
  };
  return { causeBefore: cause, baseline };
}
