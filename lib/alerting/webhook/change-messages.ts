import { summaryOf } from '../../changes/change-view';
import { isContainerStep, type StoredChange } from '../../history/stored-change';
import type { BatchCount } from '../../history/alert-store';
import { containerId } from '../../inventory/identity';
import { countOf, formatCount, listOf } from '../../model/text/format';
import type { Some } from '../../model/collections/some';
import { link, list, name, OPEN, prose, secretsOf, type LinkBase } from './slack-text';

function inWords(state: string): string {
  return state.replace('-', ' ');
}

function headline({ state, actor, undoes, steps: [{ target }] }: StoredChange): string {
  const what = name(`${target.kind} ${target.namespace && `${target.namespace}/`}${target.name}`);
  return `*${undoes ? 'Undo' : 'Change'} ${inWords(state)}*: ${what}, made by ${name(actor)}`;
}

export function changeMessage(linkBase: LinkBase, sourceKey: string, changes: Some<StoredChange>): string {
  if (changes.length > 1) {
    const head = `*${countOf(changes.length, 'change')}* on ${name(linkBase.context)}`;
    return [head, ...list(changes, headline), link(linkBase, '/changes', OPEN)].join('\n');
  }
  const [{ steps, alsoReaches }] = changes;
  // It may be about a pod in any namespace that the change reaches.
  const detail = alsoReaches.length > 0 ? null : changes[0].detail;
  const [step] = steps;
  const probes = steps.flatMap((each) => (each.action === 'probes' ? [each.before, each.after] : []));
  const path = isContainerStep(step)
    ? `/containers/${containerId(sourceKey, step.workload, step.container)}`
    : '/changes';
  return [
    `${headline(changes[0])} on ${name(linkBase.context)}`,
    prose([summaryOf(steps), detail], secretsOf(...probes)),
    link(linkBase, path, OPEN),
  ].join('\n');
}

/** Without the batch's title and detail, which may name workloads of any namespace. */
export function batchMessage(linkBase: LinkBase, counts: Some<BatchCount>): string {
  const [{ id, batchState, actor, undoActor }] = counts;
  const undoer = undoActor ? ` and undone by ${name(undoActor)}` : '';
  return [
    `*Batch ${inWords(batchState)}*, made by ${name(actor)}${undoer} on ${name(linkBase.context)}`,
    `Changes: ${listOf(counts.map(({ state, count }) => `${formatCount(count)} ${inWords(state)}`))}`,
    link(linkBase, `/batches/${id}`, OPEN),
  ].join('\n');
}
