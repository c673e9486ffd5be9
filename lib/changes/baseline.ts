import { whyCannotFail } from '../audit/rules/exec/cannot-fail';
import type { Baseline, StoredStep } from '../history/stored-change';
import { digest } from '../inventory/identity';
import {
  handlerTypeOf,
  sameHandler,
  timingOf,
  type Probe,
  type Probes,
  type ProbeType,
  type SomeProbes,
} from '../model/probe/probe';
import { detectionWindow, startBudget } from '../model/probe/timing';
import type { Cause, ProbeFix } from '../model/api/verdict';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { Assessment } from '../triage/assess';
import { traitsOf } from '../triage/causes/registry';

// Whether a step can take the credit if its container goes quiet.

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

/** An operator may rewrite any annotation as it passes a probe on, so there only the container's own settings count. */
export function templateOf(
  { workload, spec }: WorkloadContainer,
  operator: string | null,
  after: SomeProbes = {},
): string {
  const { fingerprint, settings } = workload.record?.template ?? {};
  return digest(
    operator ? [spec.image, spec.resources, settings?.[spec.name]] : [fingerprint, { ...spec.probes, ...after }],
  );
}

interface Subject extends Pick<StoredStep, 'before' | 'after' | 'operator'> {
  container: WorkloadContainer;
  trouble: Assessment | null;
  /** An earlier step whose fresh pods only look well. This one takes its place. */
  unproved: StoredStep | undefined;
  /** Other changes to the template reach the pods together with this one. */
  shipsMore: boolean;
}

export function baselineOf(subject: Subject): Pick<StoredStep, 'causeBefore' | 'baseline'> {
  const { container, trouble, operator, shipsMore } = subject;
  const unproved = trouble ? undefined : subject.unproved;
  const cause = trouble?.verdict.cause ?? unproved?.causeBefore;
  if (!cause) return { causeBefore: null, baseline: null };

  const seen = trouble?.observation.symptoms.flatMap(({ probe }) => probe ?? []);
  const failing = [...new Set(seen ?? unproved?.baseline?.failing)];
  // What the earlier step did to other probes is still its own.
  const replaced = Object.entries(unproved?.before ?? {}).filter(([type]) => type in subject.after);
  const before: Probes = { ...container.spec.probes, ...subject.before, ...Object.fromEntries(replaced) };
  const after = { ...container.spec.probes, ...subject.after };
  const cures = (traitsOf(cause).curedBy ?? []).some((fix) => MAKES[fix](before, after, failing));
  const hides = failing.some((type) => isWeaker(before[type], after[type], cause));
  const fixedMeanwhile =
    unproved !== undefined && unproved.baseline?.template !== templateOf(container, operator, unproved.after);
  const baseline: Baseline = {
    failing,
    addresses: (cures || hides) && !shipsMore && !fixedMeanwhile,
    template: templateOf(container, operator, subject.after),
  };
  return { causeBefore: cause, baseline };
}
