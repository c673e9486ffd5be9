import type { IncidentRoot } from '../../model/api/incident';
import { groupBy, isSome, type Some } from '../../model/collections/some';
import type { Assessment } from '../assess';
import { traitsOf } from '../causes/registry';
import { rootKey, Roots, workloadRoot } from './roots';

/** Containers that fail together. */
export interface IncidentGroup {
  /** One is the root. None, or several that are equally likely, leave it without. */
  suspects: IncidentRoot[];
  /** In the order in which they began to fail. */
  members: Some<Assessment>;
}

/** Troubles that begin no further apart than this are one wave. */
const WAVE_GAP_MS = 90_000;
/** How many workloads make a wave an incident, where all that they share is a kind of cause. */
const MIN_ALIKE = { platform: 3, other: 10 };

function sinceOf({ observation }: Assessment): number {
  return observation.since;
}

function earliestFirst(a: Assessment, b: Assessment): number {
  return sinceOf(a) - sinceOf(b) || a.observation.container.id.localeCompare(b.observation.container.id);
}

export function countWorkloads(members: Assessment[]): number {
  return new Set(members.map((member) => rootKey(workloadRoot(member)))).size;
}

/** Of each container's possible roots, those that the most containers point to. */
function chooseRoots(assessments: Assessment[]): Map<Assessment, IncidentRoot[]> {
  const roots = new Roots(assessments);
  const candidates = new Map(assessments.map((assessment) => [assessment, roots.of(assessment)]));
  const votes = new Map<string, number>();
  for (const root of [...candidates.values()].flat()) votes.set(rootKey(root), (votes.get(rootKey(root)) ?? 0) + 1);
  const votesFor = (root: IncidentRoot): number => votes.get(rootKey(root)) ?? 0;
  return new Map(
    [...candidates].map(([assessment, all]) => {
      const own = workloadRoot(assessment);
      if (votesFor(own) > 0) return [assessment, [own]];
      const most = Math.max(...all.map(votesFor));
      return [assessment, all.filter((root) => votesFor(root) === most)];
    }),
  );
}

/** One workload makes an incident only with a root that is seen to be at fault, or with several containers. */
function isIncident({ suspects: [root, ...others], members }: IncidentGroup): boolean {
  if (countWorkloads(members) > 1) return true;
  if (!root || others.length > 0) return false;
  if (rootKey(root) === rootKey(workloadRoot(members[0]))) return members.length > 1;
  return members.some(({ weighedFacts }) =>
    weighedFacts.some(
      ({ kind, data }) =>
        kind === 'node' ||
        (kind === 'callee' && data.state === 'empty') ||
        (kind === 'obstacle' && data.stage === 'node'),
    ),
  );
}

function wavesOf(simultaneous: Assessment[]): Some<Assessment>[] {
  const waves: Some<Assessment>[] = [];
  for (const member of simultaneous) {
    const wave = waves.at(-1);
    if (wave && sinceOf(member) - sinceOf(wave.at(-1) ?? member) <= WAVE_GAP_MS) wave.push(member);
    else waves.push([member]);
  }
  return waves;
}

/** Those with no suspect join the one incident that began with them in their namespace, or else each other. */
function addWaves(groups: IncidentGroup[], simultaneous: Assessment[]): IncidentGroup[] {
  const slot = (member: Assessment, shift = 0): string =>
    `${workloadRoot(member).namespace} ${Math.floor(sinceOf(member) / WAVE_GAP_MS + shift)}`;
  const began = new Map<string, IncidentGroup | null>();
  // A Secret or an image fails those that use it, and no others.
  const reachesFar = ({ members }: IncidentGroup): boolean =>
    members.some(({ weighedFacts }) => weighedFacts.some(({ kind }) => kind === 'callee' || kind === 'node'));
  for (const group of groups.filter(reachesFar)) {
    for (const key of group.members.map((member) => slot(member)))
      began.set(key, began.has(key) && began.get(key) !== group ? null : group);
  }
  const rest = simultaneous.filter((member) => {
    const near = new Set(
      [-0.5, 0.5].map((shift) => began.get(slot(member, shift))).filter((group) => group !== undefined),
    );
    const [group] = near.size === 1 ? near : [];
    group?.members.push(member);
    return !group;
  });
  for (const { members } of groups) members.sort(earliestFirst);
  return [
    ...groups,
    ...wavesOf(rest)
      .map((members) => ({ suspects: [], members }))
      .filter(isIncident),
  ];
}

/** Such as workloads that no node can take. A mistake in a probe is each one's own, however many have it. */
function wavesOfOneCause(assessments: Assessment[]): IncidentGroup[] {
  return groupBy(assessments, ({ verdict }) => verdict.cause).flatMap((alike) => {
    const { blames } = traitsOf(alike[0].verdict.cause);
    const least = blames === 'probe' ? Infinity : blames === 'platform' ? MIN_ALIKE.platform : MIN_ALIKE.other;
    return wavesOf(alike).flatMap((members) => (countWorkloads(members) >= least ? { suspects: [], members } : []));
  });
}

/** Groups by suspect, and then by onset. No container is in two groups. */
export function correlate(assessments: Assessment[]): IncidentGroup[] {
  const ongoing = assessments
    .filter(({ trouble, verdict }) => trouble !== 'unchecked' && !verdict.recovered)
    .sort(earliestFirst);
  const chosen = chooseRoots(ongoing);
  const suspectsOf = (assessment: Assessment): IncidentRoot[] => chosen.get(assessment) ?? [];
  const groups = groupBy(
    ongoing.filter((each) => isSome(suspectsOf(each))),
    (each) => suspectsOf(each).map(rootKey).sort(),
  )
    .map((members) => ({ suspects: suspectsOf(members[0]), members }))
    .filter(isIncident);
  const grouped = new Set(groups.flatMap(({ members }) => members));
  const failedWithOthers = (each: Assessment): boolean =>
    !grouped.has(each) && each.weighedFacts.some(({ kind }) => kind === 'simultaneous');
  const rest = ongoing.filter((each) => !grouped.has(each) && !failedWithOthers(each));
  return [...addWaves(groups, ongoing.filter(failedWithOthers)), ...wavesOfOneCause(rest)];
}
