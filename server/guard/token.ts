import { isSameSecret } from '@/lib/auth/same-secret';
import type { GuardSettings } from './settings';

/** Cookies ignore ports, so without this two servers on one machine would sign each other out. */
function cookieName({ port }: GuardSettings): string {
  return `probedeck-${port}`;
}

export function tokenCookie(settings: GuardSettings, token: string, origin: string): string {
  const cookie = `${cookieName(settings)}=${Buffer.from(token).toString('base64url')}; Path=/; HttpOnly; SameSite=Lax`;
  return origin.startsWith('https:') ? `${cookie}; Secure` : cookie;
}

export function hasTokenCookie(settings: GuardSettings, headers: Headers): boolean {
  const prefix = `${cookieName(settings)}=`;
  return (headers.get('cookie') ?? '')
    .split(/;\s*/)
    .filter((cookie) => cookie.startsWith(prefix))
    .some((cookie) => isSameSecret(Buffer.from(cookie.slice(prefix.length), 'base64url').toString(), settings.token));
}

export function bearerOf(headers: Headers): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(headers.get('authorization') ?? '')?.[1];
}
