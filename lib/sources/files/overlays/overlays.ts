import { basename, dirname, resolve } from 'node:path';
import { isHclEntry } from '../../../formats/hcl/hcl-entry';
import { blocksOf } from '../../../formats/hcl/tree';
import type { ContainerSpec } from '../../../model/kubernetes/records';
import type { KustomizePatch } from './kustomize-patches';
import type { ManifestFile } from '../read/manifest-file';
import { appliesTo } from './patched-containers';
import type { FileObject } from '../read/read-objects';

const PATCHED = 'a Kustomize patch changes its probes or ports';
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

/** Notes on each container whether a patch or an override makes it something other than what is shown. */
export function markOverlaid(
  objects: (FileObject & { file: ManifestFile })[],
  files: readonly ManifestFile[],
  patches: readonly KustomizePatch[],
): void {
  const overridden = new Set(files.filter(isOverride).flatMap(overriddenIn));
  const patched = patches.flatMap(({ containers }) => containers);
  if (overridden.size + patched.length === 0) return;
  const names = new Set(objects.flatMap(({ record }) => (record.type === 'workload' ? record.ref.name : [])));
  for (const { record, entry, file } of objects) {
    if (record.type !== 'workload') continue;
    const { ref, template } = record;
    const own = isHclEntry(entry) ? [] : patched.filter((patch) => appliesTo(patch, ref, names));
    const apps = template.containers.filter(({ role }) => role === 'app');
    const overlayOf = (spec: ContainerSpec): string | false =>
      isHclEntry(entry)
        ? overridden.has(addressIn(file, entry.address)) && OVERRIDDEN
        : own.some(({ container }) => [undefined, spec.name, apps.indexOf(spec)].includes(container)) && PATCHED;
    const containers = template.containers.map((spec) => {
      const overlaid = overlayOf(spec);
      return overlaid ? { ...spec, notes: { limits: {}, flaws: [], ...spec.notes, overlaid } } : spec;
    });
    record.template = { ...template, containers };
  }
}
