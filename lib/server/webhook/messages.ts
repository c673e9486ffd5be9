import { summaryOf } from '../../changes/change-view';
import type { StoredChange } from '../../history/stored-change';
import type { BatchCount } from '../../history/told';
import { containerId } from '../../inventory/identity';
import { countOf, formatCount, listOf } from '../../model/format';
import { secretsIn } from '../../model/masking';
import type { SomeProbes } from '../../model/probe';
import { groupBy, type Some } from '../../model/some';
import { CAUSE_LABELS, type Verdict } from '../../model/verdict';
import type { Row } from '../row';
import { link, list, name, prose, type Site } from './slack-text';

export interface Loop {
  /** What it is remembered by, once it is told. */
  subject: string;
  row: Row;
  verdict: Verdict;
}

const OPEN = 'Open in Probedeck';

function inWords(state: string): string {
  return state.replace('-', ' ');
}

function secretsOf(...probes: SomeProbes[]): string[] {
  return probes.flatMap((some) => Object.values(some).flatMap(secretsIn));
}

function nameOfLoop({ row: { view } }: Loop): string {
  return name(`${view.namespace}/${view.workload.name}/${view.name}`);
}

function pathOfLoop({ row: { view } }: Loop): string {
  return `/containers/${view.id}`;
}

function oneLoop(site: Site, loop: Loop): string[] {
  const { cause, confidence, summary, remedy, advice } = loop.verdict;
  return [
    `*Restart loop* in ${nameOfLoop(loop)} on ${name(site.context)}: ${CAUSE_LABELS[cause]} (${confidence})`,
    prose([summary, remedy ? `Suggested: ${remedy.label}` : advice], secretsOf(loop.row.container.spec.probes)),
    link(site, pathOfLoop(loop), OPEN),
  ];
}

function manyLoops(site: Site, loops: Loop[]): string[] {
  const labelOf = ({ verdict }: Loop): string => CAUSE_LABELS[verdict.cause];
  const causes = groupBy(loops, labelOf)
    .sort((a, b) => b.length - a.length)
    .map((alike) => `${labelOf(alike[0])} (${formatCount(alike.length)})`);
  return [
    `*${countOf(loops.length, 'restart loop')}* on ${name(site.context)}: ${causes.join(', ')}`,
    ...list(loops, (loop) => `${nameOfLoop(loop)}: ${link(site, pathOfLoop(loop), labelOf(loop))}`),
    link(site, '/', OPEN),
  ];
}

/** Takes them worst first. */
export function loopMessage(site: Site, loops: Some<Loop>): string {
  return (loops.length === 1 ? oneLoop(site, loops[0]) : manyLoops(site, loops)).join('\n');
}

function headline({ state, actor, undoes, steps: [{ target }] }: StoredChange): string {
  const what = name(`${target.kind} ${target.namespace && `${target.namespace}/`}${target.name}`);
  return `*${undoes ? 'Undo' : 'Change'} ${inWords(state)}*: ${what}, made by ${name(actor)}`;
}

export function changeMessage(site: Site, sourceKey: string, changes: Some<StoredChange>): string {
  if (changes.length > 1) {
    const head = `*${countOf(changes.length, 'change')}* on ${name(site.context)}`;
    return [head, ...list(changes, headline), link(site, '/changes', OPEN)].join('\n');
  }
  const [{ steps, alsoReaches }] = changes;
  // It may be about a pod in any namespace that the change reaches.
  const detail = alsoReaches.length > 0 ? null : changes[0].detail;
  const [{ workload, container }] = steps;
  return [
    `${headline(changes[0])} on ${name(site.context)}`,
    prose([summaryOf(steps), detail], secretsOf(...steps.flatMap(({ before, after }) => [before, after]))),
    link(site, `/containers/${containerId(sourceKey, workload, container)}`, OPEN),
  ].join('\n');
}

/** Without the batch's title and detail, which may name workloads of any namespace. */
export function batchMessage(site: Site, counts: Some<BatchCount>): string {
  const [{ id, batchState, actor, undoActor }] = counts;
  const undoer = undoActor ? ` and undone by ${name(undoActor)}` : '';
  return [
    `*Batch ${inWords(batchState)}*, made by ${name(actor)}${undoer} on ${name(site.context)}`,
    `Changes: ${listOf(counts.map(({ state, count }) => `${formatCount(count)} ${inWords(state)}`))}`,
    link(site, `/batches/${id}`, OPEN),
  ].join('\n');
}
