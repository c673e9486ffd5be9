import { isIP } from 'node:net';
import { ProbedeckError } from '@/lib/model/api/errors';
import type { Identity } from '@/lib/model/api/people';
import type { SignIn } from '@/lib/auth/sign-in';
import { isSameSecret } from '@/lib/auth/same-secret';

export interface GuardSettings {
  /** With sign-in, it is for scripts alone, and there may be none. */
  token: string | null;
  signIn: SignIn | null;
  /** The address or name that the server listens on. */
  host: string;
  port: number;
  /** The public address, behind a proxy. */
  url: URL | null;
}

type Asked = Pick<Request, 'headers' | 'method'>;

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** Cookies ignore ports, so without this two servers on one machine would sign each other out. */
function cookieName({ port }: GuardSettings): string {
  return `probedeck-${port}`;
}

export function tokenCookie(settings: GuardSettings, token: string, origin: string): string {
  const cookie = `${cookieName(settings)}=${Buffer.from(token).toString('base64url')}; Path=/; HttpOnly; SameSite=Lax`;
  return origin.startsWith('https:') ? `${cookie}; Secure` : cookie;
}

function hasTokenCookie(settings: GuardSettings, headers: Headers): boolean {
  const prefix = `${cookieName(settings)}=`;
  return (headers.get('cookie') ?? '')
    .split(/;\s*/)
    .filter((cookie) => cookie.startsWith(prefix))
    .some((cookie) => isSameSecret(Buffer.from(cookie.slice(prefix.length), 'base64url').toString(), settings.token));
}

/** Reads the header: Next's URL always says localhost. */
function hostOf(headers: Headers): string {
  return (headers.get('host') ?? '').toLowerCase();
}

function hostNameOf(headers: Headers): string {
  return hostOf(headers).replace(/:\d+$/, '');
}

/** Keeps out a page that has pointed its own name at this machine. */
export function checkHost({ host, url }: GuardSettings, headers: Headers): void {
  const name = hostNameOf(headers);
  const address = name.replace(/^\[(.*)\]$/, '$1');
  const ours = address === host.toLowerCase() || (EVERY_INTERFACE.includes(host) && isIP(address) !== 0);
  if (ours || name === url?.hostname || LOOPBACK_NAMES.includes(name)) return;
  throw new ProbedeckError(
    'bad-host',
    'Probedeck does not answer to this host name. Use the address that it printed, or name this one with --url.',
  );
}

/** The public address, if the request came by that. A proxy may drop the port from Host, and a tunnel may add another. */
function publicUrlOf({ url }: GuardSettings, headers: Headers): URL | null {
  const cameByIt =
    url &&
    (LOOPBACK_NAMES.includes(url.hostname) ? hostOf(headers) === url.host : hostNameOf(headers) === url.hostname);
  return cameByIt ? url : null;
}

/** Where the browser that sent this request believes the server to be. */
export function originAsked(settings: GuardSettings, headers: Headers): string {
  return publicUrlOf(settings, headers)?.origin ?? `http://${hostOf(headers)}`;
}

/** Any page can make a browser send its cookies, to the server or to the proxy before it. */
export function checkOrigin(settings: GuardSettings, { headers, method }: Asked, isScript = false): void {
  const origin = headers.get('origin');
  if (origin === null && (isScript || method === 'GET' || method === 'HEAD')) return;
  if (origin === settings.url?.origin) return;
  if (!publicUrlOf(settings, headers) && URL.parse(origin ?? '')?.host === hostOf(headers)) return;
  throw new ProbedeckError('bad-origin', "This request did not come from Probedeck's own pages.");
}

async function identifyBrowser(settings: GuardSettings, headers: Headers): Promise<Identity | null> {
  if (settings.signIn) return (await settings.signIn.sessionOf(headers)).identity;
  if (hasTokenCookie(settings, headers)) return null;
  const message = 'Open the address that Probedeck printed, or send its token as Authorization: Bearer.';
  throw new ProbedeckError('unauthenticated', message);
}

export function bearerOf(headers: Headers): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(headers.get('authorization') ?? '')?.[1];
}

/** Who is asking: null for whoever holds the token. It throws for anybody else. */
export async function authenticate(settings: GuardSettings, request: Asked): Promise<Identity | null> {
  const isScript = isSameSecret(bearerOf(request.headers), settings.token);
  const identity = isScript ? null : await identifyBrowser(settings, request.headers);
  checkOrigin(settings, request, isScript);
  return identity;
}
