import { attributesOf, blocksOf, type Value } from '../hcl/tree';
import { branchesOf } from './branches';
import type { HclFile } from './settings';

export interface Reference {
  /** "google_compute_health_check.web", or "module.web.health_check". */
  address: string;
  /** Which of several instances, where that is a literal. */
  index: string | null;
}

const MAX_BRANCHES = 200;
const NOTHING = ['', '""', 'null'];
const INDEX = String.raw`(?:\[(?:(?<index>\d{1,9}|"[\w.-]{1,100}")|[^\]\n]{1,200})\])?`;
const REFERENCE = new RegExp(
  String.raw`(?<![\w.-])(?<root>google_compute_\w{1,80}|module|local)\.(?<name>[\w-]{1,200})${INDEX}(?:\.(?<output>\w{1,80}))?`,
  'g',
);

/** What the expressions of one folder refer to, through its locals. Nothing is evaluated. */
export class References {
  readonly #locals = new Map<string, string>();

  constructor(files: readonly HclFile[]) {
    for (const { body, text } of files) {
      for (const { name, value } of blocksOf(body, 'locals').flatMap(attributesOf)) {
        this.#locals.set(name, text.slice(value.start, value.end));
      }
    }
  }

  in(written: string): Reference[] {
    const found: Reference[] = [];
    // A set visits what is added on the way, once each, so locals that refer to each other end.
    const texts = new Set([written]);
    for (const text of texts) {
      for (const { groups: { root, name = '', index = null, output } = {} } of text.matchAll(REFERENCE)) {
        if (root === 'local') texts.add(this.#locals.get(name) ?? '');
        else found.push({ address: root === 'module' ? `module.${name}.${output}` : `${root}.${name}`, index });
      }
    }
    return found;
  }

  /** Whether every branch of an expression that gives anything at all refers to this address. */
  always(written: string, address: string): boolean {
    const texts = new Set([written]);
    for (const text of texts) {
      const local = this.#locals.get(/^local\.([\w-]+)$/.exec(text)?.[1] ?? '');
      const branches = local === undefined ? branchesOf(text) : [local];
      for (const branch of branches ?? []) texts.add(branch);
      const isOther = !branches && !NOTHING.includes(text) && !this.in(text).some((one) => one.address === address);
      if (isOther || texts.size > MAX_BRANCHES) return false;
    }
    return true;
  }
}

/** The values of every key of this name, however deep in objects and lists. */
export function valuesNamed(holder: Parameters<typeof attributesOf>[0], key: RegExp): Value[] {
  if (holder && 'items' in holder) return holder.items.flatMap((item) => valuesNamed(item, key));
  return attributesOf(holder).flatMap(({ name, value }) => (key.test(name) ? [value] : valuesNamed(value, key)));
}
