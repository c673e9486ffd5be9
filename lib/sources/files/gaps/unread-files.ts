import { mentionsProbes } from '../../../formats/probe-detection';
import { unreadBlocks, unreadInJson, unreadOverrides } from '../../../formats/terraform/unread';
import { listSome } from '../../../model/text/format';
import type { Gap } from '../../../model/api/status';
import { unreadIn } from './file-gap';
import { isTerraformJson } from '../read/file-roles';
import type { ManifestFile } from '../read/manifest-file';
import { isOverride } from '../indexes/overrides';
import { unreadObjects, type UnreadOptions } from './unread-objects';

const MAX_NAMED = 3;

function unreadHcl(file: ManifestFile): Gap[] {
  const { name, text, reading } = file;
  if (!reading.terraform) return [];
  const blocks = (isOverride(file) ? unreadOverrides : unreadBlocks)(text, reading.terraform);
  return blocks.map(({ address, ...problem }) => unreadIn(name, problem, address));
}

function unreadTerraformJson({ name, reading }: ManifestFile): Gap[] {
  const problem = { line: null, reason: "Terraform's JSON syntax is not read" };
  return reading.entries.flatMap(({ manifest }) => {
    const addresses = [
      ...unreadInJson(manifest),
      ...Object.keys(manifest).filter((key) => key.includes('health_check')),
    ];
    return addresses.length > 0 ? unreadIn(name, problem, listSome(addresses, MAX_NAMED)) : [];
  });
}

export function unreadTemplate({ name, text, gaps }: ManifestFile): Gap[] {
  // It could not be opened.
  if (text === '') return gaps;
  const reason = 'it is a template with probes or containers, so audit its rendered output';
  return mentionsProbes(text) || /\bcontainers["']?\+?:/.test(text) ? [unreadIn(name, { line: null, reason })] : [];
}

/** What may hold probes in a file that is well formed. */
export function unreadInFile(file: ManifestFile, wanted: UnreadOptions): Gap[] {
  if (isTerraformJson(file.name)) return unreadTerraformJson(file);
  return [...unreadHcl(file), ...(isOverride(file) ? [] : unreadObjects(file, wanted))];
}
