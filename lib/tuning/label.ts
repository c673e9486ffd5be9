import { sameJson } from '../model/collections/json';
import { describeChange } from '../model/probe/describe-change';
import { pickProbes, timingOf, type Probes } from '../model/probe/probe';
import { editBetween } from '../model/probe/probe-edit';
import { startBudget } from '../model/probe/timing';
import { capitalise, formatSeconds } from '../model/text/format';

function describeStartup(before: Probes, after: Probes): string[] {
  const [old, next] = [timingOf(before.startup), timingOf(after.startup)];
  if (!next || sameJson(old, next)) return [];
  if (!old) return [`add a ${formatSeconds(startBudget(next))} startup probe`];
  const timeout = `startup timeout ${formatSeconds(old.timeoutSeconds)} → ${formatSeconds(next.timeoutSeconds)}`;
  const budget = `time to start ${formatSeconds(startBudget(old))} → ${formatSeconds(startBudget(next))}`;
  return [
    ...(old.timeoutSeconds === next.timeoutSeconds ? [] : [timeout]),
    ...(startBudget(old) === startBudget(next) ? [] : [budget]),
  ];
}

/** Short enough for a button. The diff has every field. */
export function labelOf(before: Probes, after: Probes): string {
  const changed = (['liveness', 'readiness'] as const).filter((type) => !sameJson(before[type], after[type]));
  const [first, second] = changed;
  const fieldsOf = (type: typeof first): string[] =>
    Object.keys((type && editBetween(before[type], after[type])) ?? {});
  const isAlike = second && sameJson(fieldsOf(first).sort(), fieldsOf(second).sort());
  const spelledOut = isAlike ? changed.slice(0, 1) : changed;
  return capitalise(
    [
      ...(first ? [describeChange(before, pickProbes(after, spelledOut))] : []),
      ...(isAlike ? ['readiness to match'] : []),
      ...describeStartup(before, after),
    ].join('; '),
  );
}
