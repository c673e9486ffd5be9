import { HTTP_STATUS, isProbedeckError, messageOf, ProbedeckError } from '../../model/api/errors';
import { plainPage } from '../../http/plain-page';
import { jsonReply, redirectReply } from '../../http/replies';
import type { Log } from '../../log/log';
import type { Session, SignIn, SignInPages } from '../sign-in';
import { returnPathOf, type PendingSignIns } from './pending-sign-ins';
import type { Cookies } from './cookies';
import { newChallenge, type Provider } from './provider';
import type { Seal } from './seal';
import type { Sessions } from './sessions';

const SESSION_COOKIE = 'session';
const CALLBACK = '/auth/callback';
const SIGNED_OUT = '/auth/signed-out';

export interface OidcParts {
  /** The origin that browsers use. */
  publicUrl: URL;
  sessionMs: number;
  provider: Provider;
  sessions: Sessions;
  pendingSignIns: PendingSignIns;
  cookies: Cookies;
  /** For the session's id, which is all that its cookie holds. */
  seal: Seal<string>;
  log: Log;
}

/** Sign-in by OpenID Connect's code flow. */
export class OidcSignIn implements SignIn, SignInPages {
  readonly pages: SignInPages = this;
  readonly #parts: OidcParts;

  constructor(parts: OidcParts) {
    this.#parts = parts;
  }

  async sessionOf(headers: Headers): Promise<Session> {
    const session = this.#parts.sessions.find(await this.#sessionIdOf(headers));
    if (session) return session;
    throw new ProbedeckError('unauthenticated', 'You are not signed in, or your session has ended. Sign in again.');
  }

  /** Always by the public address, which is where the provider will send the browser and its cookies back to. */
  signInUrlFor({ pathname, search }: URL): string {
    const to = returnPathOf(pathname + search, this.#parts.publicUrl);
    return this.#at(`/auth/sign-in?${new URLSearchParams({ to })}`).href;
  }

  async respond({ method, url, headers }: Request): Promise<Response> {
    const { pathname, searchParams } = new URL(url);
    switch (`${method} ${pathname}`) {
      case 'GET /auth/sign-in':
        return this.#redirectToProvider(returnPathOf(searchParams.get('to'), this.#parts.publicUrl), headers);
      case `GET ${CALLBACK}`:
        return this.#handleCallback(searchParams, headers);
      case 'POST /auth/sign-out':
        return this.#signOut(headers);
      case `GET ${SIGNED_OUT}`:
        return this.#signedOutPage(searchParams.has('here-only'), headers);
      default:
        throw new ProbedeckError('not-found', 'There is no such page. Sign in at /auth/sign-in.');
    }
  }

  async #redirectToProvider(returnTo: string, headers: Headers): Promise<Response> {
    const { provider, pendingSignIns } = this.#parts;
    const attempt = { ...newChallenge(), returnTo };
    try {
      const address = await provider.signInAddress(attempt, this.#at(CALLBACK));
      return redirectReply(address.href, await pendingSignIns.remember(attempt, headers));
    } catch (error) {
      return this.#failurePage(error, returnTo);
    }
  }

  async #handleCallback(query: URLSearchParams, headers: Headers): Promise<Response> {
    const { provider, pendingSignIns, sessions, cookies, seal, sessionMs, log } = this.#parts;
    const attempt = await pendingSignIns.recall(query.get('state') ?? '', headers);
    if (!attempt) {
      const message =
        'This sign-in expired, was already used, or started in another browser. Check that cookies are allowed.';
      return this.#failurePage(new ProbedeckError('bad-request', message), '/');
    }
    try {
      const signedIn = await provider.redeem(attempt, this.#at(`${CALLBACK}?${query}`));
      await sessions.end(await this.#sessionIdOf(headers));
      const expiresAt = Date.now() + sessionMs;
      const sealed = await seal.close(await sessions.create({ ...signedIn, expiresAt }), expiresAt);
      const cookie = cookies.set(SESSION_COOKIE, sealed, sessionMs);
      log.note('A user signed in.', { user: signedIn.identity.name });
      return redirectReply(this.#at(attempt.returnTo).href, [cookie, pendingSignIns.forget(attempt)]);
    } catch (error) {
      log.warn(`A sign-in failed. ${messageOf(error)}`);
      return this.#failurePage(error, attempt.returnTo);
    }
  }

  /** The page's script goes on to `next`: the content security policy would stop a form that was redirected there. */
  async #signOut(headers: Headers): Promise<Response> {
    const { provider, sessions, cookies, log } = this.#parts;
    const ended = await sessions.end(await this.#sessionIdOf(headers));
    if (ended) log.note('A user signed out.', { user: ended.identity.name });
    const next = await provider.signOutAddress(ended?.idToken, this.#at(SIGNED_OUT)).catch(() => null);
    const reply = jsonReply({ next: next ?? this.#at(`${SIGNED_OUT}?here-only`) });
    reply.headers.append('Set-Cookie', cookies.clear(SESSION_COOKIE));
    return reply;
  }

  async #signedOutPage(hereOnly: boolean, headers: Headers): Promise<Response> {
    if (this.#parts.sessions.find(await this.#sessionIdOf(headers))) return redirectReply(this.#at('/').href);
    const text = `Your Probedeck session has ended.${hereOnly ? ' You may still be signed in at your provider.' : ''}`;
    return plainPage({ title: 'You are signed out', text, link: { label: 'Sign in again', href: '/' } }, 200);
  }

  #failurePage(error: unknown, returnTo: string): Response {
    if (!isProbedeckError(error)) throw error;
    const link = { label: 'Try again', href: returnTo };
    return plainPage({ title: 'Sign-in failed', text: error.message, link }, HTTP_STATUS[error.code]);
  }

  async #sessionIdOf(headers: Headers): Promise<string> {
    const { cookies, seal } = this.#parts;
    return (await seal.open(cookies.read(headers).get(SESSION_COOKIE))) ?? '';
  }

  #at(path: string): URL {
    return new URL(this.#parts.publicUrl.origin + path);
  }
}
