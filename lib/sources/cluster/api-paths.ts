export interface Resource {
  apiVersion: string;
  plural: string;
}

/** A collection's path, in one namespace or across all. */
export function collectionPath({ apiVersion, plural }: Resource, namespace?: string): string {
  const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  return namespace ? `${root}/namespaces/${encodeURIComponent(namespace)}/${plural}` : `${root}/${plural}`;
}

export function objectPath(resource: Resource, { namespace, name }: { namespace: string; name: string }): string {
  return `${collectionPath(resource, namespace)}/${encodeURIComponent(name)}`;
}
