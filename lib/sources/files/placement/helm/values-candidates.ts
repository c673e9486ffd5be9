import { isJsonObject } from '../../../../model/collections/json';
import type { FieldGoal } from '../assign';
import { defaultAt, meanTheSame } from '../differences';
import { isCollection, isUnset, keyAt, keysIn, type Key } from '../key-tree';
import type { Candidate } from '../markers';
import { isAbout, keysOf, type ChartValues } from './values-keys';

export const SWITCH_NAME = /enable|disable/i;
/** Names under which a part of a probe may be passed whole. */
const BLOCK_NAME = /^(httpGet|tcpSocket|grpc|exec|spec|config|settings|custom\w*)$/;
const FIELD_NAME = /seconds|threshold|timeout|delay|period|interval|path|port|scheme|command|preset/i;

/** A field that is to change. */
interface Leaf {
  /** Those of its name: "initial" and "delay". */
  words: string[];
  before: unknown;
  like: unknown;
}

function wordsOf(name: unknown): string[] {
  const words = String(name).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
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

/** The keys to mark, in growing sets. Marking an unset key may turn a template's branch, so those come later. */
export function candidateTiers(chart: ChartValues, goal: FieldGoal, container: string): Candidate[][] {
  const section = String(goal.field[0]);
  const leaves = leavesOf(goal);
  const leafNamed = (name: unknown): Leaf | undefined =>
    leaves.find(({ words }) => wordsOf(name).some((word) => words.includes(word)));
  const isBlockName = (name: string): boolean =>
    (isAbout(section, [name]) || BLOCK_NAME.test(name)) && !SWITCH_NAME.test(name) && !FIELD_NAME.test(name);
  const keys = keysOf(chart, section, (name) => isBlockName(name) || leafNamed(name) !== undefined);

  const about = ({ path }: Key): boolean => isAbout(section, path);
  const holdsPresentValue = ({ value }: Key): boolean =>
    !isCollection(value) && leaves.some(({ before }) => !isCollection(before) && String(before) === String(value));
  const [set, unset] = [keys.filter(({ value }) => !isUnset(value)), keys.filter(({ value }) => isUnset(value))];
  const asItIs = ({ path, value }: Key): Candidate => ({ path, like: value });
  const asItsField = ({ path }: Key): Candidate | [] => {
    const leaf = leafNamed(path.at(-1));
    return leaf ? { path, like: leaf.like } : [];
  };

  const blocks = set.filter((key) => isJsonObject(key.value) && (about(key) || key.value.name === container));
  const fields = set.filter((key) => about(key) && !isJsonObject(key.value) && typeof key.value !== 'boolean');
  const [lists, scalars] = [
    fields.filter(({ value }) => isCollection(value)),
    fields.filter(({ value }) => !isCollection(value)),
  ];
  const likely = scalars.filter(
    (key) => typeof key.value === 'number' || leafNamed(key.path.at(-1)) || holdsPresentValue(key),
  );
  const present = [
    ...blocks.map(asItIs),
    ...likely.map(asItIs),
    ...lists.flatMap(asItsField).filter(({ like }) => isCollection(like)),
  ];
  const unsetFields = unset.filter((key) => about(key) && !isJsonObject(key.value)).flatMap(asItsField);
  const unsetBlocks = unset
    .filter((key) => about(key) && !Array.isArray(key.value) && isBlockName(String(key.path.at(-1))))
    .map(({ path }) => ({ path, like: {} }));
  const others = [
    ...set.filter((key) => !about(key) && holdsPresentValue(key)).map(asItIs),
    ...unset.filter((key) => !about(key) && !isCollection(key.value)).flatMap(asItsField),
  ];
  const additions = [unsetFields, unsetBlocks, others].filter(({ length }) => length > 0);
  return [present, ...additions.map((added) => [...present, ...added])];
}
