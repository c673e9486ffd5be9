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

/** Whether the difference is a step towards the goal. */
export function isAskedFor({ object, path, before, after }: ObjectDifference, goal: Goal): boolean {
  if (object !== goal.object) return false;
  const container = toKeyPath(object.entry.manifest, goal.path);
  if (startsWith(path, [...container, goal.section])) {
    const field = path.slice(container.length);
    return meanTheSame(after, field.slice(1).reduce(childOf, goal.after), field);
  }
  // A checksum of the values is there to replace the pods, which the change does anyway.
  return path.at(-2) === 'annotations' && [before, after].every((value) => DIGEST.test(String(value)));
}

function withNames(root: unknown, path: KeyPath): string {
  const steps = path.map((step, depth) => {
    const name = typeof step === 'number' && valueAt(root, [...path.slice(0, depth + 1).map(String), 'name']);
    return typeof name === 'string' ? name : step;
  });
  return formatKey(steps).replace(/^(?:spec\.jobTemplate\.)?spec\.template\.spec\.containers\./, '');
}

/** "app.readinessProbe.timeoutSeconds of Deployment web in overlays/dev". It quotes no value. */
export function describeDifference({ object, path }: ObjectDifference): string {
  const place = `${labelOf(object)} in ${object.target?.environment}`;
  return path.length > 0 ? `${withNames(object.entry.manifest, path)} of ${place}` : place;
}
