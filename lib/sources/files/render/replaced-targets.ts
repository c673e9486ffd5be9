import { basename } from 'node:path';
import { groupBy } from '../../../model/collections/some';
import type { Checkout } from './checkout';
import { CHART_FILE } from './helm/chart-files';
import { includedEnvironments } from './kustomize/included-environments';
import { ancestorsOf } from './owners/owned-targets';
import type { Rendering, Target } from './target';

export function topOf(target: Target): Target {
  return ancestorsOf(target).at(-1) ?? target;
}

/** A chart's folder may hold the values of other environments too. */
function filesDeployedBy({ target: { source }, inputs }: Rendering, checkout: Checkout): string[] {
  if (!('layers' in source)) {
    const others = includedEnvironments(checkout, inputs);
    return [...inputs].filter((file) => !others.includes(file));
  }
  const valuesFiles = source.layers.flatMap(({ file, path }) => (path.length === 0 ? file : []));
  return [...[...inputs].filter((path) => basename(path) === CHART_FILE), ...valuesFiles];
}

/** What an owner deploys takes the place of the same files on their own. Returns the top targets that are replaced. */
export function replacedTargets(
  renderings: readonly Rendering[],
  waiting: Iterable<Target>,
  checkout: Checkout,
): Set<Target> {
  const tops = new Set([...renderings.map(({ target }) => topOf(target)), ...waiting]);
  const byFile = new Map(groupBy(tops, ({ file }) => file).map((group) => [group[0].file, group]));
  const replaced = new Set<Target>();
  for (const rendering of renderings) {
    const top = topOf(rendering.target);
    if (!rendering.target.owner || replaced.has(top)) continue;
    for (const other of filesDeployedBy(rendering, checkout).flatMap((file) => byFile.get(file) ?? []))
      if (other !== top) replaced.add(other);
  }
  return replaced;
}
