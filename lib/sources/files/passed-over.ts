import { unreadManifests } from '../../formats/terraform/workloads';
import { listSome } from '../../model/format';
import { formatLocation } from '../../model/location';
import type { Gap } from '../../model/status';
import type { ManifestFile } from './manifest-file';
import { isOverride } from './overlays';

const MOST_NAMED = 3;

export interface PassedOver {
  /** The files that a kustomization lists as patches. */
  listed: string[];
  /** The objects that look like patches, each with its file. */
  partial: string[];
}

function unreadIn({ name: file, reading }: ManifestFile): string[] {
  return unreadManifests(reading.terraform).map(({ line }) => formatLocation({ file, line }));
}

/** One sentence for each kind of thing that is left out on purpose, however often it occurs. */
export function notesOn(files: readonly ManifestFile[], { listed, partial }: PassedOver): Gap[] {
  const kinds: [string, string[]][] = [
    ['Kustomize patches are not applied', listed],
    ['A workload that lacks an image or a selector, and is named like a whole one, is passed over as a patch', partial],
    ['Terraform override files are not applied', files.filter(isOverride).map(({ name }) => name)],
    [
      'A manifest in Terraform is not read unless it is written as an object with a literal kind',
      files.filter((file) => !isOverride(file)).flatMap(unreadIn),
    ],
  ];
  return kinds
    .filter(([, places]) => places.length > 0)
    .map(([what, places]) => ({ code: 'not-watched', message: `${what}: ${listSome(places, MOST_NAMED)}.` }));
}
