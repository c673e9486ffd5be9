import type { Run } from '../run-program';
import type { Overlay, SourceObject } from '../target';
import { build } from './build';
import { names, patchesIn } from './patches';

/** Flux's post-renderers are Kustomize patches, and no program of the repository's. */
export async function postRender(objects: SourceObject[], overlay: Overlay, run: Run): Promise<SourceObject[]> {
  if (objects.length === 0) return [];
  const byName = new Map(objects.map((object, index) => [`${index}.json`, object]));
  const patches = overlay.patches.flatMap((list) => patchesIn(list));
  const built = await build(
    {
      fields: { ...overlay.fields, resources: [...byName.keys()].map((name) => `../${name}`) },
      files: new Map([...byName].map(([name, { entry }]) => [name, JSON.stringify(entry.manifest)])),
      advice: 'check its postRenderers',
    },
    run,
  );
  return built.map(([entry, origin]) => {
    const before = byName.get(origin ?? '') ?? (objects[0] as SourceObject);
    const own = patches.filter((patch) => names(patch, entry.manifest)).map(({ excerpt }) => excerpt);
    return { ...before, entry: { ...entry, template: before.entry.template }, excerpts: [...before.excerpts, ...own] };
  });
}
