import { isJsonObject } from '../../../../model/collections/json';
import { isSome } from '../../../../model/collections/some';
import { HANDLER_TYPES } from '../../../../model/probe/probe';
import type { FieldGoal } from '../assign';
import { defaultAt, meanTheSame } from '../differences';
import { isCollection, isUnset, keyAt, keysIn, type Key } from '../key-tree';
import type { Candidate } from '../markers';
import { FIELD_NAME, isAbout, keysOf, PART_NAME, SWITCH_NAME, type ChartValues } from './values-keys';

/** A field that is to change. */
interface Leaf {
  /** Those of its name: "initial" and "delay". */
  words: string[];
  before: unknown;
  like: unknown;
}

function wordsOf(name: unknown): string[] {
  const words = String(name).match(/[A-Z]?[a-z]+|[A-Z]{1,20}(?![a-z])/g) ?? [];
  return words.map((word) => word.toLowerCase()).filter((word) => word !== 'seconds' && word !== 'http');
}

function leavesOf({ field, before, after }: FieldGoal): Leaf[] {
  return [...keysIn(after), ...keysIn(before)].flatMap(({ path, value }) => {
    const whole = [...field, ...path];
    if (isJsonObject(value) || value === undefined) return [];
    if (meanTheSame(keyAt(before, path), keyAt(after, path), whole)) return [];
    const name = whole.findLast((step) => typeof step === 'string');
    return { words: wordsOf(name), before: keyAt(before, path) ?? defaultAt(whole), like: value };
  });
}

/** Sorts a chart's keys by how likely each is to set the goal's fields. */
class CandidateKeys {
  readonly #section: string;
  readonly #leaves: Leaf[];
  readonly #values: unknown;
  readonly #set: Key[];
  readonly #unset: Key[];

  constructor(chart: ChartValues, goal: FieldGoal) {
    this.#section = String(goal.field[0]);
    this.#leaves = leavesOf(goal);
    this.#values = chart.values;
    const keys = keysOf(chart, this.#section, (name) => this.#isBlockName(name) || this.#leafNamed(name) !== undefined);
    const unwanted: unknown[] = HANDLER_TYPES.filter((handler) => !keyAt(goal.after, [handler]));
    this.#set = keys.filter(({ value }) => !isUnset(value));
    this.#unset = keys.filter(({ path, value }) => isUnset(value) && !path.some((step) => unwanted.includes(step)));
  }

  /** Blocks, numbers, texts and lists that are about the section, and the container if it is there whole. */
  present(container: string): Candidate[] {
    return this.#set.flatMap((key): Candidate | Candidate[] => {
      const { path, value } = key;
      if (isJsonObject(value)) return this.#isAbout(key) || value.name === container ? { path, like: value } : [];
      if (!this.#isAbout(key) || typeof value === 'boolean') return [];
      if (Array.isArray(value)) return this.#asField(key).filter(({ like }) => Array.isArray(like));
      // Any other text may choose a branch of the template.
      const isLikely = typeof value === 'number' || this.#leafNamed(path.at(-1)) || this.#holdsPresentValue(key);
      return isLikely ? { path, like: value } : [];
    });
  }

  unsetFields(): Candidate[] {
    return this.#unset
      .filter((key) => this.#isAbout(key) && !isJsonObject(key.value))
      .flatMap((key) => this.#asField(key));
  }

  unsetBlocks(): Candidate[] {
    return this.#unset
      .filter((key) => this.#isAbout(key) && !Array.isArray(key.value) && this.#isBlockName(String(key.path.at(-1))))
      .map(({ path }) => ({ path, like: {} }));
  }

  /** Nothing in their path says that they are about the section. */
  otherFields(): Candidate[] {
    return [
      ...this.#set.flatMap((key) =>
        !this.#isAbout(key) && this.#holdsPresentValue(key) ? { path: key.path, like: key.value } : [],
      ),
      ...this.#unset.flatMap((key) => (!this.#isAbout(key) && !isCollection(key.value) ? this.#asField(key) : [])),
    ];
  }

  /** A block beside an image may be merged into its container. */
  otherBlocks(): Candidate[] {
    return [...this.#set, ...this.#unset]
      .filter((key) => isJsonObject(key.value) && !this.#isAbout(key) && key.path.at(-1) !== 'image')
      .filter(({ path }) => path.length > 0 && keyAt(this.#values, [...path.slice(0, -1), 'image']))
      .map(({ path }) => ({ path, like: {} }));
  }

  #isAbout({ path }: Key): boolean {
    return isAbout(this.#section, path);
  }

  #isBlockName(name: string): boolean {
    return (
      (isAbout(this.#section, [name]) || PART_NAME.test(name) || name.startsWith('custom')) &&
      !SWITCH_NAME.test(name) &&
      !FIELD_NAME.test(name)
    );
  }

  #leafNamed(name: unknown): Leaf | undefined {
    const own = wordsOf(name);
    return this.#leaves.find(({ words }) => own.some((word) => words.includes(word)));
  }

  #holdsPresentValue({ value }: Key): boolean {
    return (
      !isCollection(value) &&
      this.#leaves.some(({ before }) => !isCollection(before) && String(before) === String(value))
    );
  }

  #asField({ path }: Key): Candidate[] {
    const leaf = this.#leafNamed(path.at(-1));
    return leaf ? [{ path, like: leaf.like }] : [];
  }
}

/** The sets of keys to mark, the likeliest first. Marking an unset key may turn a template's branch, so those come later. */
export function candidateTiers(chart: ChartValues, goal: FieldGoal, container: string): Candidate[][] {
  const keys = new CandidateKeys(chart, goal);
  const present = keys.present(container);
  const additions = [keys.unsetFields(), keys.unsetBlocks(), keys.otherFields(), keys.otherBlocks()];
  return [present, ...additions.filter(isSome).map((added) => [...present, ...added])];
}
