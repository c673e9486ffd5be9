import { basename, resolve } from 'node:path';
import { listAt, stringAt, type JsonObject } from '../../../../model/collections/json';
import { TOOL_FOLDER } from '../../read/find-files';
import type { Checkout } from '../checkout';
import { excerptsIn, type Excerpt } from '../excerpt';
import type { Run } from '../run-program';
import type { Kustomization, Prepared, SourceObject, Target } from '../target';
import { build } from './build';
import { kustomizationIn, KustomizeFiles } from './kustomize-files';
import { names, patchesIn } from './patches';
import { substitute } from './variables';

/** For a folder with no kustomization, Flux lists its manifests, and the folders below that have one. */
function resourcesIn(checkout: Checkout, folder: string): string[] {
  if (kustomizationIn(checkout, folder)) return [folder];
  return checkout.list(folder).flatMap((path) => {
    if (TOOL_FOLDER.test(basename(path)) || checkout.resolve(path) !== path) return [];
    if (checkout.isFolder(path)) return resourcesIn(checkout, path);
    const isManifest = /\.ya?ml$/.test(path) && checkout.yaml(path).entries.some(({ manifest }) => manifest.kind);
    return isManifest ? path : [];
  });
}

function nameOf(manifest: unknown): string {
  return stringAt(manifest, ['metadata', 'name']) ?? '';
}

/** A rendered name is the written one, perhaps with a prefix and a suffix. */
function writtenAs(manifest: JsonObject, inFile: Excerpt[]): Excerpt | undefined {
  const namespaceOf = (value: unknown): unknown => stringAt(value, ['metadata', 'namespace']);
  const likeness = ({ value }: Excerpt): number =>
    (nameOf(manifest).includes(nameOf(value)) ? 2 * nameOf(value).length : 0) +
    Number(namespaceOf(value) === namespaceOf(manifest));
  const ofKind = inFile.filter(({ value }) => stringAt(value, ['kind']) === manifest.kind);
  return ofKind.sort((a, b) => likeness(b) - likeness(a))[0];
}

export function prepareKustomization(target: Target, source: Kustomization, checkout: Checkout, run: Run): Prepared {
  const { folder, overlay, variables } = source;
  const found = new KustomizeFiles(checkout);
  const copyOf = (path: string): string => `checkout/${checkout.nameOf(path)}`;
  const add = (path: string): string => `../${copyOf(found.add(path))}`;
  const fields = {
    ...overlay?.fields,
    resources: resourcesIn(checkout, folder).map(add),
    components: listAt(overlay?.fields, ['components']).map((name) => add(resolve(folder, String(name)))),
  };

  async function render(): Promise<SourceObject[]> {
    if (found.problem) throw found.problem;
    if (fields.resources.length === 0) return [];
    const paths = new Map([...found.contents.keys()].map((path) => [copyOf(path), path]));
    const built = await build(
      {
        fields,
        files: new Map([...found.contents].map(([path, content]) => [copyOf(path), content])),
        advice: `run "kustomize build ${checkout.nameOf(folder)}" to see more`,
        finish: variables ? (output) => substitute(output, variables) : undefined,
      },
      run,
    ).catch((error: unknown) => Promise.reject(found.brokenResource() ?? error));
    const ownersPatches = overlay?.patches.flatMap((list) => patchesIn(list)) ?? [];
    return built.map(([entry, origin]) => {
      const file = paths.get(origin ?? '') ?? kustomizationIn(checkout, folder) ?? target.file;
      const written = writtenAs(entry.manifest, excerptsIn(checkout, file));
      const patches = [...found.patches.filter(({ reach }) => reach.has(file)), ...ownersPatches];
      const own = patches.filter((patch) => names(patch, entry.manifest, nameOf(written?.value)));
      return { entry, file, excerpts: [...(written ? [written] : []), ...own.map(({ excerpt }) => excerpt)], target };
    });
  }

  const parts = [...found.contents.keys()].map((path) => checkout.resolve(path));
  return { inputs: new Set(parts), parts, render };
}
