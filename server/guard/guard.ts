import { HTTP_STATUS, isProbedeckError, ProbedeckError } from '@/lib/model/api/errors';
import { checkHost, checkOrigin, requestedOrigin } from './origin-checks';
import type { GuardSettings } from './settings';
import { bearerOf, hasTokenCookie, tokenCookie } from './token';
import { plainPage } from '@/lib/http/plain-page';
import { redirectReply } from '@/lib/http/replies';
import type { Caller } from '../runtime';
import { errorReply } from '../error-reply';
import { isSameSecret } from '@/lib/auth/same-secret';

const OPEN_PATHS = ['/healthz', '/readyz'];
/** It checks a token of its own, and a scraper may call it by any name. */
const METRICS_PATH = '/metrics';

const TOKEN_HOLDER: Caller = { identity: null, sessionEnded: null };

const NO_TOKEN = {
  title: 'Open the address that Probedeck printed',
  text: 'It ends in ?token=… and is in the terminal where Probedeck runs. In a cluster, the Helm release’s notes say how to get it.',
};

/** Swaps the token in the address for a cookie, so that it is in no link that gets copied. */
function exchangeToken(settings: GuardSettings, { headers, method }: Request, url: URL): Response | null {
  const token = url.searchParams.get('token');
  if (settings.signIn || method !== 'GET' || !token || !isSameSecret(token, settings.token)) return null;
  url.searchParams.delete('token');
  const origin = requestedOrigin(settings, headers);
  return redirectReply(`${origin}${url.pathname}${url.search}`, [tokenCookie(settings, token, origin)]);
}

/** A path that cannot be decoded would otherwise fail with 500. */
function checkPath({ pathname }: URL): void {
  try {
    decodeURIComponent(pathname);
  } catch (cause) {
    throw new ProbedeckError('bad-request', 'The path has an invalid % sequence. Write a literal % as %25.', { cause });
  }
}

/** A script, a picture or a prefetch could not follow a redirect to the provider. */
function isPageLoad({ headers, method }: Request): boolean {
  return method === 'GET' && (headers.get('accept') ?? '').includes('text/html');
}

function refusalPage({ signIn }: GuardSettings, request: Request, error: unknown): Response {
  if (isProbedeckError(error, 'forbidden'))
    return plainPage({ title: 'Sign-in was refused', text: error.message }, HTTP_STATUS.forbidden);
  if (!isProbedeckError(error, 'unauthenticated')) return errorReply(error);
  if (signIn?.pages && isPageLoad(request)) return redirectReply(signIn.pages.signInUrlFor(new URL(request.url)));
  const page = signIn ? { title: 'You are not signed in', text: error.message } : NO_TOKEN;
  return plainPage(page, HTTP_STATUS.unauthenticated);
}

async function browserCaller(settings: GuardSettings, headers: Headers): Promise<Caller> {
  if (settings.signIn) {
    const { identity, ended } = await settings.signIn.sessionOf(headers);
    return { identity, sessionEnded: ended };
  }
  if (hasTokenCookie(settings, headers)) return TOKEN_HOLDER;
  const message = 'Open the address that Probedeck printed, or send its token as Authorization: Bearer.';
  throw new ProbedeckError('unauthenticated', message);
}

async function authenticate(settings: GuardSettings, request: Request): Promise<Caller> {
  const isScript = isSameSecret(bearerOf(request.headers), settings.token);
  const caller = isScript ? TOKEN_HOLDER : await browserCaller(settings, request.headers);
  checkOrigin(settings, request, isScript);
  return caller;
}

/** Resolves to who is calling, to null on a path that needs no caller, or to the response if the request ends here. */
export async function guard(settings: GuardSettings, request: Request): Promise<Caller | null | Response> {
  const url = new URL(request.url);
  const isApi = url.pathname.startsWith('/api/');
  if (url.pathname === METRICS_PATH) return null;
  try {
    checkHost(settings, request.headers);
    if (OPEN_PATHS.includes(url.pathname)) return null;
    if (settings.signIn?.pages && url.pathname.startsWith('/auth/')) {
      checkOrigin(settings, request);
      return await settings.signIn.pages.respond(request);
    }
    const redirect = isApi ? null : exchangeToken(settings, request, url);
    if (redirect) return redirect;
    const caller = await authenticate(settings, request);
    checkPath(url);
    return caller;
  } catch (error) {
    return isApi ? errorReply(error) : refusalPage(settings, request, error);
  }
}
