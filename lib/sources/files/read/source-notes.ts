import type { HclEntry } from '../../../formats/hcl/hcl-entry';
import { misspeltInObject } from '../../../formats/terraform/misspelt';
import { valueAt, type JsonObject } from '../../../model/collections/json';
import type { SourceRecord } from '../../../model/kubernetes/records';
import { listNameOf } from '../../../owners/operator-destination';
import { applyPatch } from '../write/apply-patch';

const REPLICAS = ['spec', 'replicas'];
const PARTITIONS = ['strategy', 'updateStrategy'].map((key) => ['spec', key, 'rollingUpdate', 'partition']);

function gracePath(templatePath: readonly string[]): string[] {
  return [...templatePath, 'spec', 'terminationGracePeriodSeconds'];
}

function isUnknown(manifest: JsonObject, path: string[]): boolean {
  return typeof valueAt(manifest, path) === 'string';
}

/** The manifest without the expressions that stand where only a number fits its kind's schema. */
export function withoutUnknownCounts({ manifest }: HclEntry, templatePath: readonly string[] = []): JsonObject {
  const unknown = [REPLICAS, ...PARTITIONS, gracePath(templatePath)].filter((path) => isUnknown(manifest, path));
  return applyPatch(
    manifest,
    unknown.map((path) => ({ op: 'remove', path: `/${path.join('/')}` })),
  );
}

/** The record with its format's notes, and with no default in the place of what was left out as unknown. */
export function withNotes(record: SourceRecord, entry: HclEntry, templatePath: readonly string[] = []): SourceRecord {
  if (record.type !== 'workload') return record;
  const { template, rollout } = record;
  const containers = template.containers.map((spec) => ({
    ...spec,
    notes: entry.notesOn([...templatePath, 'spec', listNameOf(spec), { name: spec.name }]),
  }));
  const graceSeconds = isUnknown(entry.manifest, gracePath(templatePath)) ? NaN : template.graceSeconds;
  return {
    ...record,
    template: { ...template, containers, graceSeconds },
    rollout: isUnknown(entry.manifest, REPLICAS) ? { ...rollout, replicas: null, allAtOnce: false } : rollout,
  };
}

export function withMisspellings(
  record: SourceRecord,
  manifest: JsonObject,
  templatePath: readonly string[] = [],
): SourceRecord {
  if (record.type !== 'workload') return record;
  const containers = record.template.containers.map((spec) => {
    const misspelt = misspeltInObject(
      valueAt(manifest, [...templatePath, 'spec', listNameOf(spec), { name: spec.name }]),
    );
    return misspelt.length > 0 ? { ...spec, notes: { limits: {}, flaws: [], ...spec.notes, misspelt } } : spec;
  });
  return { ...record, template: { ...record.template, containers } };
}
