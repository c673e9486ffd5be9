import type { Entry } from '../../../formats/format';
import { readYaml } from '../../../formats/yaml/yaml-format';
import { valueAt, type FieldPath } from '../../../model/collections/json';
import type { Checkout } from './checkout';

/** Some YAML in a file: a whole document, or a part of one. */
export interface Excerpt {
  file: string;
  /** Which of the entries that `readYaml` finds in the file. */
  entry: number;
  path: FieldPath;
  /** Where `path` leads to a string that holds YAML: the entry of that text, and the path inside it. */
  inText: { entry: number; path: FieldPath } | null;
  /** Undefined where nothing is written yet. */
  value: unknown;
  /** The line in the file of a field of the value, or of its nearest parent that is written. */
  lineOf(path: FieldPath): number;
  /** Of the entry, so a path starts there. */
  isBlockText?: Entry['isBlockText'];
}

export function excerptOf(file: string, { manifest, lineOf, isBlockText }: Entry, entry: number): Excerpt {
  return { file, entry, path: [], inText: null, value: manifest, lineOf, isBlockText };
}

export function excerptsIn(checkout: Checkout, path: string): Excerpt[] {
  const file = checkout.resolve(path);
  return checkout.yaml(file).entries.map((entry, index) => excerptOf(file, entry, index));
}

/** A values file is a layer even while it is empty. */
export function layersIn(checkout: Checkout, path: string): Excerpt[] {
  const found = excerptsIn(checkout, path);
  const empty = { file: checkout.resolve(path), entry: 0, path: [], inText: null, value: undefined, lineOf: () => 1 };
  return found.length > 0 ? found : [empty];
}

export function partOf(whole: Excerpt, path: FieldPath): Excerpt {
  const { inText } = whole;
  return {
    ...whole,
    ...(inText ? { inText: { ...inText, path: [...inText.path, ...path] } } : { path: [...whole.path, ...path] }),
    value: valueAt(whole.value, path),
    lineOf: (rest) => whole.lineOf([...path, ...rest]),
  };
}

/** The YAML that a string holds. */
export function excerptsInText(text: Excerpt): Excerpt[] {
  const { value } = text;
  if (typeof value !== 'string' || text.inText) return [];
  return readYaml(value).entries.map(({ manifest, lineOf }, entry) => ({
    ...text,
    inText: { entry, path: [] },
    value: manifest,
    lineOf: (path) => text.lineOf([]) + (text.isBlockText?.(text.path) ? lineOf(path) : 0),
  }));
}
