import { posix } from 'node:path';
import { isJsonObject, listAt, stringAt, valueAt } from '../../../../model/collections/json';
import type { Owner, SourceObject } from '../target';
import { folderAt, type OwnerContext } from './owner-parts';

/** The object that a reference names. A manifest may leave its namespace to whatever applies it. */
export function referredTo(reference: unknown, owner: Owner, { ofKind }: OwnerContext): SourceObject | undefined {
  const namespace = stringAt(reference, ['namespace']) ?? owner.namespace;
  return ofKind(stringAt(reference, ['kind']) ?? '').find(({ entry: { manifest } }) => {
    const own = stringAt(manifest, ['metadata', 'namespace']);
    const isNamed = stringAt(manifest, ['metadata', 'name']) === stringAt(reference, ['name']);
    return isNamed && (!own || !namespace || own === namespace);
  });
}

/** Of a ConfigMap or a Secret. Undefined where SOPS has encrypted it. */
export function dataOf({ entry: { manifest } }: SourceObject): Map<string, string> | undefined {
  if (manifest.sops) return undefined;
  const pairs = (key: string): [string, string][] =>
    Object.entries(isJsonObject(manifest[key]) ? manifest[key] : {}).map(([name, value]) => [name, String(value)]);
  const decode = (text: string): string => (manifest.kind === 'Secret' ? Buffer.from(text, 'base64').toString() : text);
  return new Map([...pairs('data').map(([name, text]) => [name, decode(text)] as const), ...pairs('stringData')]);
}

/** Follows an ArtifactGenerator's copies of whole folders back to their source. */
function folderInArtifact(name: unknown, path: string, owner: Owner, context: OwnerContext): string | undefined {
  for (const { entry } of context.ofKind('ArtifactGenerator')) {
    const copies = listAt(entry.manifest, ['spec', 'artifacts', { name: String(name) }, 'copy']);
    for (const copy of copies.toReversed()) {
      const [, alias, from = ''] = /^@([\w-]+)\/(.*)\*\*$/.exec(stringAt(copy, ['from']) ?? '') ?? [];
      const rest = posix.relative(`/${stringAt(copy, ['to'])?.replace('@artifact', '')}`, `/${path}`);
      const source = listAt(entry.manifest, ['spec', 'sources']).find((each) => stringAt(each, ['alias']) === alias);
      if (rest.startsWith('..') || stringAt(source, ['kind']) !== 'GitRepository') continue;
      const folder = folderIn(source, posix.join(from, rest), owner, context);
      if (folder) return folder;
    }
  }
  return undefined;
}

/** The folder for a path in a Flux source, if that source is the checkout. */
export function folderIn(sourceRef: unknown, path: string, owner: Owner, context: OwnerContext): string | undefined {
  const [kind, name] = ['kind', 'name'].map((key) => stringAt(sourceRef, [key]));
  if (kind === 'ExternalArtifact') return folderInArtifact(name, path, owner, context);
  if (kind !== 'GitRepository') return undefined;
  const url = valueAt(referredTo(sourceRef, owner, context)?.entry.manifest, ['spec', 'url']);
  // "flux bootstrap" gives this name to the repository that it runs in.
  const isOwn = name === 'flux-system' || context.isOwnUrl(typeof url === 'string' ? url : undefined);
  return isOwn ? folderAt(context.checkout, path) : undefined;
}
