import type { CheckSettings, HealthCheck } from './health-check';
import type { Manifest } from '../kubernetes/manifest';
import type { ObjectRef } from '../kubernetes/records';

// A health check is read and patched as a small object: its settings are its `spec`, and its file is its namespace.

const KIND = { apiVersion: 'compute.googleapis.com/v1', kind: 'HealthCheck' };

/** Its uid lasts as long as its address and its folder do. */
export type StoredCheck = HealthCheck & { uid: string };

type CheckManifest = Manifest & typeof KIND & { spec: CheckSettings };

export function checkId(sourceKey: string, { uid }: { uid: string }): string {
  return `${sourceKey}-${uid}`;
}

export function checkRef({ name, location, uid }: StoredCheck): ObjectRef {
  return { ...KIND, namespace: location.file, name, uid };
}

export function isCheckRef({ apiVersion, kind }: Pick<ObjectRef, 'apiVersion' | 'kind'>): boolean {
  return apiVersion === KIND.apiVersion && kind === KIND.kind;
}

export function checkManifest(healthCheck: StoredCheck): CheckManifest {
  const { namespace, name, uid } = checkRef(healthCheck);
  return { ...KIND, metadata: { namespace, name, uid }, spec: healthCheck.settings };
}

export function settingsIn(manifest: Manifest): CheckSettings {
  return (manifest as CheckManifest).spec;
}
