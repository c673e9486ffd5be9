import { isJsonObject, valueAt, type JsonObject } from '../../../model/collections/json';
import { groupKindOf, isOfKind } from '../../../model/kubernetes/records';
import { adapterFor } from '../../../owners/registry';
import { RELATED_KINDS, EVENTS, KINDS, NODES, PODS, readerOf, type KindReader } from '../../kinds';

function isCustom(apiVersion: unknown): boolean {
  return typeof apiVersion === 'string' && /^[^./]*\.[^/]*\//.test(apiVersion);
}

function hasContent(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).some(hasContent) : Boolean(value);
}

/** Whether it came from a cluster. Tools leave an empty `status`, or one of zeros, in manifests too. */
export function isDumped({ metadata, status }: JsonObject): boolean {
  return hasContent([valueAt(metadata, ['uid']), valueAt(metadata, ['resourceVersion']), status]);
}

/** Undefined for an object that is of no interest. */
export function kindOf(object: JsonObject): KindReader | undefined {
  const { apiVersion: written, kind, metadata } = object;
  if (typeof written !== 'string' || typeof kind !== 'string') return undefined;
  const apiVersion = written === 'extensions/v1beta1' ? 'apps/v1' : written;
  const ref = { apiVersion, kind };
  if (kind === 'Event' && (apiVersion === 'v1' || apiVersion.startsWith('events.k8s.io/'))) return EVENTS;
  const known = [...(isDumped(object) ? [PODS] : []), NODES, ...RELATED_KINDS];
  const reader = known.find((candidate) => isOfKind(ref, groupKindOf(candidate)));
  if (reader) return reader;
  // Only a resource from a cluster can be what an owner reference names.
  const mayOwn = isCustom(apiVersion) && valueAt(metadata, ['uid']) !== undefined;
  return mayOwn || adapterFor(ref) ? readerOf(ref) : undefined;
}

/** `kind: deployment`, or a Deployment of `v1`, was meant to be read, and must not be passed over in silence. */
export function intendedKind({ apiVersion, kind, spec }: JsonObject): KindReader | undefined {
  // A chart's values may have a `kind` too.
  if (typeof kind !== 'string' || isCustom(apiVersion) || !isJsonObject(spec)) return undefined;
  const letters = kind.normalize('NFKD').replace(/\W/g, '').toLowerCase();
  return KINDS.find((candidate) => candidate.kind.toLowerCase() === letters);
}

/** Whether it holds containers, though it does not say what it is. */
export function lacksKind({ apiVersion, kind, metadata, spec }: JsonObject): boolean {
  const containers = valueAt(spec, ['template', 'spec', 'containers']) ?? valueAt(spec, ['containers']);
  return typeof kind !== 'string' && Array.isArray(containers) && apiVersion !== undefined && metadata !== undefined;
}
