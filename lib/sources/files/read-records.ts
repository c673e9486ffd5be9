import type { z } from 'zod';
import { messageOf } from '../../model/errors';
import { isJsonObject, valueAt, type JsonObject } from '../../model/json';
import { templateSchema } from '../../model/manifest';
import type { SourceRecord } from '../../model/records';
import { adapterFor } from '../../owners/registry';
import { parseDocuments } from '../documents';
import { EVENTS, KINDS, NODES, PODS, readerOf, type KindReader } from '../kinds';
import type { TextFile } from './read-files';

export interface FileRecords {
  records: { namespace: string; record: SourceRecord }[];
  /** One sentence for the file, or for each object, that could not be read. */
  problems: string[];
}

function objectsIn(document: unknown): JsonObject[] {
  if (Array.isArray(document)) return document.flatMap(objectsIn);
  if (!isJsonObject(document)) return [];
  const { apiVersion, kind, items } = document;
  if (!Array.isArray(items) || typeof kind !== 'string' || !kind.endsWith('List')) return [document];
  // The items of a PodList, unlike those of a List, do not say what they are.
  return items.filter(isJsonObject).flatMap((item) => objectsIn({ apiVersion, kind: kind.slice(0, -4), ...item }));
}

function isCustom(apiVersion: unknown): boolean {
  return typeof apiVersion === 'string' && /\..*\//.test(apiVersion);
}

function kindOf({ apiVersion, kind, metadata }: JsonObject): KindReader | undefined {
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  if (kind === 'Event' && (apiVersion === 'v1' || apiVersion.startsWith('events.k8s.io/'))) return EVENTS;
  const core = apiVersion === 'v1' && [PODS, NODES].find((candidate) => candidate.kind === kind);
  if (core) return core;
  // Only a resource from a cluster can be what an owner reference names.
  const mayOwn = isCustom(apiVersion) && valueAt(metadata, ['uid']) !== undefined;
  return mayOwn || adapterFor({ apiVersion, kind }) ? readerOf({ apiVersion, kind }) : undefined;
}

/** `kind: deployment`, or a Deployment of `v1`, was meant to be read, and must not be passed over in silence. */
function kindMeant({ apiVersion, kind }: JsonObject): KindReader | undefined {
  if (typeof kind !== 'string' || isCustom(apiVersion)) return undefined;
  const letters = kind.normalize('NFKD').replace(/\W/g, '').toLowerCase();
  return KINDS.find((candidate) => candidate.kind.toLowerCase() === letters);
}

function check<Value>(schema: z.ZodType<Value>, value: unknown, path: readonly string[] = []): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Error(`${[...path, ...(issue?.path ?? [])].join('.')}: ${issue?.message}`);
}

function withCheckedTemplate(
  object: JsonObject,
  [key, ...rest]: readonly string[],
  whole: readonly string[],
): JsonObject {
  if (key === undefined) return check(templateSchema, object, whole);
  return { ...object, [key]: withCheckedTemplate(object[key] as JsonObject, rest, whole) };
}

/** Kubernetes reads a null as an absent field. */
function withoutNulls(object: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(object, (_key, value: unknown) => value ?? undefined)) as JsonObject;
}

function readObject(kind: KindReader, written: JsonObject): FileRecords['records'] {
  const object = withoutNulls(written);
  const path = valueAt(object, ['spec', 'workloadRef']) ? undefined : adapterFor(kind)?.templatePath;
  // A patch in a Kustomize folder, or a ControllerRevision of an operator's, has no containers to show.
  if (path && valueAt(object, [...path, 'spec', 'containers']) === undefined) return [];
  const manifest = check(kind.schema, path ? withCheckedTemplate(object, path, path) : object);
  const record = kind.slim(manifest);
  return record ? [{ namespace: manifest.metadata.namespace || 'default', record }] : [];
}

function reasonOf(error: unknown): string {
  if (error instanceof TypeError && error.message.includes('circular')) return 'an alias makes it contain itself';
  return error instanceof RangeError ? 'it is nested too deeply' : messageOf(error).replace(/\.$/, '');
}

/** A broken object costs only itself. */
export function readRecords({ name, text }: TextFile): FileRecords {
  const read: FileRecords = { records: [], problems: [] };
  let objects: JsonObject[];
  try {
    objects = parseDocuments(text).flatMap(objectsIn);
  } catch (error) {
    return { records: [], problems: [`Cannot read ${name}: ${reasonOf(error)}.`] };
  }
  for (const object of objects) {
    const exact = kindOf(object);
    const kind = exact ?? kindMeant(object);
    if (!kind) continue;
    try {
      if (!exact) throw new Error(`it needs "apiVersion: ${kind.apiVersion}" and "kind: ${kind.kind}"`);
      read.records.push(...readObject(kind, object));
    } catch (error) {
      const objectName = valueAt(object, ['metadata', 'name']);
      const label = typeof objectName === 'string' ? `${kind.kind} ${objectName}` : `a ${kind.kind}`;
      read.problems.push(`Cannot read ${label} in ${name}: ${reasonOf(error)}.`);
    }
  }
  return read;
}
