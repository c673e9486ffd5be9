import type { Config } from '../../config/config';
import { Inventory } from '../../inventory/inventory';
import type { FieldPath } from '../../model/collections/json';
import { formatLocation } from '../../model/files/location';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { SomeProbes } from '../../model/probe/probe';
import type { FileSet } from '../../sources/files/file-set';
import type { IndexedObject } from '../../sources/files/indexes/object-index';
import { containerPathIn } from '../../sources/files/read/container-path';

export interface FileContainer {
  container: WorkloadContainer;
  /** "Deployment/web/app at web.yaml:10" */
  subject: string;
  /** Null where the files do not hold its template. */
  template: { object: IndexedObject; path: FieldPath } | null;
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
    const place = path && ` at ${formatLocation({ file: object.file.name, line: object.entry.lineOf(path) })}`;
    const subject = `${workload.ref.kind}/${workload.ref.name}/${spec.name}${place ?? ''}`;
    return { container, subject, template: path ? { object, path } : null };
  });
}
