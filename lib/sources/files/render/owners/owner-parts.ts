import { join } from 'node:path';
import { listAt, stringAt, valueAt, type FieldPath, type JsonObject } from '../../../../model/collections/json';
import type { Checkout } from '../checkout';
import { partOf, type Excerpt } from '../excerpt';
import { isRemote } from '../kustomize/references';
import { RenderError } from '../render-error';
import type { Overlay, Owner, SourceObject, Target } from '../target';

export const NOT_HERE = 'so audit its output with "-f -", and skip this file with --exclude';

export function remoteChart(name: string): RenderError {
  return new RenderError(
    `its chart ${name} is remote, so pipe "helm template" of it to "-f -", and skip this file with --exclude`,
  );
}

/** What an owner's description is read with. */
export interface OwnerContext {
  checkout: Checkout;
  /** Whether a Git URL may be that of the checkout. */
  isOwnUrl(url: string | undefined): boolean;
  /** Whether a folder's manifests are read anyway. */
  isListed(folder: string): boolean;
  /** The objects of a kind that are known so far, nearest to the owner first. */
  ofKind(kind: string): SourceObject[];
}

/** Null where it deploys plain manifests, which are read as they are written. Throws a RenderError. */
export type SourceReader = (owner: Owner, context: OwnerContext) => Pick<Target, 'source' | 'namespace'> | null;

/** The owner's part as it takes effect. */
export function specOf({ object, path }: Owner): unknown {
  return valueAt(object.entry.manifest, path);
}

/** Where a field of the owner's part is written, or would be: in its manifest, and in each patch of that. */
export function excerptsAt({ object, path }: Owner, field: FieldPath): Excerpt[] {
  const merged = object.excerpts.filter(({ value }) => valueAt(value, ['op']) === undefined);
  return merged.map((excerpt) => partOf(excerpt, [...path, ...field]));
}

/** Undefined unless the checkout has it. */
export function folderAt(checkout: Checkout, path: string): string | undefined {
  const folder = checkout.resolve(join(checkout.root, path));
  return checkout.isFolder(folder) ? folder : undefined;
}

/** Null where it changes nothing. A patch keeps only its text and its target, so that it can name no file. */
export function overlayOf(owner: Owner, at: FieldPath, given: JsonObject): Overlay | null {
  const patches = listAt(specOf(owner), [...at, 'patches']).map((listed) => {
    const patch = stringAt(listed, ['patch']);
    if (!patch) throw new RenderError('one of its patches is not inline, so move that to a kustomization');
    return { patch, target: valueAt(listed, ['target']) };
  });
  if (listAt(given, ['components']).some((name) => isRemote(String(name))))
    throw new RenderError(`one of its components is remote, ${NOT_HERE}`);
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const fields = Object.entries({ ...given, patches }).filter(([, value]) => isSet(value));
  // A patch replaces a custom resource's list whole.
  const lists = excerptsAt(owner, [...at, 'patches']);
  const written = lists.findLast(({ value }) => value !== undefined) ?? lists.at(-1);
  return fields.length > 0 ? { fields: Object.fromEntries(fields), patches: written ? [written] : [] } : null;
}

export function pick(from: unknown, keys: string[]): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, valueAt(from, [key])]));
}
