import type { Change } from './change';
import { capitalise, countOf, formatCount, formatSeconds, listOf } from '../text/format';
import { MAX_LISTED, type ContainerHistory, type PastTermination } from './history';
import type { TimelineEntry } from './incident';
import { groupBy } from '../collections/some';
import { CAUSE_LABELS, describeEnding, type Cause } from './verdict';

/** Of more terminations than this in a row, those between the first and the last share a line. */
const MAX_RUN_LENGTH = 3;

interface Entry extends TimelineEntry {
  termination?: PastTermination;
}

export function utc(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)}`;
}

/** What was wrong with the container when the change was made. */
export function causeBeforeOf({ steps }: Change, id: string): Cause | null {
  return steps.find(({ containerId }) => containerId === id)?.causeBefore ?? null;
}

function changeEntry(change: Change, containerId: string): Entry {
  const { createdAt, undoes, summary, actor, state, detail } = change;
  const cause = causeBeforeOf(change, containerId);
  const sentences = [
    `${undoes ? 'Undo' : 'Change'} by ${actor}: ${summary}.`,
    cause && `Verdict before the change: ${CAUSE_LABELS[cause]}.`,
    `${capitalise(state.replace('-', ' '))}.`,
    detail,
  ];
  return { at: createdAt, text: sentences.filter(Boolean).join(' ') };
}

function terminationEntry(termination: PastTermination): Entry {
  const { at, pod, ending, lifetimeSeconds, exitCode } = termination;
  const lived = lifetimeSeconds === null ? '' : ` after ${formatSeconds(lifetimeSeconds)}`;
  return { at, text: `${pod} ${describeEnding(ending)}${lived} (exit ${exitCode}).`, termination };
}

/** What is missing is said at its own time, or a change would seem to have come before the trouble. */
function omissions({ from, gaps, marks, earlierTerminations: earlier }: ContainerHistory, changes: Change[]): Entry[] {
  const oldestMark = marks.length >= MAX_LISTED ? marks.at(-1) : undefined;
  return [
    changes.some(({ createdAt }) => createdAt < from) && {
      at: from,
      text: 'Terminations and rollouts before this time are not listed.',
    },
    ...gaps.map((gap) => ({
      at: gap.from,
      text: `Probedeck was not watching until ${utc(gap.to)}, so terminations may be missing.`,
    })),
    earlier && {
      at: earlier.from,
      text: `${countOf(earlier.count, 'termination')} from this time to ${utc(earlier.to)}, not listed one by one.`,
    },
    oldestMark && { at: oldestMark.at, text: 'Changes and rollouts before this time may be missing.' },
  ].flatMap((entry) => entry || []);
}

function shorten(run: Entry[]): Entry[] {
  const between = run.slice(1, -1).flatMap(({ termination }) => termination ?? []);
  const [first, last] = [between[0], between.at(-1)];
  if (run.length <= MAX_RUN_LENGTH || !first || !last) return run;
  const endings = groupBy(between, ({ ending }) => describeEnding(ending)).map(
    (alike) => `${formatCount(alike.length)} ${describeEnding(alike[0].ending)}`,
  );
  const text = `${countOf(between.length, 'more termination')} up to ${utc(last.at)}: ${listOf(endings)}.`;
  return run.toSpliced(1, between.length, { at: first.at, text });
}

/** One container's changes, rollouts and terminations, oldest first. */
export function containerTimeline(containerId: string, history: ContainerHistory, changes: Change[]): TimelineEntry[] {
  const entries: Entry[] = [
    ...omissions(history, changes),
    ...changes.map((change) => changeEntry(change, containerId)),
    ...history.marks
      .filter(({ type, at }) => type === 'rollout' || !changes.some(({ createdAt }) => createdAt === at))
      .map(({ type, at, label }) => ({ at, text: `${type === 'rollout' ? 'Rollout' : 'Change'}: ${label}.` })),
    ...history.terminationList.map(terminationEntry),
  ];
  const runs: Entry[][] = [];
  for (const entry of entries.sort((a, b) => a.at.localeCompare(b.at))) {
    const run = runs.at(-1);
    if (entry.termination && run?.[0]?.termination) run.push(entry);
    else runs.push([entry]);
  }
  return runs.flatMap(shorten);
}
