import { isProbedeckError } from '../../../model/api/errors';
import { isJsonObject } from '../../../model/collections/json';
import { childrenOf, isCollection, isUnset, keyAt, keysIn, withKeys, type KeyPath, type KeyWrite } from './key-tree';

// Each candidate key gets a number of its own. One rendering then shows which key lands in which field.

/** Valid as a port, and too small for Helm to print with an exponent. */
const FIRST_MARKER = 20_000;
/** A template may add a few seconds to a value, and the sum must still tell which marker it was. */
const SPACING = 20;
const MAX_MARKERS = 2000;
const MARKER = /(?<!\d)\d{5}(?!\d)/;

export interface Candidate {
  path: KeyPath;
  /** What the key would hold: a mapping for a block that may be passed through whole, a list, or a scalar. */
  like: unknown;
}

/** A key that lands in a field. */
export interface Binding {
  key: KeyPath;
  field: KeyPath;
  /** All that is under the key lands under the field. */
  isBlock: boolean;
  /** What the key must hold for the field to get this value. Undefined where nothing would do. */
  keyValueFor(value: unknown): unknown;
}

/** Renders a tree, and gives the container that is looked at. Null where rendering fails. */
export type RenderContainer = (tree: unknown) => Promise<unknown>;

interface Marked extends Candidate {
  marker: number;
  write: KeyWrite;
  /** How many steps below the key the marker is. */
  depth: number;
}

function mark(candidate: Candidate, marker: number): Marked {
  const { path, like } = candidate;
  const marked = (depth: number, write: KeyWrite): Marked => ({ ...candidate, marker, depth, write });
  if (isJsonObject(like)) {
    const name = `marker${marker}`;
    // A template that ranges over mappings takes only a mapping.
    const isNested = !isUnset(like) && Object.values(like).every(isJsonObject);
    return marked(isNested ? 2 : 1, { path: [...path, name], value: isNested ? { [name]: marker } : marker });
  }
  if (!Array.isArray(like)) return marked(0, { path, value: typeof like === 'string' ? String(marker) : marker });
  const [item] = like as unknown[];
  const [name] = childrenOf(item)[0] ?? [];
  if (name === undefined) return marked(1, { path, value: [`m${marker}`] });
  return marked(2, { path, value: [withKeys(item, [{ path: [name], value: `m${marker}` }])] });
}

/** Takes back what the template did to the marker: a sum, or text around it. */
function inverseOf({ marker, like }: Marked, landed: unknown): Binding['keyValueFor'] {
  if (isCollection(like) || String(landed) === String(marker)) return (value) => value;
  if (typeof landed === 'number') return (value) => (typeof value === 'number' ? value - landed + marker : undefined);
  const [prefix = '', suffix] = String(landed).split(String(marker));
  return (value) => {
    if (typeof value !== 'string' || suffix === undefined) return undefined;
    if (!value.startsWith(prefix) || !value.endsWith(suffix)) return undefined;
    const middle = value.slice(prefix.length, value.length - suffix.length);
    return typeof like === 'number' && /^\d+$/.test(middle) ? Number(middle) : middle;
  };
}

function bindingsIn(container: unknown, unmarked: unknown, marked: Marked[]): Binding[] {
  return keysIn(container).flatMap(({ path, value }) => {
    if (isCollection(value) || value === keyAt(unmarked, path)) return [];
    const number = Number(MARKER.exec(String(value))?.[0]);
    const found = marked.find(({ marker }) => Math.abs(marker - number) < SPACING / 2);
    if (!found) return [];
    const isBlock = isJsonObject(found.like);
    // A block that is printed as text is not passed through.
    if (isBlock && !path.slice(-found.depth).every((step) => step === found.write.path.at(-1))) return [];
    const field = path.slice(0, path.length - found.depth);
    return { key: found.path, field, isBlock, keyValueFor: inverseOf(found, value) };
  });
}

function withMarkers(tree: unknown, marked: Marked[]): unknown {
  return marked.reduce((result, { write }) => {
    try {
      return withKeys(result, [write]);
    } catch (error) {
      if (isProbedeckError(error, 'locked')) return result;
      throw error;
    }
  }, tree);
}

/** Where the candidates land in the container, which is `unmarked` today. */
export function findBindings(
  tree: unknown,
  candidates: readonly Candidate[],
  { unmarked, render }: { unmarked: unknown; render: RenderContainer },
): Promise<Binding[]> {
  // A marker that a template cannot take spoils the whole rendering, so the others are tried without it.
  async function search(marked: Marked[]): Promise<Binding[]> {
    if (marked.length === 0) return [];
    const container = await render(withMarkers(tree, marked));
    if (container) return bindingsIn(container, unmarked, marked);
    if (marked.length === 1) return [];
    const half = Math.ceil(marked.length / 2);
    return [...(await search(marked.slice(0, half))), ...(await search(marked.slice(half)))];
  }
  return search(candidates.slice(0, MAX_MARKERS).map((each, index) => mark(each, FIRST_MARKER + index * SPACING)));
}
