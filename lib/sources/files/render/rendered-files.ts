import type { Entry } from '../../../formats/format';
import { isJsonObject, type JsonObject } from '../../../model/collections/json';
import { groupBy } from '../../../model/collections/some';
import type { ManifestFile } from '../read/manifest-file';
import { readObjects } from '../read/read-objects';
import type { RenderOptions } from './open-repository';
import type { Repository } from './repository';
import type { SourceObject } from './target';

/** The namespace that it would be installed in. */
function withNamespace(manifest: JsonObject, namespace: string | undefined): JsonObject {
  const { metadata } = manifest;
  if (!namespace || !isJsonObject(metadata) || metadata.namespace) return manifest;
  return { ...manifest, metadata: { ...metadata, namespace } };
}

/** Its lines are those of its manifest. Those of a template are not known. */
function entryFor({ entry, excerpts: [written], file, target }: SourceObject): Entry {
  const lineOf = written?.file === file ? written.lineOf : (): number => 1;
  return { manifest: withNamespace(entry.manifest, target?.namespace), lineOf, edit: entry.edit };
}

/** What each manifest or template gives in each environment, as a file with no text. */
export function renderedFiles(repository: Repository, { given, pathFilter }: RenderOptions): ManifestFile[] {
  return repository.renderings.flatMap((rendering) =>
    groupBy(rendering.objects, ({ file }) => file).flatMap((group): ManifestFile | [] => {
      const { id } = rendering.target;
      const name = given.nameOf(group[0].file);
      if (pathFilter.isExcluded(name)) return [];
      const found = { name, path: `${id} > ${group[0].file}`, stamp: id, size: 0 };
      const objects = new Map(group.map((object) => [entryFor(object), object]));
      const entries = [...objects.keys()];
      return {
        ...found,
        bytes: Buffer.alloc(0),
        text: '',
        reading: { entries, problems: [] },
        candidates: readObjects(found, entries),
        gaps: [],
        locked: null,
        rendered: { repository, rendering, objects },
      };
    }),
  );
}
