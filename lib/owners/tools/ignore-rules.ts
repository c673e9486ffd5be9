import { isJsonObject, valueAt, type FieldPath, type JsonObject } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { Write } from '../deploy-tool';
import { pointerTo } from '../field-patch';

// What the rules share by which Argo CD and Flux leave fields alone.

/** Null where it cannot be told. */
export type Answer = boolean | null;

export function allOf(answers: Answer[]): Answer {
  return answers.includes(false) ? false : answers.includes(null) ? null : true;
}

function anyOf(answers: Answer[]): Answer {
  return answers.includes(true) ? true : answers.includes(null) ? null : false;
}

export interface IgnoreRule {
  /** Whether it is for the object. */
  selects: Answer;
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

const MOST_BRANCHES = 3;

/** Go matches in linear time and JavaScript does not, so a pattern that could take long is not tried. */
export function matchesWhole(pattern: string, text: string): Answer {
  if (/\)[*+{]/.test(pattern) || (pattern.match(/[*+?{(]/g)?.length ?? 0) > MOST_BRANCHES) return null;
  try {
    return new RegExp(`^(?:${pattern})$`, 'u').test(text);
  } catch {
    return null;
  }
}

/** Whether the rules cover every field that is written. Null also where they cover only some. */
export function ignores(rules: IgnoreRule[], write: Write | null): Answer {
  const coverOf = (path: FieldPath | null): Answer =>
    anyOf(
      rules.flatMap(({ selects, pointers }) =>
        pointers.map((pointer) => {
          if (pointer === '') return selects;
          // Before there is an edit, only a rule that may reach a probe is worth a word.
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
