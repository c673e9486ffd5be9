import { countOf, formatCount, listOf } from '../../model/text/format';
import type { Incident } from '../../model/api/incident';
import { groupBy, type Some } from '../../model/collections/some';
import { CAUSE_LABELS } from '../../model/api/verdict';
import type { Assessment } from '../../triage/assess';
import { link, list, name, OPEN, prose, secretsOf, type LinkBase } from './slack-text';

/** An incident with its containers, or else one container in a loop. */
export interface Alert {
  incident: Incident | null;
  members: Some<Assessment>;
}

const MAX_DETAILED_INCIDENTS = 3;

function nameOf({
  observation: {
    container: { workload, spec },
  },
}: Assessment): string {
  return name(`${workload.ref.namespace}/${workload.ref.name}/${spec.name}`);
}

function pathOf({ observation }: Assessment): string {
  return `/containers/${observation.container.id}`;
}

function labelOf({ verdict }: Assessment): string {
  return CAUSE_LABELS[verdict.cause];
}

function listed(linkBase: LinkBase, members: Assessment[]): string[] {
  return list(members, (member) => `${nameOf(member)}: ${link(linkBase, pathOf(member), labelOf(member))}`);
}

function oneLoop(linkBase: LinkBase, loop: Assessment): string[] {
  const {
    confidence,
    summary,
    actions: [action],
    advice,
  } = loop.verdict;
  return [
    `*Restart loop* in ${nameOf(loop)} on ${name(linkBase.context)}: ${labelOf(loop)} (${confidence})`,
    prose([summary, action ? `Suggested: ${action.label}` : advice], secretsOf(loop.observation.container.spec.probes)),
  ];
}

function manyLoops(linkBase: LinkBase, loops: Assessment[]): string[] {
  const causes = groupBy(loops, labelOf)
    .sort((a, b) => b.length - a.length)
    .map((alike) => `${labelOf(alike[0])} (${formatCount(alike.length)})`);
  return [
    `*${countOf(loops.length, 'restart loop')}* on ${name(linkBase.context)}: ${causes.join(', ')}`,
    ...listed(linkBase, loops),
  ];
}

function oneIncident(
  linkBase: LinkBase,
  { summary, rootContainers, changes, advice }: Incident,
  members: Some<Assessment>,
): string[] {
  const [{ verdict, observation }] = members;
  const why = rootContainers > 0 ? `${observation.container.workload.ref.name}: ${verdict.summary}` : null;
  const changed = changes.length > 0 ? `It started with a rollout: ${listOf(changes)}.` : null;
  return [
    `*Incident* on ${name(linkBase.context)}`,
    prose([summary, why, changed, advice], secretsOf(observation.container.spec.probes)),
    ...listed(linkBase, members),
  ];
}

/** Takes them worst first. */
export function troubleMessage(linkBase: LinkBase, alerts: Some<Alert>): string {
  const incidents = alerts.flatMap(({ incident, members }) => (incident ? { incident, members } : []));
  const loops = alerts.flatMap(({ incident, members }) => (incident ? [] : members));
  const only = loops.length === 1 ? loops[0] : undefined;
  const unreported = incidents.length - MAX_DETAILED_INCIDENTS;
  return [
    ...incidents
      .slice(0, MAX_DETAILED_INCIDENTS)
      .flatMap(({ incident, members }) => oneIncident(linkBase, incident, members)),
    ...(unreported > 0 ? [`*${countOf(unreported, 'more incident')}*`] : []),
    ...(only ? oneLoop(linkBase, only) : loops.length > 0 ? manyLoops(linkBase, loops) : []),
    link(linkBase, only && incidents.length === 0 ? pathOf(only) : '/', OPEN),
  ].join('\n');
}
