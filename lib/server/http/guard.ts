import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { ProbedeckError } from '../../model/errors';
import type { Identity } from '../../model/people';

export interface GuardSettings {
  token: string;
  /** The address or name that the server listens on. */
  host: string;
  port: number;
}

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** Cookies ignore ports, so without this two servers on one machine would sign each other out. */
function cookieName({ port }: GuardSettings): string {
  return `probedeck-${port}`;
}

export function isToken(settings: GuardSettings, candidate: string | null | undefined): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(candidate ?? ''), digest(settings.token));
}

function cookieValue({ token }: GuardSettings): string {
  return Buffer.from(token).toString('base64url');
}

export function sessionCookie(settings: GuardSettings): string {
  return `${cookieName(settings)}=${cookieValue(settings)}; Path=/; HttpOnly; SameSite=Lax`;
}

function hasSession(settings: GuardSettings, headers: Headers): boolean {
  const prefix = `${cookieName(settings)}=`;
  const cookies = (headers.get('cookie') ?? '').split(/;\s*/).filter((cookie) => cookie.startsWith(prefix));
  return cookies.some((cookie) => isToken(settings, Buffer.from(cookie.slice(prefix.length), 'base64url').toString()));
}

/** Keeps out a page that has pointed its own name at this machine. Reads the header: Next's URL always says localhost. */
export function checkHost({ host }: GuardSettings, headers: Headers): void {
  const name = (headers.get('host') ?? '').toLowerCase().replace(/:\d+$/, '');
  const address = name.replace(/^\[(.*)\]$/, '$1');
  const ours = address === host.toLowerCase() || (EVERY_INTERFACE.includes(host) && isIP(address) !== 0);
  if (ours || LOOPBACK_NAMES.includes(name)) return;
  throw new ProbedeckError('bad-host', 'Probedeck does not answer to this host name. Use the address that it printed.');
}

/** A script that sends the token needs no Origin. A cookie does, since any page can make a browser send it. */
export async function authenticate(
  settings: GuardSettings,
  { headers, method }: Pick<Request, 'headers' | 'method'>,
): Promise<Identity | null> {
  const bearer = isToken(settings, /^Bearer +(\S.*)$/i.exec(headers.get('authorization') ?? '')?.[1]);
  if (!bearer && !hasSession(settings, headers)) {
    const message = 'Open the address that Probedeck printed, or send its token as Authorization: Bearer.';
    throw new ProbedeckError('unauthenticated', message);
  }
  const origin = headers.get('origin');
  const needsNone = bearer || method === 'GET' || method === 'HEAD';
  if (origin === null ? needsNone : URL.parse(origin)?.host === headers.get('host')?.toLowerCase()) return null;
  throw new ProbedeckError('bad-origin', "This request did not come from Probedeck's own pages.");
}
