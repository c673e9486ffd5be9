import { sep } from 'node:path';

/** With forward slashes, as paths are shown and compared on every system. */
export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
