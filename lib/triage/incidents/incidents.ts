import { countOf, formatSeconds, isoTime, listOf } from '../../model/text/format';
import { describeRoot, type Incident, type IncidentRoot } from '../../model/api/incident';
import { CAUSE_LABELS } from '../../model/api/verdict';
import type { Assessment } from '../assess';
import { secondsBetween } from '../symptoms/events';
import { isLivenessKill } from '../symptoms/failure';
import { correlate, countWorkloads, type IncidentGroup } from './correlate';
import { rootKey, workloadRoot } from './roots';
import { incidentTimeline } from './timeline';

function failing(members: Assessment[]): string {
  const count = countWorkloads(members);
  return `${countOf(count, 'workload')} ${count === 1 ? 'is' : 'are'} failing`;
}

function withoutRoot({ suspects, members }: IncidentGroup): string {
  const [first, last = first] = [members[0], members.at(-1)];
  const span = formatSeconds(Math.max(1, Math.round(secondsBetween(first.observation.since, last.observation.since))));
  const began = `${countOf(countWorkloads(members), 'workload')} started to fail within ${span}`;
  const { cause } = first.verdict;
  const alike =
    cause !== 'unknown' && members.every(({ verdict }) => verdict.cause === cause)
      ? ` All have the same cause: ${CAUSE_LABELS[cause]}.`
      : '';
  return suspects.length > 0
    ? `${began}. The cause may be ${listOf(suspects.map(describeRoot), 'or')}.`
    : `${began}, and no shared root cause was found.${alike}`;
}

function allRunAgain(members: Assessment[]): boolean {
  return members.every(({ observation }) => observation.runsAgain);
}

function callsRestored({ weighedFacts }: Assessment): boolean {
  return weighedFacts.some(({ kind, data }) => kind === 'callee' && data.state === 'restored');
}

function withRoot(root: IncidentRoot, own: Assessment[], others: Assessment[]): string {
  const name = describeRoot(root);
  const [worst] = own;
  if (worst && others.length === 0)
    return `${countOf(own.length, 'container')} of ${name} have been failing since its rollout.`;
  if (worst) return `${name} is ${worst.trouble}, and ${failing(others)} with it.`;
  for (const { kind, data } of others.flatMap(({ weighedFacts }) => weighedFacts)) {
    if (kind === 'node' && data.name === root.name)
      return `${name} reports ${listOf(data.pressures)}, and ${failing(others)} with it.`;
    if (kind !== 'callee' || rootKey(data.ref) !== rootKey(root)) continue;
    if (data.state === 'empty') return `${name} is scaled to zero, and ${failing(others)} with it.`;
    if (allRunAgain(others)) return `${name} looks healthy, and its callers have stopped restarting.`;
    if (data.state === 'restored') return `${name} is running again, and its callers have not all recovered yet.`;
    if (data.state === 'down') return `${name} has no ready pod yet, and ${failing(others)} with it.`;
    return `${failing(others)} at the same time. All of them call ${name}, whose own pods look healthy.`;
  }
  return `${failing(others)} ${root.kind === 'Node' ? 'on' : 'because of'} ${name}.`;
}

function adviceFor(root: IncidentRoot | null, own: Assessment[], others: Assessment[]): string | null {
  if (!root)
    return 'Before you change a probe, check what these workloads share: a database, DNS, the network or the nodes.';
  const killed = others.filter(
    ({ verdict, observation: { failures } }) => verdict.cause === 'dependency' && failures.some(isLivenessKill),
  );
  if (killed.length === 0) return null;
  const dependence = `liveness probe depends on ${describeRoot(root)} in ${countOf(killed.length, 'container')}`;
  return allRunAgain([...own, ...others]) || (own.length === 0 && killed.some(callsRestored))
    ? `The ${dependence}. Remove that dependency from those probes, or its next failure restarts them again.`
    : `Restarts are not helping: the ${dependence}. Fix ${root.name} first, then remove that dependency from those probes.`;
}

function describe(group: IncidentGroup): Incident {
  const { suspects, members } = group;
  const root = suspects.length === 1 ? (suspects[0] ?? null) : null;
  const isOwn = (member: Assessment): boolean => root !== null && rootKey(workloadRoot(member)) === rootKey(root);
  const [own, others] = [
    members.filter(isOwn).sort((a, b) => b.harm - a.harm),
    members.filter((member) => !isOwn(member)),
  ];
  const ordered = [...own, ...others];
  const rolledOut = (root?.kind === 'Image' ? others : own).find(({ verdict }) => verdict.rollout);
  return {
    id: root ? rootKey(root) : members[0].observation.container.id,
    root,
    summary: root ? withRoot(root, own, others) : withoutRoot(group),
    since: isoTime(members[0].observation.since),
    containerIds: ordered.map(({ observation }) => observation.container.id),
    rootContainers: own.length,
    changes: rolledOut?.verdict.rollout?.changes ?? [],
    advice: adviceFor(root, own, others),
    timeline: incidentTimeline(ordered),
  };
}

/** The largest first. They reveal only what the assessments do, so pass only those that the viewer may have. */
export function incidentsOf(assessments: Assessment[]): Incident[] {
  return correlate(assessments)
    .map(describe)
    .sort((a, b) => b.containerIds.length - a.containerIds.length || a.since.localeCompare(b.since));
}
