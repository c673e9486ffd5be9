import { valueAt } from '../../../model/collections/json';
import { groupBy } from '../../../model/collections/some';
import type { Rendering, SourceObject } from '../render/target';
import { differencesOf, meanTheSame, type Difference } from './differences';
import { labelOf, type Goal } from './goal';
import { childOf, formatKey, startsWith, toKeyPath, type KeyPath } from './key-tree';

const DIGEST = /^[\da-f]{32,}$/;

export interface ObjectDifference extends Difference {
  object: SourceObject;
  /** The same in every rendering of the target. */
  id: string;
}

/** By kind and position, since a chart may give an object a random name. */
function byPosition({ objects }: Rendering): Map<string, SourceObject> {
  const groups = groupBy(objects, ({ entry }) => [entry.manifest.kind, entry.template]);
  return new Map(
    groups.flatMap((group) =>
      group.map((object, index) => [`${String(object.entry.manifest.kind)} ${object.entry.template} ${index}`, object]),
    ),
  );
}

export function compareRenderings(before: Rendering, after: Rendering): ObjectDifference[] {
  const [old, next] = [byPosition(before), byPosition(after)];
  return [...new Map([...next, ...old])].flatMap(([key, object]) =>
    differencesOf(old.get(key)?.entry.manifest, next.get(key)?.entry.manifest).map((difference) => ({
      ...difference,
      object,
      id: JSON.stringify([before.target.id, key, difference.path]),
    })),
  );
}

/** What is left of a difference once the steps towards the goals are taken out. */
export function unaskedPartsOf(difference: ObjectDifference, goals: readonly Goal[]): ObjectDifference[] {
  const { object, path, before, after } = difference;
  const own = goals.filter((goal) => goal.object === object);
  for (const goal of own) {
    const container = toKeyPath(object.entry.manifest, goal.path);
    if (!startsWith(path, [...container, goal.section])) continue;
    const field = path.slice(container.length);
    return differencesOf(field.slice(1).reduce(childOf, goal.after), after, field)
      .filter((part) => !meanTheSame(part.before, part.after, part.path))
      .map((part) => ({ ...difference, path: [...container, ...part.path], after: part.after }));
  }
  // A checksum of the values is there to replace the pods, which the change does anyway.
  const isChecksum = path.at(-2) === 'annotations' && [before, after].every((value) => DIGEST.test(String(value)));
  return isChecksum && own.length > 0 ? [] : [difference];
}

function withNames(root: unknown, path: KeyPath): string {
  const steps = path.map((step, depth) => {
    const name = typeof step === 'number' && valueAt(root, [...path.slice(0, depth + 1).map(String), 'name']);
    return typeof name === 'string' ? name : step;
  });
  return formatKey(steps).replace(/^(?:spec\.jobTemplate\.)?spec\.template\.spec\.\w*[cC]ontainers\./, '');
}

/** "app.readinessProbe.timeoutSeconds of Deployment web in overlays/dev". It quotes only a probe's numbers. */
export function describeDifference({ object, path, after }: ObjectDifference): string {
  const place = `${labelOf(object)} in ${object.target?.environment}`;
  const value = typeof after === 'number' && String(path.at(-2)).endsWith('Probe') ? ` (to ${after})` : '';
  return path.length > 0 ? `${withNames(object.entry.manifest, path)} of ${place}${value}` : place;
}
