import { listAt, stringAt, type FieldPath } from '../../../../model/collections/json';
import { excerptsIn, partOf, type Excerpt } from '../../render/excerpt';
import { kustomizationIn } from '../../render/kustomize/kustomize-files';
import { excerptsAt } from '../../render/owners/owner-parts';
import type { SourceObject } from '../../render/target';
import type { Draft } from '../draft';
import type { Proposal } from '../search';
import { patchEntry, patchesFor, type PatchEntry } from './patch-entries';

/** The parts that can take one more patch for an object: its kustomization, and the owner that deploys that. */
export function patchHoldersOf(draft: Draft, { target }: SourceObject): Excerpt[] {
  if (!target || !('overlay' in target.source)) return [];
  const checkout = draft.repository.checkoutWith(draft.texts);
  const file = kustomizationIn(checkout, target.source.folder);
  const inOwner = target.owner && excerptsAt(target.owner, target.owner.kind === 'Application' ? ['kustomize'] : []);
  return [...(file ? excerptsIn(checkout, file).slice(0, 1) : []), ...(inOwner?.slice(-1) ?? [])];
}

/** A patch sees an object before its own kustomization has renamed it, and after those below have. */
function targetsFor(object: SourceObject, holder: Excerpt): PatchEntry['target'][] {
  const { manifest } = object.entry;
  const [kind, rendered] = [String(manifest.kind), stringAt(manifest, ['metadata', 'name']) ?? ''];
  const [prefix = '', suffix = ''] = ['namePrefix', 'nameSuffix'].map((key) => stringAt(holder.value, [key]));
  const unprefixed = rendered.slice(prefix.length, rendered.length - suffix.length);
  const written = stringAt(object.excerpts[0]?.value, ['metadata', 'name']) ?? unprefixed;
  const namespace = stringAt(manifest, ['metadata', 'namespace']);
  return [
    ...[...new Set([unprefixed, written])].map((name) => ({ kind, name })),
    ...(namespace ? [{ kind, name: unprefixed, namespace }] : []),
  ];
}

/** Each way to add a patch to the holder that gives this field of the object its new value. */
export function newPatches(holder: Excerpt, object: SourceObject, path: FieldPath, after: unknown): Proposal[] {
  const excerpt = partOf(holder, ['patches']);
  return targetsFor(object, holder).flatMap((target) =>
    patchesFor({ object: object.entry.manifest, path, after }, target.name).map((patch) => [
      { excerpt, writes: [{ path: [], value: [...listAt(excerpt.value, []), patchEntry(target, patch)] }] },
    ]),
  );
}
