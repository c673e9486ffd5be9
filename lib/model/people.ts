/** Someone who signed in, by the names that Kubernetes RBAC knows them by: prefixed, and never `system:` ones. */
export interface Identity {
  name: string;
  groups: string[];
}

/** Whoever reads. Every query, count and stream takes one. */
export interface Viewer {
  canSee(namespace: string): boolean;
}

/** Whoever writes. Every change takes one, and records its name. */
export interface Actor extends Viewer {
  name: string;
}
