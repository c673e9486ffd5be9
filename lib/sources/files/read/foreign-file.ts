import { basename } from 'node:path';
import { mentionsProbes } from '../../../formats/probe-detection';
import { isHcl } from '../../../formats/registry';
import { isKustomization, isTerraformJson } from './file-roles';
import type { ManifestFile } from './manifest-file';

/** The `apiVersion` of other tools is a number or a date. A broken manifest may be left with any one of these. */
const KUBERNETES_MARKER =
  /\bapiVersion\b(?!\W{1,5}\d)|\bkind\W{1,5}(?:deployment|\w{1,20}set|(?:cron)?job|pod|\w{0,20}list)\b|\bcontainers["']?:/i;

/** Only a text that could be searched is known to be another tool's. */
export function isForeign({ name, text, gaps, candidates }: ManifestFile): boolean {
  if (candidates.length > 0 || isHcl(basename(name)) || isTerraformJson(name) || isKustomization(name)) return false;
  const isSearchable = text === '' ? gaps.length === 0 : !text.includes('\0');
  return isSearchable && !KUBERNETES_MARKER.test(text) && !mentionsProbes(text);
}
