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

/** Whoever reads. Every query, count and stream takes one. */
export interface Viewer {
  canSee(namespace: string): boolean;
}

/** Whoever writes. Every change takes one, and records its name. */
export interface Actor extends Viewer {
  name: string;
}
