/** Someone who signed in, by the names that Kubernetes RBAC knows them by: prefixed, and never `system:` ones. */
export interface Identity {
  name: string;
  groups: string[];
}

/** What the header shows of them. */
export interface Account extends Identity {
  /** Behind a proxy, signing out is the proxy's job. */
  canSignOut: boolean;
}

/** What needs its own RBAC permission to read. Without "pods", nothing of a namespace is shown. */
export const READ_PERMISSIONS = [
  'pods',
  'logs',
  'tests',
  'portforward-tests',
  'exec-tests',
  'events',
  'nodes',
] as const;
export type ReadPermission = (typeof READ_PERMISSIONS)[number];

/** In place of a namespace, as in Kubernetes itself. */
export const ALL_NAMESPACES = '';

/** Whoever reads. Every query, count and stream takes one. */
export interface Viewer {
  /** Of those who signed in. */
  identity?: Identity | null;
  /** "pods" unless another permission is named. */
  canSee(namespace: string, permission?: ReadPermission): boolean;
}

export const WHOLE_VIEW: Viewer = { canSee: () => true };

/** One who may read these things of one namespace, and nothing else. */
export function viewerOf(namespace: string, permissions: readonly ReadPermission[]): Viewer {
  return { canSee: (name, permission = 'pods') => name === namespace && permissions.includes(permission) };
}

/** Whoever writes. Every change takes one, and records its name. */
export interface Actor extends Viewer {
  name: string;
  /** With null, requests go out with the server's own permissions. */
  identity: Identity | null;
}

/** The same for all who have the same permissions for the same reasons. */
export function keyOf({ name, groups }: Identity): string {
  return JSON.stringify([name, ...groups.toSorted()]);
}
