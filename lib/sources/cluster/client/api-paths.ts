export interface ApiResource {
  apiVersion: string;
  plural: string;
  /** Its objects are outside every namespace. */
  clusterScoped?: boolean;
}

export function versionPath(apiVersion: string): string {
  return apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

/** A collection's path, in one namespace or across all. */
export function collectionPath({ apiVersion, plural, clusterScoped }: ApiResource, namespace?: string): string {
  const root = versionPath(apiVersion);
  return namespace && !clusterScoped
    ? `${root}/namespaces/${encodeURIComponent(namespace)}/${plural}`
    : `${root}/${plural}`;
}

export function objectPath(resource: ApiResource, { namespace, name }: { namespace: string; name: string }): string {
  return `${collectionPath(resource, namespace)}/${encodeURIComponent(name)}`;
}
