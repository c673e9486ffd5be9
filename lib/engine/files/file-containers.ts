import type { Config } from '../../config/config';
import { Inventory } from '../../inventory/inventory';
import type { FieldPath } from '../../model/collections/json';
import { formatLocation } from '../../model/files/location';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { SomeProbes } from '../../model/probe/probe';
import type { FileSet } from '../../sources/files/file-set';
import type { IndexedObject } from '../../sources/files/indexes/object-index';
import { containerPathIn } from '../../sources/files/read/container-path';
import type { Repository } from '../../sources/files/render/repository';
import type { SourceObject, Target } from '../../sources/files/render/target';

export interface FileContainer {
  container: WorkloadContainer;
  /** "Deployment/web/app at web.yaml:10" */
  subject: string;
  /** Null where the files do not hold its template. */
  template: { object: IndexedObject; path: FieldPath } | null;
  /** Set where a chart or a kustomization makes it. */
  rendered: { repository: Repository; target: Target; object: SourceObject } | null;
}

export interface ContainerEdit extends FileContainer {
  /** The probes that change, as they are to be. */
  probes: SomeProbes;
}

export function containersIn({ objectIndex: { objects } }: FileSet, { operators }: Config): FileContainer[] {
  const inventory = new Inventory('files', operators);
  for (const { record } of objects.values()) inventory.upsert(record);
  const containers = [...inventory.takeChanged()].flatMap((key) => inventory.containersOf(key));
  return containers.map((container) => {
    const { workload, spec } = container;
    const [{ ref }] = workload.templateChain;
    const object = objects.get(ref.uid);
    const path = object && containerPathIn(object.manifest, ref, spec.name);
    const from = object?.file.rendered;
    const source = object && from?.objects.get(object.entry);
    const rendered =
      source && from ? { repository: from.repository, target: from.rendering.target, object: source } : null;
    const line = path && ` at ${formatLocation({ file: object.file.name, line: object.entry.lineOf(path) })}`;
    const place = rendered ? ` in ${rendered.target.environment}` : (line ?? '');
    const subject = `${workload.ref.kind}/${workload.ref.name}/${spec.name}${place}`;
    return { container, subject, template: path ? { object, path } : null, rendered };
  });
}
