import { basename, dirname, resolve } from 'node:path';
import { isHclEntry } from '../../../formats/hcl/hcl-entry';
import { blocksOf } from '../../../formats/hcl/tree';
import type { ManifestFile } from '../read/manifest-file';
import type { FileObject } from '../read/read-objects';

const OVERRIDDEN = 'a Terraform override file changes its resource';

/** Terraform merges the blocks of such a file into those of the same address in its folder. */
export function isOverride({ name }: ManifestFile): boolean {
  return /(^|_)override\.(tf|tofu)$/.test(basename(name));
}

function addressIn({ name }: ManifestFile, address: string | undefined): string {
  return `${dirname(resolve(name))}\0${address}`;
}

function overriddenIn(file: ManifestFile): string[] {
  return blocksOf(file.reading.terraform, 'resource').map(({ labels }) => addressIn(file, labels.join('.')));
}

/** Notes on each container whether an override makes it something other than what is shown. */
export function markOverridden(objects: (FileObject & { file: ManifestFile })[], files: readonly ManifestFile[]): void {
  const overridden = new Set(files.filter(isOverride).flatMap(overriddenIn));
  for (const { record, entry, file } of objects) {
    if (record.type !== 'workload' || !isHclEntry(entry) || !overridden.has(addressIn(file, entry.address))) continue;
    const containers = record.template.containers.map((spec) => ({
      ...spec,
      notes: { limits: {}, flaws: [], ...spec.notes, overlaid: OVERRIDDEN },
    }));
    record.template = { ...record.template, containers };
  }
}
