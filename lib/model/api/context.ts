/** Each is a sentence that names the context and says why, or null where it does not hold. */
export interface ContextRestrictions {
  readOnly: string | null;
  /** Every write asks first. */
  protected: string | null;
}

/** A kubeconfig context that the server offers. */
export interface OfferedContext {
  name: string;
  /** The one that the server was started with. */
  home: boolean;
  connected: boolean;
  readOnly: boolean;
  protected: boolean;
}

export interface ContextList {
  contexts: OfferedContext[];
}

/** A path of a page or a route, with the context in its query. Null stands for a source that has no contexts. */
export function inContext(path: string, context: string | null): string {
  if (context === null) return path;
  return `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams({ context })}`;
}
