import { DEFAULT_FORMAT } from '../../../formats/registry';
import { isJsonObject, valueAt } from '../../../model/collections/json';
import { PROBE_TYPES, probeKey } from '../../../model/probe/probe';
import type { ObjectRef } from '../../../model/kubernetes/records';

const KEYS = [...PROBE_TYPES.map(probeKey), 'ports'];
/** The path of a JSON patch's operation on those keys, on a whole container, or on all of them. */
const OPERATION_PATH = new RegExp(
  String.raw`/(?<list>containers|initContainers)(?:/(?<index>\d{1,4})(?:/(?:${KEYS.join('|')})\b|(?![\w/]))|(?![\w/]))`,
  'g',
);

/** A container whose probes or ports a Kustomize patch changes. What is undefined may be any. */
export interface PatchedContainer {
  kind?: string;
  name?: string;
  /** Its name, or its place among the app's containers. */
  container?: string | number;
}

/** A target's fields are patterns. One that is more than a name is taken to match everything. */
function plain(value: unknown): string | undefined {
  return typeof value === 'string' && /^[\w-]+$/.test(value) ? value : undefined;
}

function containersIn(value: unknown): (string | undefined)[] {
  if (!isJsonObject(value)) return [];
  const listed = [value.containers, value.initContainers].flat().filter(isJsonObject);
  const changed = listed.filter((container) => [...KEYS, '$patch'].some((key) => key in container));
  return [...changed.map(({ name }) => plain(name)), ...Object.values(value).flatMap(containersIn)];
}

export function changesContainers(patch: unknown): boolean {
  return containersIn(patch).length > 0;
}

/** `text` is a strategic merge patch or a JSON patch, and `target` what the kustomization aims it at, if anything. */
export async function containersPatchedBy(text: string, target: unknown): Promise<PatchedContainer[]> {
  const targeted = { kind: plain(valueAt(target, ['kind'])), name: plain(valueAt(target, ['name'])) };
  const { entries } = await DEFAULT_FORMAT.read(text);
  const merged = entries.flatMap(({ manifest }) => {
    const own = { kind: plain(manifest.kind), name: plain(valueAt(manifest, ['metadata', 'name'])) };
    return containersIn(manifest).map((container) => ({ ...(target ? targeted : own), container }));
  });
  const operated = [...(target ? text.matchAll(OPERATION_PATH) : [])].map(({ groups: { list, index } = {} }) => ({
    ...targeted,
    container: list === 'containers' && index ? Number(index) : undefined,
  }));
  return [...merged, ...operated];
}

/** `names` are those of all the objects. A patch that has none of them may use one with a prefix or a suffix. */
export function appliesTo({ kind, name }: PatchedContainer, ref: ObjectRef, names: ReadonlySet<string>): boolean {
  const isNamed = name === undefined || (names.has(name) ? name === ref.name : name.includes(ref.name));
  return isNamed && (kind ?? ref.kind) === ref.kind;
}
