import { sumOf } from '../../model/text/format';
import type { Cookies } from './cookies';
import type { Challenge } from './provider';
import type { Seal } from './seal';

const NAME_PREFIX = 'attempt-';
const LIFE_MS = 15 * 60_000;
const MAX_RETURN_LENGTH = 2000;
/** Proxies refuse a Cookie header of 8 kB. */
const MAX_OTHER_COOKIES_LENGTH = 3000;

/** A sign-in whose browser has been redirected to the provider. */
export interface PendingSignIn extends Challenge {
  returnTo: string;
}

/** A path and query under `publicUrl`. Anything else becomes the home page. */
export function returnPathOf(asked: string | null, publicUrl: URL): string {
  const url = URL.parse(asked ?? '/', publicUrl.href);
  if (!url?.href.startsWith(`${publicUrl.origin}/`) || /^\/(?:\/|auth\/)/.test(url.pathname)) return '/';
  return (
    [url.pathname + url.search, url.pathname].find((path) => JSON.stringify(path).length <= MAX_RETURN_LENGTH) ?? '/'
  );
}

/** The browser keeps them, so that anonymous requests use no server memory. Each tab's has a cookie of its own. */
export class PendingSignIns {
  readonly #cookies: Cookies;
  readonly #seal: Seal<PendingSignIn>;

  constructor(cookies: Cookies, seal: Seal<PendingSignIn>) {
    this.#cookies = cookies;
    this.#seal = seal;
  }

  /** The cookies to set: this attempt's, and those that clear the oldest that were given up. */
  async remember(attempt: PendingSignIn, headers: Headers): Promise<string[]> {
    const others = [...this.#cookies.read(headers)].filter(([name]) => name.startsWith(NAME_PREFIX));
    const excess = others.filter(
      (_, index) => sumOf(others.slice(index).map((cookie) => cookie.join('=').length)) > MAX_OTHER_COOKIES_LENGTH,
    );
    const sealed = await this.#seal.close(attempt, Date.now() + LIFE_MS);
    return [
      this.#cookies.set(NAME_PREFIX + attempt.state, sealed, LIFE_MS),
      ...excess.map(([name]) => this.#cookies.clear(name)),
    ];
  }

  recall(state: string, headers: Headers): Promise<PendingSignIn | null> {
    return this.#seal.open(this.#cookies.read(headers).get(NAME_PREFIX + state));
  }

  forget({ state }: PendingSignIn): string {
    return this.#cookies.clear(NAME_PREFIX + state);
  }
}
