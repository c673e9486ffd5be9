import { HTTP_STATUS, isProbedeckError, ProbedeckError } from '../../model/errors';
import { authenticate, checkHost, isToken, sessionCookie, type GuardSettings } from './guard';
import { errorReply } from './replies';

const OPEN_PATHS = ['/healthz', '/readyz'];

/** Stands alone, since the stylesheets are behind the gate too. */
const SIGNED_OUT_PAGE = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Probedeck</title>
<main style="font: 1rem/1.6 system-ui, sans-serif; max-width: 32rem; margin: 20vh auto; padding: 0 1.5rem">
<h1 style="font-size: 1.25rem">Open the address that Probedeck printed</h1>
<p>It is in the terminal where Probedeck runs, and ends in <code>?token=…</code>. Each launch has a new one.</p>
</main>
</html>`;

/** Swaps the token in the address for a cookie, so that it is in no link that gets copied. */
function signIn(settings: GuardSettings, url: URL, host: string | null): Response {
  url.searchParams.delete('token');
  const headers = { Location: `http://${host}${url.pathname}${url.search}`, 'Set-Cookie': sessionCookie(settings) };
  return new Response(null, { status: 303, headers: { ...headers, 'Cache-Control': 'no-store' } });
}

/** Next answers 500 to a path that it cannot decode. */
function checkPath({ pathname }: URL): void {
  try {
    decodeURIComponent(pathname);
  } catch (cause) {
    throw new ProbedeckError('bad-request', 'The path has a stray %. Write it as %25.', { cause });
  }
}

/** The answer to a request that goes no further, or null for one that may pass. */
export async function gate(settings: GuardSettings, request: Request): Promise<Response | null> {
  const url = new URL(request.url);
  const isApi = url.pathname.startsWith('/api/');
  try {
    checkHost(settings, request.headers);
    if (OPEN_PATHS.includes(url.pathname)) return null;
    if (!isApi && request.method === 'GET' && isToken(settings, url.searchParams.get('token'))) {
      return signIn(settings, url, request.headers.get('host'));
    }
    await authenticate(settings, request);
    checkPath(url);
    return null;
  } catch (error) {
    if (isApi || !isProbedeckError(error, 'unauthenticated')) return errorReply(error);
    const headers = { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-store' };
    return new Response(SIGNED_OUT_PAGE, { status: HTTP_STATUS.unauthenticated, headers });
  }
}
