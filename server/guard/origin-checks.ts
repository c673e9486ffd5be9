import { isIP } from 'node:net';
import { ProbedeckError } from '@/lib/model/api/errors';
import type { GuardSettings } from './settings';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const EVERY_INTERFACE = ['0.0.0.0', '::'];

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
    'Probedeck does not accept this host name. Use the address that it printed, or allow this one with --url.',
  );
}

/** The public address, if the request came by that. A proxy may drop the port from Host, and a tunnel may add another. */
function publicUrlOf({ url }: GuardSettings, headers: Headers): URL | null {
  const isPublic =
    url &&
    (LOOPBACK_NAMES.includes(url.hostname) ? hostOf(headers) === url.host : hostNameOf(headers) === url.hostname);
  return isPublic ? url : null;
}

/** Where the browser that sent this request believes the server to be. */
export function requestedOrigin(settings: GuardSettings, headers: Headers): string {
  return publicUrlOf(settings, headers)?.origin ?? `http://${hostOf(headers)}`;
}

/** Any page can make a browser send its cookies, to the server or to the proxy before it. */
export function checkOrigin(settings: GuardSettings, { headers, method }: Request, isScript = false): void {
  const origin = headers.get('origin');
  if (origin === null && (isScript || method === 'GET' || method === 'HEAD')) return;
  if (origin === settings.url?.origin) return;
  if (!publicUrlOf(settings, headers) && URL.parse(origin ?? '')?.host === hostOf(headers)) return;
  throw new ProbedeckError('bad-origin', "This request did not come from Probedeck's own pages.");
}
