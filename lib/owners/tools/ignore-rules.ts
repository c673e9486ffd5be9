import { isJsonObject, valueAt, type FieldPath, type JsonObject } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { PendingWrite } from '../deploy-tool';
import { pointerTo } from '../field-patch';

// The logic that Argo CD's and Flux's ignore rules share.

/** Null where it is unknown. */
export type MaybeBoolean = boolean | null;

export function allOf(answers: MaybeBoolean[]): MaybeBoolean {
  return answers.includes(false) ? false : answers.includes(null) ? null : true;
}

function anyOf(answers: MaybeBoolean[]): MaybeBoolean {
  return answers.includes(true) ? true : answers.includes(null) ? null : false;
}

export interface IgnoreRule {
  /** Whether it is for the object. */
  selects: MaybeBoolean;
  /** JSON pointers. The empty one is the whole object. */
  pointers: string[];
}

export function rulesAt(settings: Manifest | null, path: FieldPath): JsonObject[] {
  const rules = valueAt(settings, path);
  return Array.isArray(rules) ? rules.filter(isJsonObject) : [];
}

export function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];
}

const MAX_BRANCHES = 3;

/** Go matches in linear time and JavaScript does not, so a pattern that could take long is not tried. */
export function matchesWhole(pattern: string, text: string): MaybeBoolean {
  if (/\)[*+{]/.test(pattern) || (pattern.match(/[*+?{(]/g)?.length ?? 0) > MAX_BRANCHES) return null;
  try {
    return new RegExp(`^(?:${pattern})$`, 'u').test(text);
  } catch {
    return null;
  }
}

/** Whether the rules cover every field that is written. Null also where they cover only some. */
export function ignores(rules: IgnoreRule[], write: PendingWrite | null): MaybeBoolean {
  const coverOf = (path: FieldPath | null): MaybeBoolean =>
    anyOf(
      rules.flatMap(({ selects, pointers }) =>
        pointers.map((pointer) => {
          if (pointer === '') return selects;
          // Before there is an edit, only a rule that may reach a probe is worth mentioning.
          if (!path || !write)
            return allOf([selects, /^\/(?:metadata|status|spec\/replicas)\b/.test(pointer) ? false : null]);
          const [field, ignored] = [`${pointerTo(write.manifest, path)}/`, `${pointer}/`];
          return allOf([selects, field.startsWith(ignored) || (ignored.startsWith(field) ? null : false)]);
        }),
      ),
    );
  const [first = null, ...others] = (write?.paths ?? [null]).map(coverOf);
  return others.every((answer) => answer === first) ? first : null;
}
