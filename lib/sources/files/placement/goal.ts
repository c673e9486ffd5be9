import { stringAt, valueAt, type FieldPath, type JsonObject } from '../../../model/collections/json';
import type { Manifest } from '../../../model/kubernetes/manifest';
import type { ResourceEdits } from '../../../model/kubernetes/resources';
import { probeKey, typesIn } from '../../../model/probe/probe';
import { applyEdit, type ProbeEdit, type ProbeEdits } from '../../../model/probe/probe-edit';
import { containerPathIn } from '../read/container-path';
import type { Rendering, SourceObject } from '../render/target';
import type { FieldGoal } from './assign';
import { meanTheSame } from './differences';

/** What someone wants of one container. The edits are merge patches with real values, never masked ones. */
export interface WantedChange {
  /** The workload, from one of the repository's renderings. */
  object: SourceObject;
  container: string;
  probes?: ProbeEdits;
  resources?: ResourceEdits;
}

/** The part of a change that is about one field of the container: a probe, or its resources. */
export interface WantedSection extends Pick<WantedChange, 'object' | 'container'> {
  section: string;
  edit: object | null;
}

/** A wanted section, in a rendering as it is at present. */
export interface Goal extends WantedSection, Omit<FieldGoal, 'edit'> {
  rendering: Rendering;
  /** Of the container, in the object. */
  path: FieldPath;
}

export function sectionsOf({ object, container, probes = {}, resources }: WantedChange): WantedSection[] {
  const edits = typesIn(probes).map((type) => ({ section: probeKey(type), edit: probes[type] ?? null }));
  const all = resources ? [...edits, { section: 'resources', edit: resources }] : edits;
  return all.map((each) => ({ object, container, ...each }));
}

export function labelOf({ entry: { manifest } }: SourceObject): string {
  return `${String(manifest.kind)} ${stringAt(manifest, ['metadata', 'name']) ?? ''}`;
}

/** The same object, in another rendering of its target. */
export function objectIn(rendering: Rendering | null, object: SourceObject): SourceObject | undefined {
  const namespaceOf = ({ entry }: SourceObject): unknown => stringAt(entry.manifest, ['metadata', 'namespace']);
  return rendering?.objects.find(
    (each) => labelOf(each) === labelOf(object) && namespaceOf(each) === namespaceOf(object),
  );
}

export function containerPathOf({ entry: { manifest } }: SourceObject, container: string): FieldPath | undefined {
  const kind = { apiVersion: String(manifest.apiVersion), kind: String(manifest.kind) };
  return containerPathIn(manifest as Manifest, kind, container);
}

/** Null where the rendering lacks it, as one that failed does. */
export function containerIn(rendering: Rendering | null, wanted: WantedSection): JsonObject | null {
  const object = objectIn(rendering, wanted.object);
  const path = object && containerPathOf(object, wanted.container);
  return path ? (valueAt(object.entry.manifest, path) as JsonObject) : null;
}

/** Null where the renderings no longer have the container. */
export function goalOf(renderings: readonly Rendering[], wanted: WantedSection): Goal | null {
  const rendering = renderings.find(({ target }) => target.id === wanted.object.target?.id);
  const object = rendering && objectIn(rendering, wanted.object);
  const path = object && containerPathOf(object, wanted.container);
  if (!path) return null;
  const before = valueAt(object.entry.manifest, [...path, wanted.section]) ?? undefined;
  const after = applyEdit(before ?? null, wanted.edit as ProbeEdit | null) ?? undefined;
  return { ...wanted, object, rendering, path, field: [wanted.section], before, after };
}

export function goalsOf(renderings: readonly Rendering[], changes: readonly WantedChange[]): Goal[] {
  return changes.flatMap(sectionsOf).flatMap((wanted) => goalOf(renderings, wanted) ?? []);
}

export function isReached({ before, after, field }: Goal): boolean {
  return meanTheSame(before, after, field);
}
