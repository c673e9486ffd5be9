import { createHash } from 'node:crypto';
import { canonicalJson } from '../model/collections/json';

/** Tells one request from another. Hashes are stored, so the way they are made must stay as it is. */
export function hashOf(request: unknown): string {
  return createHash('sha256').update(canonicalJson(request)).digest('hex');
}
