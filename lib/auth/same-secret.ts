import { createHash, timingSafeEqual } from 'node:crypto';

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** Takes the same time however much of it is right. Nothing matches a secret that is not set. */
export function isSameSecret(candidate: string | null | undefined, secret: string | null): boolean {
  return secret !== null && timingSafeEqual(digest(candidate ?? ''), digest(secret));
}
