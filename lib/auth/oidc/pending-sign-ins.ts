import { sumOf } from '../../model/text/format';
import type { Cookies } from './cookies';
import type { Challenge } from './provider';
import type { Seal } from './seal';

const NAME_PREFIX = 'attempt-';
const LIFE_MS = 15 * 60_000;
const LONGEST_RETURN = 2000;
/** Proxies refuse a Cookie header of 8 kB. */
const ROOM_FOR_OTHERS = 3000;

/** A sign-in that has left for the provider. */
export interface Attempt extends Challenge {
  returnTo: string;
}

/** A path and query on this site: the home page, in place of anything else. */
export function returnPathOf(asked: string | null, site: URL): string {
  const url = URL.parse(asked ?? '/', site.href);
  if (!url?.href.startsWith(`${site.origin}/`) || /^\/(?:\/|auth\/)/.test(url.pathname)) return '/';
  return [url.pathname + url.search, url.pathname].find((path) => JSON.stringify(path).length <= LONGEST_RETURN) ?? '/';
}

/** The browser keeps them, so that a stranger costs the server no memory. Each tab's has a cookie of its own. */
export class Attempts {
  readonly #cookies: Cookies;
  readonly #seal: Seal<Attempt>;

  constructor(cookies: Cookies, seal: Seal<Attempt>) {
    this.#cookies = cookies;
    this.#seal = seal;
  }

  /** The cookies to set: this attempt's, and those that clear the oldest that were given up. */
  async remember(attempt: Attempt, headers: Headers): Promise<string[]> {
    const others = [...this.#cookies.read(headers)].filter(([name]) => name.startsWith(NAME_PREFIX));
    const crowding = others.filter(
      (_, index) => sumOf(others.slice(index).map((cookie) => cookie.join('=').length)) > ROOM_FOR_OTHERS,
    );
    const sealed = await this.#seal.close(attempt, Date.now() + LIFE_MS);
    return [
      this.#cookies.set(NAME_PREFIX + attempt.state, sealed, LIFE_MS),
      ...crowding.map(([name]) => this.#cookies.clear(name)),
    ];
  }

  recall(state: string, headers: Headers): Promise<Attempt | null> {
    return this.#seal.open(this.#cookies.read(headers).get(NAME_PREFIX + state));
  }

  forget({ state }: Attempt): string {
    return this.#cookies.clear(NAME_PREFIX + state);
  }
}
