import { countOf, formatCount, listOf } from '../../model/text/format';
import type { Incident } from '../../model/api/incident';
import { groupBy, type Some } from '../../model/collections/some';
import { CAUSE_LABELS } from '../../model/api/verdict';
import type { Assessment } from '../../triage/assess';
import { link, list, name, OPEN, prose, secretsOf, type Site } from './slack-text';

/** An incident with its containers, or else one container in a loop. */
export interface News {
  incident: Incident | null;
  members: Some<Assessment>;
}

const MOST_INCIDENTS_APART = 3;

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

function listed(site: Site, members: Assessment[]): string[] {
  return list(members, (member) => `${nameOf(member)}: ${link(site, pathOf(member), labelOf(member))}`);
}

function oneLoop(site: Site, loop: Assessment): string[] {
  const { confidence, summary, remedy, advice } = loop.verdict;
  return [
    `*Restart loop* in ${nameOf(loop)} on ${name(site.context)}: ${labelOf(loop)} (${confidence})`,
    prose([summary, remedy ? `Suggested: ${remedy.label}` : advice], secretsOf(loop.observation.container.spec.probes)),
  ];
}

function manyLoops(site: Site, loops: Assessment[]): string[] {
  const causes = groupBy(loops, labelOf)
    .sort((a, b) => b.length - a.length)
    .map((alike) => `${labelOf(alike[0])} (${formatCount(alike.length)})`);
  return [
    `*${countOf(loops.length, 'restart loop')}* on ${name(site.context)}: ${causes.join(', ')}`,
    ...listed(site, loops),
  ];
}

function oneIncident(
  site: Site,
  { summary, rootContainers, changes, advice }: Incident,
  members: Some<Assessment>,
): string[] {
  const [{ verdict, observation }] = members;
  const why = rootContainers > 0 ? `${observation.container.workload.ref.name}: ${verdict.summary}` : null;
  const changed = changes.length > 0 ? `It began with a rollout: ${listOf(changes)}.` : null;
  return [
    `*Incident* on ${name(site.context)}`,
    prose([summary, why, changed, advice], secretsOf(observation.container.spec.probes)),
    ...listed(site, members),
  ];
}

/** Takes them worst first. */
export function troubleMessage(site: Site, news: Some<News>): string {
  const incidents = news.flatMap(({ incident, members }) => (incident ? { incident, members } : []));
  const loops = news.flatMap(({ incident, members }) => (incident ? [] : members));
  const only = loops.length === 1 ? loops[0] : undefined;
  const untold = incidents.length - MOST_INCIDENTS_APART;
  return [
    ...incidents
      .slice(0, MOST_INCIDENTS_APART)
      .flatMap(({ incident, members }) => oneIncident(site, incident, members)),
    ...(untold > 0 ? [`*${countOf(untold, 'more incident')}*`] : []),
    ...(only ? oneLoop(site, only) : loops.length > 0 ? manyLoops(site, loops) : []),
    link(site, only && incidents.length === 0 ? pathOf(only) : '/', OPEN),
  ].join('\n');
}
