import type { ContainerProblem, StoredBatch, StoredItem } from '../../history/batch-store';
import { isContainerStep, type StoredChange, type StoredStep } from '../../history/stored-change';
import { isInPlace } from '../../model/api/batch';
import { isInProgress } from '../../model/api/change';
import { everyContainer } from '../../model/kubernetes/records';
import { uniqueBy } from '../../model/collections/some';
import type { ContainerLookup } from '../lookup';
import type { AssessedContainer } from '../lookup';

export type Cache = Pick<ContainerLookup, 'byName' | 'atDestination'>;

/** Every container of the pods that the steps replace, since a new pod starts them all again. */
export function containersRestartedBy(steps: StoredStep[], cache: Cache): AssessedContainer[] {
  const reached = steps
    .filter(isContainerStep)
    .flatMap(({ workload, container, destinationId }) => [
      ...cache.atDestination(destinationId),
      ...[cache.byName(workload, container)?.container ?? []].flat(),
    ]);
  return uniqueBy(reached, ({ workload }) => workload.ref).flatMap(({ workload }) =>
    everyContainer(workload.podSpec).flatMap(({ name }) => cache.byName(workload.ref, name) ?? []),
  );
}

export function problemOf({ container: { workload, spec }, assessment }: AssessedContainer): ContainerProblem | null {
  if (!assessment) return null;
  // Its last digit is the number of failing pods, which a rollout moves up and down.
  const gravity = Math.floor(assessment.harm / 10);
  return { name: `${workload.ref.name} / ${spec.name}`, cause: assessment.verdict.cause, gravity };
}

/** A sentence about a batch. It may end with a verdict, which rests on probe tests by these routes. */
export interface Explanation extends Pick<StoredBatch, 'testRoutes'> {
  detail: string;
}

export function describeWorsening({ kind, name, namespace }: StoredItem['target']): string {
  return `${kind} ${name} in ${namespace} got worse.`;
}

/** What `regressionOf` said, for someone who may not see the verdict that it goes on with. */
export function withoutVerdict(worsening: string): string {
  return worsening.replace(/(?<= got worse\.) .*/s, '');
}

/** How the pods of an item got worse, if they did: a container has a problem that it did not have, or a worse one. */
export function regressionOf(
  { target, ailments }: StoredItem,
  change: StoredChange | undefined,
  cache: Cache,
): Explanation | null {
  if (!change || !isInPlace(change.state) || change.state === 'superseded') return null;
  const lead = describeWorsening(target);
  if (change.state === 'not-cured' && ailments.length === 0)
    return { detail: `${lead} ${change.detail}`, testRoutes: change.verdict?.testRoutes ?? [] };

  for (const known of containersRestartedBy(change.steps, cache)) {
    const now = problemOf(known);
    if (!now || !known.assessment) continue;
    const before = ailments.find(({ name }) => name === now.name);
    // While failing pods are being replaced, their trouble says nothing of the change.
    if (before && (isInProgress(change) || (before.cause === now.cause && now.gravity <= before.gravity))) continue;
    const { trouble, verdict, observation } = known.assessment;
    // A pod on its way out has only gone on failing now and then, as it did before.
    if (trouble === 'flapping' && observation.symptoms.every(({ replica }) => replica.outdated)) continue;
    const detail = `${lead} ${now.name} ${before ? 'had a different or smaller problem' : 'was healthy'} before, and now it is ${trouble}. ${verdict.summary}`;
    return { detail, testRoutes: verdict.testRoutes };
  }
  return null;
}
