import type * as z from 'zod';
import {
  formatPath,
  isJsonObject,
  valueAt,
  type FieldPath,
  type JsonObject,
  type PathStep,
} from '../../../model/collections/json';
import { templateSchema, type Manifest } from '../../../model/kubernetes/manifest';
import type { KindReader } from '../../kinds';
import { allContainers } from '../../slim/pod-spec';

/** Why an object cannot be read, as a clause. */
export class InvalidField extends Error {
  readonly path: FieldPath;

  constructor(path: FieldPath, reason: string) {
    super(reason);
    this.path = path;
  }
}

/** As far as the entries of its lists have names. */
function fieldPathOf(value: unknown, [key, ...rest]: readonly PropertyKey[]): PathStep[] {
  if (typeof key === 'string') return [key, ...fieldPathOf(valueAt(value, [key]), rest)];
  const entry: unknown = typeof key === 'number' && Array.isArray(value) ? value[key] : undefined;
  const name = valueAt(entry, ['name']);
  return typeof name === 'string' ? [{ name }, ...fieldPathOf(entry, rest)] : [];
}

function check<Value>(schema: z.ZodType<Value>, value: unknown, above: readonly string[] = []): Value {
  // Compiling each schema takes longer than checking a whole release without.
  const result = schema.safeParse(value, { jitless: true });
  if (result.success) return result.data;
  const [{ path, message } = { path: [], message: '' }] = result.error.issues;
  throw new InvalidField([...above, ...fieldPathOf(value, path)], `${[...above, ...path].join('.')}: ${message}`);
}

function checkTemplate(template: unknown, path: readonly string[]): JsonObject {
  const checked = check(templateSchema, template, path);
  const seen = new Set<string>();
  const repeated = allContainers(checked.spec).find(({ name }) => seen.has(name) || !seen.add(name))?.name;
  if (repeated === undefined) return checked;
  const containers = [...path, 'spec', 'containers'];
  throw new InvalidField(containers, `${formatPath(containers)} has two containers named ${repeated}`);
}

function withCheckedTemplate(
  object: JsonObject,
  [key, ...rest]: readonly string[],
  whole: readonly string[],
): JsonObject {
  if (key === undefined) return checkTemplate(object, whole);
  return { ...object, [key]: withCheckedTemplate(object[key] as JsonObject, rest, whole) };
}

/** Kubernetes reads a null as an absent field. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null && inner !== undefined);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutNulls(inner)]));
}

/** A copy that fits the kind's schema. Throws an InvalidField. */
export function validateObject(kind: KindReader, written: JsonObject, templatePath?: readonly string[]): Manifest {
  const object = withoutNulls(written) as JsonObject;
  return check(kind.schema, templatePath ? withCheckedTemplate(object, templatePath, templatePath) : object);
}
