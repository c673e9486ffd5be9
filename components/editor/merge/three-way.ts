import { sameJson } from '@/lib/model/collections/json';

export interface Versions<Value> {
  /** What the editor opened with. */
  base: Value;
  mine: Value;
  theirs: Value;
}

export type MergeSide = 'mine' | 'theirs';

/** One thing that both sides changed, each in its own way. Null stands for a value that is absent. */
export interface MergeConflict extends Versions<string | null> {
  subject: string;
}

export type ChooseSide = (question: MergeConflict) => MergeSide;

export function mapVersions<From, To>(
  { base, mine, theirs }: Versions<From>,
  convert: (value: From) => To,
): Versions<To> {
  return { base: convert(base), mine: convert(mine), theirs: convert(theirs) };
}

/** The side to take, or null if the two made different changes. */
export function agreedSide({ base, mine, theirs }: Versions<unknown>): MergeSide | null {
  if (sameJson(mine, base) || sameJson(mine, theirs)) return 'theirs';
  return sameJson(theirs, base) ? 'mine' : null;
}

/** Merges a value that is not taken apart any further. */
export function mergeWhole<Value>(
  subject: string,
  versions: Versions<Value>,
  show: (value: Value) => string | null,
  ask: ChooseSide,
): Value {
  return versions[agreedSide(versions) ?? ask({ subject, ...mapVersions(versions, show) })];
}
