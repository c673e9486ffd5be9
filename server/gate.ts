import { HTTP_STATUS, isProbedeckError, ProbedeckError } from '@/lib/model/api/errors';
import { authenticate, checkHost, checkOrigin, originAsked, tokenCookie, type GuardSettings } from './guard';
import { plainPage } from '@/lib/http/plain-page';
import { redirectReply } from '@/lib/http/replies';
import { errorReply } from './error-reply';
import { isSameSecret } from '@/lib/auth/same-secret';

const OPEN_PATHS = ['/healthz', '/readyz'];
/** It checks a token of its own, and a scraper may call it by any name. */
const METRICS_PATH = '/metrics';

const NO_TOKEN = {
  title: 'Open the address that Probedeck printed',
  text: 'It ends in ?token=… and is in the terminal where Probedeck runs. In a cluster, the Helm release’s notes say how to get it.',
};

/** Swaps the token in the address for a cookie, so that it is in no link that gets copied. */
function takeToken(settings: GuardSettings, { headers, method }: Request, url: URL): Response | null {
  const token = url.searchParams.get('token');
  if (settings.signIn || method !== 'GET' || !token || !isSameSecret(token, settings.token)) return null;
  url.searchParams.delete('token');
  const origin = originAsked(settings, headers);
  return redirectReply(`${origin}${url.pathname}${url.search}`, [tokenCookie(settings, token, origin)]);
}

/** Next answers 500 to a path that it cannot decode. */
function checkPath({ pathname }: URL): void {
  try {
    decodeURIComponent(pathname);
  } catch (cause) {
    throw new ProbedeckError('bad-request', 'The path has a stray %. Write it as %25.', { cause });
  }
}

/** A script, a picture or a prefetch could not follow a redirect to the provider. */
function isPageLoad({ headers, method }: Request): boolean {
  return method === 'GET' && (headers.get('accept') ?? '').includes('text/html');
}

function turnAway({ signIn }: GuardSettings, request: Request, error: unknown): Response {
  if (isProbedeckError(error, 'forbidden'))
    return plainPage({ title: 'Sign-in was refused', text: error.message }, HTTP_STATUS.forbidden);
  if (!isProbedeckError(error, 'unauthenticated')) return errorReply(error);
  if (signIn?.pages && isPageLoad(request)) return redirectReply(signIn.pages.entranceTo(new URL(request.url)));
  const page = signIn ? { title: 'You are not signed in', text: error.message } : NO_TOKEN;
  return plainPage(page, HTTP_STATUS.unauthenticated);
}

/** The answer to a request that goes no further, or null for one that may pass. */
export async function gate(settings: GuardSettings, request: Request): Promise<Response | null> {
  const url = new URL(request.url);
  const isApi = url.pathname.startsWith('/api/');
  if (url.pathname === METRICS_PATH) return null;
  try {
    checkHost(settings, request.headers);
    if (OPEN_PATHS.includes(url.pathname)) return null;
    if (settings.signIn?.pages && url.pathname.startsWith('/auth/')) {
      checkOrigin(settings, request);
      return await settings.signIn.pages.answer(request);
    }
    const welcome = isApi ? null : takeToken(settings, request, url);
    if (welcome) return welcome;
    await authenticate(settings, request);
    checkPath(url);
    return null;
  } catch (error) {
    return isApi ? errorReply(error) : turnAway(settings, request, error);
  }
}
