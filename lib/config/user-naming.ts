/** Kubernetes keeps the names of users and groups that begin with this for itself. */
export const RESERVED = 'system:';

export interface UserNaming {
  prefix: string;
  /** If given, a person's other groups are left out before any is judged or counted. */
  groups?: string[];
}

export function isReserved(name: string): boolean {
  return name.toLowerCase().startsWith(RESERVED);
}

/** Whether no prefixed name can be a reserved one. An empty prefix is not safe. */
export function isSafePrefix(prefix: string): boolean {
  return /^[!-~]{1,64}$/.test(prefix) && !isReserved(prefix) && !RESERVED.startsWith(prefix.toLowerCase());
}
