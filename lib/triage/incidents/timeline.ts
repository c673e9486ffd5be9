import { countOf, isoTime, listOf } from '../../model/text/format';
import type { TimelineEntry } from '../../model/api/incident';
import { uniqueBy } from '../../model/collections/some';
import { CAUSE_LABELS } from '../../model/api/verdict';
import type { Assessment } from '../assess';

const MAX_ONSETS = 8;

function onsetOf({ observation: { container, since }, verdict }: Assessment): TimelineEntry {
  const name = `${container.workload.ref.name} / ${container.spec.name}`;
  return { at: isoTime(since), text: `${name} started to fail: ${CAUSE_LABELS[verdict.cause]}` };
}

function rolloutOf({ observation: { container }, verdict: { rollout } }: Assessment): TimelineEntry[] {
  const { kind, name } = container.workload.ref;
  return rollout ? [{ at: rollout.at, text: `${kind} ${name} was rolled out: ${listOf(rollout.changes)}` }] : [];
}

function nodeOf({ weighedFacts }: Assessment): TimelineEntry[] {
  return weighedFacts.flatMap(({ kind, data }) =>
    kind === 'node' && data.since
      ? { at: isoTime(data.since), text: `Node ${data.name} started to report ${listOf(data.pressures)}` }
      : [],
  );
}

/** Takes the root's own containers first, and then the others in the order in which they began to fail. */
export function incidentTimeline(members: Assessment[]): TimelineEntry[] {
  const [listed, rest] = [members.slice(0, MAX_ONSETS), members.slice(MAX_ONSETS)];
  const last = rest.at(-1);
  const more = last && {
    at: isoTime(last.observation.since),
    text: `By then, ${countOf(rest.length, 'more container')} had started to fail`,
  };
  const entries = [
    ...listed.flatMap(nodeOf),
    ...listed.flatMap(rolloutOf),
    ...listed.map(onsetOf),
    ...(more ? [more] : []),
  ];
  return uniqueBy(entries, ({ text }) => text).sort((a, b) => a.at.localeCompare(b.at));
}
