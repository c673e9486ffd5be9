import { createHash } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { onlyDeclaresVariables, readHealthChecks, type CheckEntry } from '../../../formats/gce/folder';
import type { HclFile } from '../../../formats/gce/settings';
import type { StoredCheck } from '../../../model/health-check/target';
import { groupBy } from '../../../model/collections/some';
import type { Gap } from '../../../model/api/status';
import type { ManifestFile } from '../read/manifest-file';
import { isOverride } from './overrides';

export interface IndexedCheck extends CheckEntry {
  healthCheck: StoredCheck;
  /** The Terraform files of its folder, any of which may affect it. */
  files: ManifestFile[];
}

export interface HealthCheckIndex {
  byUid: Map<string, IndexedCheck>;
  /** Where there is none: the files that might have been taken to set one. */
  notes: Gap[];
}

/** A link belongs to the folder that it is in, as Terraform has it. */
function folderOf({ name }: ManifestFile): string {
  return dirname(resolve(name));
}

function asHcl({ name: file, text, reading: { terraform: body } }: ManifestFile): HclFile | [] {
  return body ? { file, text, body } : [];
}

export function checksIn(files: ManifestFile[]): IndexedCheck[] {
  const counts = new Map<string, number>();
  return readHealthChecks(files.flatMap(asHcl)).map(({ healthCheck, edit }) => {
    const { name, location } = healthCheck;
    const key = `${dirname(resolve(location.file))}\0${name}`;
    // Terraform refuses an address that is used twice, but each is still shown.
    const count = counts.set(key, (counts.get(key) ?? 0) + 1).get(key);
    const uid = createHash('sha256').update(`${key}\0${count}`).digest('hex').slice(0, 20);
    return { healthCheck: { ...healthCheck, uid }, edit, files };
  });
}

function noteOn({ file }: HclFile): Gap {
  const message = `${file} only declares variables, so it sets no health check. Open the module call or the .tfvars file that gives them values.`;
  return { code: 'not-watched', message, file };
}

export function indexHealthChecks(all: readonly ManifestFile[]): HealthCheckIndex {
  const terraform = all.filter(({ reading }) => reading.terraform).filter((file) => !isOverride(file));
  const checks = groupBy(terraform, folderOf).flatMap(checksIn);
  const declaring = checks.length > 0 ? [] : terraform.flatMap(asHcl).filter(onlyDeclaresVariables);
  // Most folders have such a file, so it is reported only where it could be mistaken for a health check.
  const misleads = ({ body }: HclFile): boolean =>
    declaring.length === all.length || body.blocks.some(({ labels }) => labels[0] === 'health_check_config');
  return {
    byUid: new Map(checks.map((indexed) => [indexed.healthCheck.uid, indexed])),
    notes: declaring.filter(misleads).map(noteOn),
  };
}
